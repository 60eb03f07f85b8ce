#include "base/parameter.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"

namespace hdcsim {
namespace {

[[noreturn]] void refuse(const Parameter& parameter, const std::string& given,
                         const Location& where) {
  throw InputError(
      where, fmt::format("'{}' must be {}, not '{}'{}", parameter.key, parameter.range(), given,
                         suggestion(given, parameter.choices)));
}

}  // namespace

void Parameter::set(const Constant& new_value, const Location& where) {
  origin = where;
  const auto* integer = std::get_if<std::int64_t>(&new_value);
  const auto* string = std::get_if<std::string>(&new_value);
  if (kind == Kind::text || kind == Kind::path) {
    if (string == nullptr ||
        (!choices.empty() && std::ranges::find(choices, *string) == choices.end())) {
      refuse(*this, constant_text(new_value), where);
    }
    value = new_value;
    return;
  }
  if (string != nullptr) refuse(*this, fmt::format("\"{}\"", *string), where);
  if (integer == nullptr && kind != Kind::real) refuse(*this, constant_text(new_value), where);
  const double number =
      integer != nullptr ? static_cast<double>(*integer) : std::get<double>(new_value);
  const bool truth = kind != Kind::boolean || number == 0 || number == 1;
  if (!truth || std::isnan(number) || number < least || number > most)
    refuse(*this, constant_text(new_value), where);
  value = kind == Kind::real ? Constant(number) : new_value;
}

void Parameter::set_from_file(const Node& node) {
  if (node.kind == Node::Kind::boolean && kind != Kind::boolean) {
    refuse(*this, node.value == Constant(std::int64_t{0}) ? "false" : "true", node.where);
  }
  set(node.constant(), node.where);
}

void Parameter::set_from_text(const std::string& text, const Location& where) {
  std::int64_t integer = 0;
  double real = 0;
  if (kind == Kind::text || kind == Kind::path) {
    set(text, where);
  } else if (kind == Kind::boolean && (text == "true" || text == "false")) {
    set(std::int64_t{text == "true" ? 1 : 0}, where);
  } else if (kind == Kind::integer && parse_all(text, integer)) {
    set(integer, where);
  } else if (kind == Kind::real && parse_all(text, real)) {
    set(real, where);
  } else {
    refuse(*this, text, where);
  }
}

std::string Parameter::text() const {
  if (kind == Kind::boolean) return std::get<std::int64_t>(value) != 0 ? "true" : "false";
  return constant_text(value);
}

std::string Parameter::range() const {
  if (kind == Kind::boolean) return "true or false";
  if (!choices.empty()) return fmt::format("one of {}", fmt::join(choices, ", "));
  if (kind == Kind::text || kind == Kind::path) return kind == Kind::text ? "text" : "a path";
  const std::string noun = kind == Kind::integer ? "an integer" : "a number";
  if (std::isinf(most)) return std::isinf(least) ? noun : fmt::format("{} from {}", noun, least);
  return std::isinf(least) ? fmt::format("{} up to {}", noun, most)
                           : fmt::format("{} from {} to {}", noun, least, most);
}

Parameter integer_parameter(std::string key, std::int64_t value, double least, double most,
                            std::string unit, std::string description) {
  return {std::move(key),  Parameter::Kind::integer, value, least, most, {},
          std::move(unit), std::move(description)};
}

Parameter real_parameter(std::string key, double value, double least, double most, std::string unit,
                         std::string description) {
  return {std::move(key),  Parameter::Kind::real, value, least, most, {},
          std::move(unit), std::move(description)};
}

Parameter boolean_parameter(std::string key, bool value, std::string description) {
  return {.key = std::move(key),
          .kind = Parameter::Kind::boolean,
          .value = std::int64_t{value ? 1 : 0},
          .description = std::move(description)};
}

Parameter choice_parameter(std::string key, std::vector<std::string> choices,
                           std::string description) {
  Parameter parameter{
      .key = std::move(key), .kind = Parameter::Kind::text, .value = choices.front()};
  parameter.choices = std::move(choices);
  parameter.description = std::move(description);
  return parameter;
}

Parameter& find_parameter(std::vector<Parameter>& parameters, std::string_view key,
                          const Location& where) {
  std::vector<std::string> keys;
  for (Parameter& parameter : parameters) {
    if (parameter.key == key) return parameter;
    keys.push_back(parameter.key);
  }
  const std::string hint = suggestion(key, keys);
  throw InputError(
      where,
      fmt::format("unknown parameter '{}'{}", key,
                  hint.empty()
                      ? "; `hdcsim show`, or a shipped file of this kind, lists the known ones"
                      : hint));
}

Assignment Assignment::parse(const std::string& option, const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || equals == 0) {
    throw InputError({option + " " + text}, "expected NAME=VALUE");
  }
  return {text.substr(0, equals), text.substr(equals + 1), option};
}

}  // namespace hdcsim
