#include "workloads/job/fields.hpp"

#include <fmt/core.h>

#include "isa/assembler/expression.hpp"

namespace hdcsim {

Constant evaluate_field(const Node& node, const Constants& constants) {
  const auto* text = std::get_if<std::string>(&node.constant());
  return text != nullptr ? evaluate(*text, constants, node.where) : node.value;
}

std::int64_t integer_field(const Node& node, const Constants& constants, std::int64_t least,
                           std::int64_t most) {
  const Constant value = evaluate_field(node, constants);
  const auto* integer = std::get_if<std::int64_t>(&value);
  if (integer == nullptr) node.refuse(fmt::format("'{}' must be an integer", node.key));
  if (*integer < least || *integer > most) {
    node.refuse(fmt::format("'{}' is {}, outside {} to {}", node.key, *integer, least, most));
  }
  return *integer;
}

double real_field(const Node& node, const Constants& constants) {
  const Constant value = evaluate_field(node, constants);
  if (std::holds_alternative<std::string>(value))
    node.refuse(fmt::format("'{}' must be a number", node.key));
  return std::holds_alternative<double>(value) ? std::get<double>(value)
                                               : static_cast<double>(std::get<std::int64_t>(value));
}

}  // namespace hdcsim
