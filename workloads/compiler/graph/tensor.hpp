// The tensors of a program, each written once, and the memory that holds them.
#pragma once

#include <array>
#include <stdexcept>
#include <string>

#include "workloads/compiler/graph/expression.hpp"

namespace hdcsim::tensor {

using Shape = std::vector<std::int64_t>;

/// Throws Misuse if there are more elements than an address can reach.
std::int64_t size_of(const Shape& shape);
/// "[3, 4]".
std::string to_string(const Shape& shape);
/// The indices of a tensor of that shape.
std::vector<Expr> axes_of(const Shape& shape);
/// A bit for each of those axes that has more than one element.
std::uint32_t axis_bits(const Shape& shape);
/// The indices of an element from its row-major position, and the reverse.
std::vector<Expr> indices_at(Expr position, const Shape& shape);
Expr position_of(const std::vector<Expr>& indices, const Shape& shape);

/// A mistake in the program. Whoever knows the line makes an InputError of it.
struct Misuse : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The buffers of intermediate results. Timing mode judges a buffer as a whole, so those that
/// decide addresses, counts or faults have their own.
inline constexpr std::array kScratchBuffers{"_scratch", "_scratch_indices"};

/// The place and format of a tensor, and of all the updates of it.
struct Store {
  Shape shape;
  Type type = Type::none;  ///< none until it is chosen
  /// For two or three values, that many planes of bits less one, each laid out as hypervectors. An
  /// element is the least of `range`, plus a step for each of its bits that is set.
  int planes = 0;
  Range range;
  std::string buffer;       ///< the workload's, as assembly names it; empty for scratch memory
  std::string original;     ///< the buffer of which it is a narrower copy, made in loading
  std::size_t scratch = 0;  ///< which of kScratchBuffers
  std::uint64_t offset = 0;

  /// The shape as it is laid out: a row of bits is whole words.
  [[nodiscard]] Shape padded() const;
  [[nodiscard]] std::int64_t plane_bytes() const;
  [[nodiscard]] std::int64_t bytes() const { return plane_bytes() * std::max(planes, 1); }
  [[nodiscard]] std::int64_t element_bits() const { return planes > 0 ? 1 : bits_of(type); }
  /// One plane of bits, for -1 and +1.
  [[nodiscard]] bool is_bipolar() const {
    return planes == 1 && range.least == -1 && range.most == 1;
  }
  /// Gives it the smallest format for its range; bits only if it is always used in whole rows.
  void narrow(bool by_rows);
};

/// A kernel in the user's own assembly.
struct Call {
  std::string file;
  std::string kernel;
  std::uint32_t groups = 1;
  std::uint32_t threads = 1;
};

struct Tensor {
  std::size_t number = 0;  ///< in the order of the program
  Store* store = nullptr;
  Type type = Type::i64;  ///< of a load: i64 for any whole number, or a float type
  Range range;
  std::uint32_t line = 0;
  std::string region;
  std::string name;

  /// For each element of `domain`, `body` goes to the element `target` of the store. An input has
  /// no body.
  Shape domain;
  Expr body;
  std::vector<Expr> target;
  bool accumulates = false;    ///< the body is added, as several elements may have one target
  Tensor* replaces = nullptr;  ///< the earlier contents of its store
  Tensor* replaced_by = nullptr;
  bool kept = false;  ///< even if nothing reads it
  std::optional<Call> call;
  const Tensor* searched_by = nullptr;  ///< the next step, which may take each row as it is made
  bool only_searched = false;           ///< nothing else wants those rows

  [[nodiscard]] Expr at(std::vector<Expr> indices) const;
  /// The distinct loads in its body and target.
  [[nodiscard]] std::vector<Expr> loads() const;
  /// Replaces each of them that is `chosen`, also within an index, by what `by` gives for it.
  void replace_loads(const std::function<bool(const Expr&)>& chosen,
                     const std::function<Expr(Tensor&, const std::vector<Expr>& indices)>& by);
  /// A bit for each axis of the domain along which two elements may have one target.
  [[nodiscard]] std::uint32_t colliding_axes() const;
};

/// Whether it is a load or a read of a store that is held as bits.
bool reads_bits(const Expr& part);
/// Whether any part of it is.
inline bool uses_bits(const Expr& value) { return !find(value, reads_bits).empty(); }

/// Where a load's element is in its store.
inline Expr position_of(const Expr& load) {
  return position_of(load->args, load->tensor->store->padded());
}

}  // namespace hdcsim::tensor
