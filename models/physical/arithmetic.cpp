// Arithmetic, counted in cells. The integer blocks are fitted to sim/validation/tables/logic.csv.
#include <cmath>

#include "models/physical/parts.hpp"

namespace hdcsim {
namespace {

double levels_of(double inputs) { return std::log2(std::max(inputs, 1.0)); }

}  // namespace

// A prefix tree that goes up and comes down again, between two rows of exclusive ors.
Circuit Parts::adder(double bits) const {
  const Circuit carries = gates(bits * (0.9 + levels_of(bits)), 2 * levels_of(bits));
  return unless_given(xors(bits).then(carries).then(xors(bits)), "area.add", "energy.add",
                      bits / 32);
}

Circuit Parts::comparator(double bits) const {
  return xors(bits).then(gates(2 * bits, levels_of(bits) + 1));
}

Circuit Parts::counter(double bits) const {
  return xors(bits).then(gates(3 * bits, 0.7 * bits)).then(xors(bits));
}

// Each column of full adders waits for the carries of the one before.
Circuit Parts::popcount(double bits) const {
  const Circuit adders = full_adders(bits - 1);
  const double levels = levels_of(bits);
  return adders.taking(adders.nanoseconds * levels * levels / (2 * std::log2(3.0)));
}

Circuit Parts::network(double ports, double bits) const {
  const Circuit stage = muxes(ports * bits) + gates(0.4 * ports * bits);  // which drive the selects
  const double stages = levels_of(ports);
  return (stages * stage).taking(stages * stage.nanoseconds);
}

// Each partial product is an and, a full adder of the tree, and its share of the last adder.
Circuit Parts::multiplier(double bits, double product_bits) const {
  const double dropped = std::max(2 * bits - 1 - product_bits, 0.0);
  const double products = bits * bits - dropped * (dropped + 1) / 2;
  const Circuit tree = full_adders(products);
  const double levels = levels_of(bits / 2) / std::log2(1.5) + 1;
  return gates(2.9 * products)
      .then(tree.taking(levels * tree.nanoseconds + adder(product_bits).nanoseconds));
}

// Compare the exponents, align, add, count leading zeros, normalise and round.
Circuit Parts::float_adder(double bits) const {
  const Circuit exponents = adder(levels_of(bits) + 4);
  const Circuit shifter = network(bits + 3, 1);
  return exponents.then(muxes(2 * bits))
      .then(shifter)
      .then(adder(bits + 3) + comparator(bits))
      .then(shifter + exponents)
      .then(gates(4 * bits, levels_of(bits)));
}

// The addend is aligned while the product forms, and the sum is twice as wide as either.
Circuit Parts::float_multiply_adder(double bits) const {
  const Circuit product = multiplier(bits, 2 * bits);
  const Circuit sum = float_adder(2 * bits);
  return (product + sum).taking(product.nanoseconds + sum.nanoseconds / 2);
}

}  // namespace hdcsim
