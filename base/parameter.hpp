// A named, typed, range-checked setting of an architecture or a workload.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "base/constant.hpp"
#include "base/document.hpp"

namespace hdcsim {

struct Parameter {
  enum class Kind : std::uint8_t { integer, real, boolean, text, path };

  std::string key;
  Kind kind = Kind::integer;
  Constant value;  ///< a boolean is the integer 0 or 1
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();
  std::vector<std::string> choices;  ///< for text; empty allows any
  std::string unit;
  std::string description;
  Location origin;  ///< of the value, unless it is the default

  /// Each throws an InputError at `where` if the value is of the wrong kind or out of range.
  void set(const Constant& new_value, const Location& where);
  void set_from_file(const Node& node);
  void set_from_text(const std::string& text, const Location& where);

  /// The value as set_from_text reads it, and the values allowed.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string range() const;
};

Parameter integer_parameter(std::string key, std::int64_t value, double least, double most,
                            std::string unit, std::string description);
Parameter real_parameter(std::string key, double value, double least, double most, std::string unit,
                         std::string description);
Parameter boolean_parameter(std::string key, bool value, std::string description);
/// Its value is the first choice.
Parameter choice_parameter(std::string key, std::vector<std::string> choices,
                           std::string description);

/// The parameter with this key, or an InputError at `where` that suggests a near one.
Parameter& find_parameter(std::vector<Parameter>& parameters, std::string_view key,
                          const Location& where);

/// A `KEY=VALUE` from the command line, and the option that gave it.
struct Assignment {
  std::string key;
  std::string value;
  std::string option;

  static Assignment parse(const std::string& option, const std::string& text);
  [[nodiscard]] Location where() const { return {option + " " + key + "=" + value}; }
};

}  // namespace hdcsim
