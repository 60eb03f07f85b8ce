// Nodes, and walks over them. simplify.cpp has the rules by which they are made.
#include "workloads/compiler/graph/expression.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <set>

namespace hdcsim::tensor {
namespace {

std::uint64_t mixed(std::uint64_t hash, std::uint64_t more) {
  hash = (hash ^ hash >> 31) * 0xBF58476D1CE4E5B9 + more + 0x9E3779B97F4A7C15;
  hash = (hash ^ hash >> 29) * 0x94D049BB133111EB;
  return hash ^ hash >> 32;
}

std::uint64_t hash_of(const Node& node) {
  const std::array kind{static_cast<std::uint8_t>(node.op), static_cast<std::uint8_t>(node.type),
                        static_cast<std::uint8_t>(node.joins),
                        static_cast<std::uint8_t>(node.order)};
  std::uint64_t hash = mixed(mixed(std::bit_cast<std::uint32_t>(kind), node.value),
                             reinterpret_cast<std::uintptr_t>(node.tensor));
  if (node.op == Op::axis) return mixed(hash, node.range.most);
  for (std::size_t i = 0; i < node.args.size(); ++i) {
    // The order of a sum's terms is nothing to its value.
    hash = node.op == Op::linear ? hash + mixed(node.args[i]->hash, node.weights[i])
                                 : mixed(hash, node.args[i]->hash);
  }
  return hash;
}

}  // namespace

std::string_view mnemonic(Op op) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"add", "sub", "mul",  "fma", "div",    "mod",    "min",    "max",   "neg", "abs",
       "and", "or",  "xor",  "shl", "shr",    "sqrt",   "floor",  "round", "exp", "log",
       "sin", "cos", "tanh", "erf", "cmp.lt", "cmp.le", "cmp.eq", "choose"});
  return kNames.at(static_cast<std::size_t>(op) - static_cast<std::size_t>(Op::add));
}

Expr::Expr(std::int64_t value) {
  // A program asks for the same few constants millions of times.
  thread_local std::array<Expr, 251> recent;
  Expr& held = recent.at(static_cast<std::uint64_t>(value) % recent.size());
  if (!held || held->value != value) held = Expr(Node{.value = value, .range = {value, value, 0}});
  node_ = held.node_;
}

Expr::Expr(Node node) {
  constexpr std::uint32_t kHuge = 1 << 20;
  const bool joins = node.op == Op::reduce || node.op == Op::search;
  if (node.op != Op::given) node.axes = node.op == Op::axis ? 1U << node.value : 0;
  node.size = 1;
  node.reads = node.op >= Op::given && node.op <= Op::random;
  node.reduces = joins;
  for (const Expr& arg : node.args) {
    node.axes |= arg->axes;
    node.size = std::min(node.size + arg->size, kHuge);
    node.reads = node.reads || arg->reads;
    node.reduces = node.reduces || arg->reduces;
  }
  if (joins) node.axes &= ~(1U << kReduced);
  node.hash = hash_of(node);
  node_ = std::make_shared<const Node>(std::move(node));
}

bool Expr::operator==(const Expr& other) const { return node_->hash == other->hash; }
bool Expr::operator<(const Expr& other) const { return node_->hash < other->hash; }
bool Expr::uses(int axis) const { return axis >= 0 && (node_->axes >> axis & 1) != 0; }

std::optional<std::int64_t> Expr::integer() const {
  if (node_->op != Op::constant || is_float(node_->type)) return std::nullopt;
  return node_->value;
}

Expr real(double value, Type type) {
  return Expr(Node{.type = type, .value = std::bit_cast<std::int64_t>(value)});
}

Expr axis(int number, std::int64_t extent) {
  if (extent <= 1) return 0;
  return Expr(Node{.op = Op::axis, .value = number, .range = {0, extent - 1}});
}

std::optional<std::int64_t> stride_along(const Expr& value, int axis) {
  std::int64_t stride = 0;
  for (const auto& [term, weight] : Sum(value).terms) {
    if (!term.uses(axis)) continue;
    if (term->op != Op::axis) return std::nullopt;
    stride += weight;
  }
  return stride;
}

std::vector<Expr> find(const Expr& within, const std::function<bool(const Expr&)>& matches) {
  std::vector<Expr> found;
  std::set<std::uint64_t> seen;
  const auto visit = [&](const auto& self, const Expr& part) -> void {
    if (!seen.insert(part->hash).second) return;
    for (const Expr& arg : part->args) self(self, arg);
    if (matches(part)) found.push_back(part);
  };
  visit(visit, within);
  return found;
}

std::vector<Expr> find(const Expr& within, Op op) {
  return find(within, [op](const Expr& part) { return part->op == op; });
}

Expr rewrite(const Expr& within, const std::function<Expr(const Expr&)>& rule) {
  std::map<Expr, Expr> done;
  const auto visit = [&](const auto& self, const Expr& part) -> Expr {
    if (const auto known = done.find(part); known != done.end()) return known->second;
    Expr result = rule(part);
    if (!result) {
      std::vector<Expr> args = part->args;
      for (Expr& arg : args) arg = self(self, arg);
      result = args == part->args ? part : rebuild(part, std::move(args));
    }
    return done[part] = result;
  };
  return visit(visit, within);
}

Expr replace(const Expr& within, const Expr& part, const Expr& by) {
  return rewrite(within, [&](const Expr& found) { return found == part ? by : Expr(); });
}

Expr substitute(const Expr& within, const std::vector<Expr>& indices) {
  std::uint32_t given = 0;
  for (std::size_t n = 0; n < indices.size(); ++n) given |= indices[n] ? 1U << n : 0;
  return rewrite(within, [&](const Expr& part) {
    if ((part->axes & given) == 0) return part;
    if (part->op == Op::axis) return indices[part->value];
    if (!part->reduces || part.uses(kReduced) || (given >> kReduced & 1) == 0) return Expr();
    // A reduction in here has a kReduced of its own.
    std::vector<Expr> outer = indices;
    outer[kReduced] = {};
    return substitute(part, outer);
  });
}

Expr substitute(const Expr& within, int axis, const Expr& index) {
  std::vector<Expr> indices(axis + 1);
  indices[axis] = index;
  return substitute(within, indices);
}

}  // namespace hdcsim::tensor
