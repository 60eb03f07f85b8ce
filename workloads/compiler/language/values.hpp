// What a name in a tensor program can stand for, and the functions that are built in. All but
// tensors are worked out while compiling. Each function throws Misuse.
#pragma once

#include <map>

#include "isa/assembler/token.hpp"
#include "workloads/compiler/graph/graph.hpp"

namespace hdcsim::tensor {

struct Value;
using List = std::vector<Value>;
using SharedList = std::shared_ptr<List>;

struct Value : std::variant<std::monostate, std::int64_t, double, std::string, SharedList, View> {
  using variant::variant;
  Value() = default;
  Value(List items);

  template <class T>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<std::conditional_t<std::is_same_v<T, List>, SharedList, T>>(
        *this);
  }
  [[nodiscard]] bool is_number() const { return is<std::int64_t>() || is<double>(); }

  [[nodiscard]] std::int64_t integer() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] bool truth() const;
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] const List& list() const;
  /// A list of integers, or just one.
  [[nodiscard]] Shape shape() const;
  /// A number is a tensor with no axes.
  [[nodiscard]] View view() const;
  /// To a list. No other value sees the change.
  void append(const List& items);
  /// For messages.
  [[nodiscard]] std::string described() const;
};

/// What a symbol such as `+` or `@` computes.
Value operate(Graph& graph, const Token& symbol, const Value& a, const Value& b);

/// `~`: the opposite of truths, and of other integers each bit.
View inverted(Graph& graph, const View& view);

struct Builtin {
  std::size_t arity;
  std::function<Value(Graph&, const List&)> call;
};
const std::map<std::string, Builtin, std::less<>>& builtins();

}  // namespace hdcsim::tensor
