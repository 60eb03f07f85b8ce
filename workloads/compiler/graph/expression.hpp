// One element of a tensor, as an expression over its indices. It is the compiler's only
// representation: a view, a gather and fusion all just put one expression into another.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "workloads/compiler/graph/range.hpp"

namespace hdcsim::tensor {

struct Node;
struct Tensor;

// clang-format off
enum class Op : std::uint8_t {
  constant,
  axis,     ///< index number `value`
  given,    ///< a register that the kernel fills by other means
  load,     ///< of `tensor`, at the indices `args`
  read,     ///< of the storage of `tensor`, at element `value` + args[0]
  byte,     ///< the same, counting bytes
  random,   ///< +-1: args are the seed, the stream, the element and the 65,536ths that are +1
  linear,   ///< `value` plus each integer in `args` times its weight
  cast,
  bits,     ///< the f32 whose bits are the i32 args[0]
  checked,  ///< args[0], which must be from 0 to below `value`
  reduce,   ///< args[0] for each value of the axis kReduced below args[1], joined by `joins`
  search,   ///< the first of `value` rows, from args[1] on, that is nearest to args[0]
  add, sub, mul, fma, div, mod, min, max, neg, abs, bit_and, bit_or, bit_xor, shl, shr,
  sqrt, floor, round, exp, log, sin, cos, tanh, erf, less, at_most, equal, where,
};
// clang-format on

/// The scalar instruction for an operation from `add` on. With a `v` it is the vector one.
std::string_view mnemonic(Op op);
constexpr bool is_comparison(Op op) { return op >= Op::less && op <= Op::equal; }

/// The order in which a reduction joins its terms, which matters for floats.
enum class Order : std::uint8_t {
  serial,
  fused,  ///< serial, and each term is a product that is not rounded
  tree,   ///< a halving tree over each kTreeLanes terms, and those in turn
};
inline constexpr std::int64_t kTreeLanes = 128;

/// A tensor's axes count from 0. Reductions and kernels have others.
inline constexpr int kMaxAxes = 10;
inline constexpr int kReduced = 16;

/// Immutable, and simplified as it is made. Integers have 64 bits and wrap; a `cast` narrows one.
class Expr {
 public:
  Expr() = default;
  Expr(std::int64_t value);
  /// Works out what follows from the node's operation and operands.
  explicit Expr(Node node);

  const Node* operator->() const { return node_.get(); }
  const Node& operator*() const { return *node_; }
  explicit operator bool() const { return node_ != nullptr; }
  /// By a 64-bit hash of the structure. Only the few in one kernel are ever compared.
  bool operator==(const Expr& other) const;
  bool operator<(const Expr& other) const;

  [[nodiscard]] std::optional<std::int64_t> integer() const;
  [[nodiscard]] bool uses(int axis) const;

 private:
  std::shared_ptr<const Node> node_;
};

struct Node {
  Op op = Op::constant;
  Type type = Type::i64;  ///< a float type, i64, or what an integer `cast` narrows to
  std::vector<Expr> args;
  std::vector<std::int64_t> weights;
  std::int64_t value = 0;  ///< of a float constant, the bits of a double
  Tensor* tensor = nullptr;
  Op joins = Op::add;
  Order order = Order::serial;
  Range range;             ///< of an integer
  std::uint32_t line = 0;  ///< of the source, if it is not that of the expression around it

  std::uint64_t hash = 0;
  std::uint32_t axes = 0;  ///< a bit for each that it uses
  std::uint32_t size = 1;  ///< in nodes, counting a shared one each time
  bool reads = false;      ///< it uses data
  bool reduces = false;
};

Expr real(double value, Type type);
Expr axis(int number, std::int64_t extent);
/// The operands are all integers, or all of one float type, but for the condition of `where`.
Expr apply(Op op, std::vector<Expr> args);
Expr cast(Type type, const Expr& value);
Expr checked(const Expr& index, std::int64_t extent);
Expr reduce(Op joins, Order order, const Expr& term, const Expr& count);
/// Like `old`, but of other operands.
Expr rebuild(const Expr& old, std::vector<Expr> args);

Expr operator+(const Expr& a, const Expr& b);
Expr operator-(const Expr& a, const Expr& b);
Expr operator*(const Expr& a, const Expr& b);
Expr operator/(const Expr& a, const Expr& b);
Expr operator%(const Expr& a, const Expr& b);
inline Expr minimum(const Expr& a, const Expr& b) { return apply(Op::min, {a, b}); }
inline Expr less(const Expr& a, const Expr& b) { return apply(Op::less, {a, b}); }
template <class Number>
Number divup(const Number& a, std::int64_t b) {
  return (a + (b - 1)) / b;
}

/// Any integer expression as a constant plus weighted terms.
struct Sum {
  std::int64_t constant = 0;
  std::vector<std::pair<Expr, std::int64_t>> terms;

  Sum() = default;
  explicit Sum(const Expr& value) { add(value, 1); }
  void add(const Expr& value, std::int64_t weight);
  [[nodiscard]] Expr expression() const;
};

/// By how much `value` grows with each step along an axis, if that is always the same.
std::optional<std::int64_t> stride_along(const Expr& value, int axis);

/// The distinct parts that match, the inner ones first.
std::vector<Expr> find(const Expr& within, const std::function<bool(const Expr&)>& matches);
std::vector<Expr> find(const Expr& within, Op op);
/// Replaces each part by what `rule` gives for it; if that is nothing, looks inside the part.
Expr rewrite(const Expr& within, const std::function<Expr(const Expr&)>& rule);
Expr replace(const Expr& within, const Expr& part, const Expr& by);
/// Puts indices[n] in the place of axis n, wherever it is given.
Expr substitute(const Expr& within, const std::vector<Expr>& indices);
Expr substitute(const Expr& within, int axis, const Expr& index);

}  // namespace hdcsim::tensor
