// Whole rows at a time, in the hypervector and counter registers.
#pragma once

#include "workloads/compiler/emit/emitter.hpp"

namespace hdcsim::tensor {

/// The part of a row that one thread has.
struct Stretch {
  int axis;
  Expr first;
  Expr count;
};

/// Writes `value` to `place` along the stretch, with as much of the work on hypervectors as can be.
/// Returns false, having written nothing, if none can.
bool store_hypervectors(Emitter& emitter, const Stretch& stretch, const Expr& place,
                        const Expr& value, bool atomic);

/// The same for a row of a tensor that is `searched_by` another, whose result it writes too.
bool search_row(Emitter& emitter, const Stretch& stretch, const Tensor& tensor, const Expr& value);

/// A sum along the lanes, if it is made of dot products.
std::optional<Operand> dot_hypervectors(Emitter& emitter, const Expr& reduction);

Operand search_hypervectors(Emitter& emitter, const Expr& search);

}  // namespace hdcsim::tensor
