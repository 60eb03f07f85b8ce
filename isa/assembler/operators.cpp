// What the operators and functions of constant expressions compute.
#include <bit>
#include <cmath>

#include <fmt/core.h>

#include "isa/assembler/expression.hpp"
#include "isa/instructions/arithmetic.hpp"
#include "isa/numbers/formats.hpp"

namespace hdcsim {
namespace {

template <class T>
bool is(const Value& value) {
  return std::holds_alternative<T>(value);
}

Value truth(bool holds) { return std::int64_t{holds ? 1 : 0}; }

template <class T>
std::optional<Value> compare(const Token& symbol, const T& a, const T& b) {
  if (symbol.is("==")) return truth(a == b);
  if (symbol.is("!=")) return truth(a != b);
  if (symbol.is("<")) return truth(a < b);
  if (symbol.is("<=")) return truth(a <= b);
  if (symbol.is(">")) return truth(a > b);
  if (symbol.is(">=")) return truth(a >= b);
  return std::nullopt;
}

std::int64_t checked(const Token& at, char operation, std::int64_t a, std::int64_t b) {
  std::int64_t result = 0;
  bool overflow = __builtin_mul_overflow(a, b, &result);
  if (operation == '+') overflow = __builtin_add_overflow(a, b, &result);
  if (operation == '-') overflow = __builtin_sub_overflow(a, b, &result);
  if (overflow) reject(at, "the result does not fit in 64 bits");
  return result;
}

std::int64_t divisor(const Token& at, std::int64_t value) {
  if (value == 0) reject(at, "division by zero");
  return value;
}

Value on_integers(const Token& symbol, std::int64_t a, std::int64_t b) {
  if (const auto result = compare(symbol, a, b)) return *result;
  if (symbol.is("/")) return arithmetic::kDiv(a, divisor(symbol, b));
  if (symbol.is("%")) return arithmetic::kMod(a, divisor(symbol, b));
  if (symbol.is("<<")) return arithmetic::kShiftLeft(a, b);
  if (symbol.is(">>")) return arithmetic::kShiftRight(a, b);
  if (symbol.is("&")) return a & b;
  if (symbol.is("|")) return a | b;
  if (symbol.is("^")) return a ^ b;
  if (symbol.is("&&")) return truth(a != 0 && b != 0);
  if (symbol.is("||")) return truth(a != 0 || b != 0);
  return checked(symbol, symbol.text[0], a, b);
}

Value on_reals(const Token& symbol, double a, double b) {
  if (const auto result = compare(symbol, a, b)) return *result;
  if (symbol.is("+")) return a + b;
  if (symbol.is("-")) return a - b;
  if (symbol.is("*")) return a * b;
  if (symbol.is("/")) return a / b;
  reject(symbol, fmt::format("'{}' needs integers", symbol.text));
}

std::optional<RegisterOffset> as_address(const Value& value) {
  if (is<RegisterOffset>(value)) return std::get<RegisterOffset>(value);
  if (is<Register>(value) && std::get<Register>(value).file == File::scalar) {
    return RegisterOffset{std::get<Register>(value), 0};
  }
  return std::nullopt;
}

Value call_with_one(const Token& name, const Value& a) {
  if (name.is("float")) return as_real(a, name);
  if (name.is("sqrt")) return std::sqrt(as_real(a, name));
  if (name.is("int")) {
    return is<double>(a) ? static_cast<std::int64_t>(encode(Type::i64, std::get<double>(a)))
                         : as_integer(a, name);
  }
  if (name.is("log2")) {
    const auto below =
        static_cast<std::uint64_t>(std::max<std::int64_t>(as_integer(a, name), 1) - 1);
    return static_cast<std::int64_t>(std::bit_width(below));
  }
  const auto type = is<std::string>(a) ? parse_type(std::get<std::string>(a)) : std::nullopt;
  if (!type) reject(name, "sizeof needs the name of a type, such as \"f32\"");
  return std::int64_t{bytes_of(*type)};
}

Value call_with_two(const Token& name, const Value& a, const Value& b) {
  if (name.is("min") || name.is("max")) {
    const bool integers = is<std::int64_t>(a) && is<std::int64_t>(b);
    const bool less =
        integers ? as_integer(a, name) < as_integer(b, name) : as_real(a, name) < as_real(b, name);
    return less == name.is("min") ? a : b;
  }
  const std::int64_t step = divisor(name, as_integer(b, name));
  const std::int64_t steps = arithmetic::kDivUp(as_integer(a, name), step);
  return name.is("divup") ? steps : checked(name, '*', steps, step);
}

}  // namespace

std::int64_t as_integer(const Value& value, const Token& at) {
  if (!is<std::int64_t>(value)) reject(at, "expected a constant integer");
  return std::get<std::int64_t>(value);
}

double as_real(const Value& value, const Token& at) {
  if (is<std::int64_t>(value)) return static_cast<double>(std::get<std::int64_t>(value));
  if (!is<double>(value)) reject(at, "expected a constant number");
  return std::get<double>(value);
}

Value apply_unary(const Token& symbol, const Value& a) {
  if (symbol.is("-") && is<double>(a)) return -std::get<double>(a);
  if (symbol.is("-")) return arithmetic::kNeg(as_integer(a, symbol));
  return symbol.is("~") ? ~as_integer(a, symbol) : truth(as_integer(a, symbol) == 0);
}

Value apply_binary(const Token& symbol, const Value& a, const Value& b) {
  if (is<std::int64_t>(a) && is<std::int64_t>(b)) {
    return on_integers(symbol, std::get<std::int64_t>(a), std::get<std::int64_t>(b));
  }
  if (is<std::string>(a) && is<std::string>(b)) {
    if (const auto result = compare(symbol, std::get<std::string>(a), std::get<std::string>(b)))
      return *result;
  }
  const auto left = as_address(a);
  const auto right = as_address(b);
  if (!left && !right) return on_reals(symbol, as_real(a, symbol), as_real(b, symbol));
  if ((left && right) || !(symbol.is("+") || (left && symbol.is("-")))) {
    reject(symbol, "an address is one register plus or minus a constant; compute the rest first");
  }
  RegisterOffset address = left ? *left : *right;
  address.offset =
      checked(symbol, symbol.text[0], address.offset, as_integer(left ? b : a, symbol));
  return address;
}

Value apply_function(const Token& name, const std::vector<Value>& arguments) {
  static const std::map<std::string, std::size_t> arities{
      {"float", 1}, {"int", 1}, {"sqrt", 1},  {"log2", 1},   {"sizeof", 1},
      {"min", 2},   {"max", 2}, {"divup", 2}, {"roundup", 2}};
  const auto found = arities.find(name.text);
  if (found == arities.end()) reject(name, fmt::format("unknown function '{}'", name.text));
  if (found->second != arguments.size()) {
    reject(name, fmt::format("'{}' takes {} argument(s)", name.text, found->second));
  }
  return arguments.size() == 1 ? call_with_one(name, arguments[0])
                               : call_with_two(name, arguments[0], arguments[1]);
}

}  // namespace hdcsim
