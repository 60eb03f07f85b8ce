// The circuits that units are made of, in one technology at one voltage.
#pragma once

#include <string>

#include "models/kernel/architecture.hpp"
#include "models/physical/circuit.hpp"
#include "models/physical/technology.hpp"

namespace hdcsim {

struct Supply {
  /// Throws InputError if the technology does not work at the machine's voltage.
  static Supply of(const Architecture& machine, const Technology& technology);

  double volts = 0;
  bool low_leakage_logic = false;
  bool low_leakage_memory = false;
  bool power_gated = false;
};

/// Sizes are in bits unless they say otherwise, and need not be whole.
class Parts {
 public:
  Parts(const Technology& technology, const Supply& supply);

  [[nodiscard]] const Technology& technology() const { return technology_; }

  // parts.cpp
  /// So many two-input gates, `depth` of them on the longest path.
  [[nodiscard]] Circuit gates(double count, double depth = 1) const;
  [[nodiscard]] Circuit xors(double bits) const { return bits * cell("xor"); }
  [[nodiscard]] Circuit full_adders(double bits) const { return bits * cell("full_adder"); }
  [[nodiscard]] Circuit muxes(double bits, double ways = 2) const;
  [[nodiscard]] Circuit flip_flops(double bits) const;
  /// The length is that between cells with no room between them.
  [[nodiscard]] Circuit wires(double bits, double millimetres) const;

  // arithmetic.cpp
  [[nodiscard]] Circuit adder(double bits) const;
  [[nodiscard]] Circuit comparator(double bits) const;
  /// One step up or down, saturating; without its flip-flops.
  [[nodiscard]] Circuit counter(double bits) const;
  [[nodiscard]] Circuit popcount(double bits) const;
  /// Joins any of its ports to any other in stages of two-way switches. With 1 bit it rotates.
  [[nodiscard]] Circuit network(double ports, double bits) const;
  /// Of two numbers of that size, giving so many bits of the product.
  [[nodiscard]] Circuit multiplier(double bits, double product_bits) const;
  /// `bits` are those of the significand.
  [[nodiscard]] Circuit float_adder(double bits) const;
  [[nodiscard]] Circuit float_multiply_adder(double bits) const;

  // memories.cpp
  /// One SRAM with one port.
  [[nodiscard]] Memory sram(double bytes, double word_bits) const;
  /// SRAMs side by side, as many as make a wide word cheap.
  [[nodiscard]] Memory memory(double bytes, double word_bits) const;
  /// Of requests, in flip-flops. A use puts one in and takes one out.
  [[nodiscard]] Circuit queue(double entries) const;

  // in_memory_array.cpp
  /// From the sum of so many rows to a number.
  [[nodiscard]] Circuit converter(double bits, double rows) const;
  /// From a number to a voltage. One bit needs none.
  [[nodiscard]] Circuit row_driver(double bits) const;

  /// The circuit, or `copies` of the block that the technology's file gives under these keys.
  [[nodiscard]] Circuit unless_given(const Circuit& circuit, const std::string& area_key,
                                     const std::string& energy_key, double copies = 1) const;

 private:
  /// What the supply and the kind of cell do to a figure at the nominal voltage.
  struct Scale {
    double energy = 1;
    double delay = 1;
    double leakage = 1;
  };

  [[nodiscard]] double figure(std::string_view key) const { return technology_.figure(key); }
  [[nodiscard]] Scale scale_at(double volts, bool low_leakage) const;
  [[nodiscard]] Circuit cell(const std::string& name) const;
  /// `asleep` is the share of its leakage that power gating leaves.
  [[nodiscard]] Circuit powered(Circuit nominal, const Scale& scale, double asleep) const;

  const Technology& technology_;
  Supply supply_;
  Scale logic_;
  Scale memory_;
};

}  // namespace hdcsim
