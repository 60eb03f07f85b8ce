// Expressions to instructions. What uses the axis that the lanes run along becomes vector code, and
// the rest scalar code. This can write any expression; hypervectors.hpp has a faster way for some.
#pragma once

#include "workloads/compiler/emit/code.hpp"
#include "workloads/compiler/emit/kernel.hpp"

namespace hdcsim::tensor {

// The axes of a kernel's own loops.
enum : std::uint8_t {
  chunk_axis = kReduced + 1,
  item_axis,
  group_axis,
  thread_axis,
  step_axis,
  nearest_axis
};

/// A tensor's element with each load as a read, so that addresses are plain arithmetic.
Expr flattened(const Expr& element);

/// Where a tensor's element is written, as a read.
Expr place_of(const Tensor& tensor);

/// Whether a read of bits goes along the axis from the start of a word, whenever the axis does.
bool reads_whole_words(const Expr& read, int axis);

class Emitter {
 public:
  Emitter(const Optimisations& optimisations, bool tight, std::int64_t unrolling)
      : code(tight), with(optimisations), unrolling_(unrolling) {}

  /// Gives an axis a value, until the open loop closes. What was worked out from an earlier one is
  /// forgotten.
  Expr bind(int axis, std::int64_t extent, const Operand& value);
  /// Says where a `given` expression is, in the same way.
  void give(const Expr& given, const Operand& vector, Type type);

  /// Of something that varies along the lanes, lane 0.
  Operand scalar(const Expr& value);
  /// An integer is cut or extended to that type.
  Operand vector(const Expr& value, Type type);
  /// Writes `value` to the read `place`, in each lane.
  void store(const Expr& place, const Expr& value, bool atomic);

  /// Of a read in lane 0, and of that plane if it reads bits.
  std::string address(const Expr& read, int plane = 0);
  std::string address(const std::string& base, const Expr& bytes, const Operand& more = "0");

  void loop(int axis, const Expr& count, const std::function<void(const Expr& index)>& body);
  /// Runs `body` for `count` values of the axis from `first`, `width` lanes at a time.
  void along(int axis, const Expr& first, const Expr& count, std::int64_t width,
             const std::function<void(const Expr& done)>& body);
  /// Calls `add` with each term of a reduction, inside its loops.
  void for_each_term(const Expr& reduction, const std::function<void(const Expr& term)>& add);
  /// Works out now the reductions in `value` that do not use the axis.
  void lift_reductions(const Expr& value, int axis);
  /// How many lanes to take at a time.
  static std::int64_t width_for(const Expr& value);

  Code code;
  Optimisations with;
  std::vector<std::int64_t> arguments;         ///< for the launch
  std::map<const Store*, std::string> staged;  ///< the name of each one's copy in shared memory
  const Store* changing = nullptr;             ///< the kernel may read what it wrote there
  std::string region;
  EarlyLoads early_loads;
  bool uses_units = false;  ///< the encoder, the crossbar, or a search of each row as it is made
  bool alone = false;       ///< no other thread on its core hides the latency of its loads
  int lanes = -1;           ///< their axis

 private:
  /// What is known within a loop.
  struct Known {
    std::map<int, Operand> axes;
    std::map<std::pair<Expr, Type>, Operand> values;  ///< `none` for a scalar, and b1 for flags
    std::map<Expr, Type> given;
  };

  Operand remembered(const Expr& value, Type type, const std::function<Operand()>& make);
  [[nodiscard]] bool varies(const Expr& value) const { return value.uses(lanes); }
  [[nodiscard]] Type own_type(const Expr& value) const;
  Operand in_register(const Expr& value, Type type);
  Operand converted(const Operand& vector, Type from, Type to);
  Operand flag(const Expr& condition);
  Operand read_bits(const Expr& read, Type type);
  /// `type` is none for a scalar.
  Operand compute(const Expr& value, Type type);
  Operand arithmetic(const Expr& value, Type type);
  Operand scalar_sum(const Expr& value, const Operand& more = "0");
  Operand vector_sum(const Expr& value, Type type);
  Operand read_scalar(const Expr& read);
  Operand read_vector(const Expr& read);
  Operand reduce_serially(const Expr& reduction, Type type);
  Operand reduce_lanes(const Expr& reduction);
  /// The address of what does not vary in a read, and the index of each lane from there.
  std::string scattered(const Expr& read);

  Known known_;
  std::map<std::pair<const Store*, std::int64_t>, std::size_t> argument_numbers_;
  std::int64_t unrolling_;
  bool on_words_ = false;  ///< the lanes start at a multiple of 64, and are at most so many
};

/// The buffer that holds a store.
std::string symbol_of(const Store& store);

}  // namespace hdcsim::tensor
