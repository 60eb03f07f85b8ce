// Sums that an encoder or a crossbar makes in one instruction, from tables that stay in it.
#pragma once

#include "workloads/compiler/emit/hypervectors.hpp"

namespace hdcsim::tensor {

/// A row of bits as it is read, and the amount by which it is then rotated.
struct Factor {
  Expr read;
  Expr turn;
};

/// An instruction that bundles, less the `c` or `h` that says where to.
struct Bundling {
  std::string mnemonic;
  std::string operands;
};

/// The sum of `count` terms that are each the xor of the factors, if they are pairs or n-grams.
std::optional<Bundling> bundle_on_encoder(Emitter& emitter, const Stretch& stretch,
                                          std::vector<Factor> factors, const Expr& count);

/// The counter register of a reduction, if it is a projection.
std::optional<Operand> project_on_crossbar(Emitter& emitter, const Stretch& stretch,
                                           const Expr& reduction);

/// Asks for a table to be loaded into its unit before the region begins.
void load_early(Emitter& emitter, const Expr& first, const std::string& mnemonic,
                const std::string& sizes, std::int64_t dimension);

}  // namespace hdcsim::tensor
