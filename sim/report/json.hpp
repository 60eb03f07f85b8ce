// Data for scripts, as a tree. The JSON library takes seconds to compile wherever it is used, so
// only json.cpp sees it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "base/constant.hpp"

namespace hdcsim {

/// The version of the keys in every JSON report.
inline constexpr int kJsonSchema = 1;

struct Json {
  /// A template, so that it can hold a Json before this class is complete.
  template <class Value>
  struct Keyed {
    std::string key;
    Value value;
  };
  using Member = Keyed<Json>;
  using List = std::vector<Json>;
  using Object = std::vector<Member>;  ///< keeps its order

  Json();  ///< null
  Json(List list);
  Json(Object object);
  Json(const Constant& constant);
  Json(const std::string& words);
  Json(std::string_view words);
  Json(const char* words);
  template <class Number>
    requires std::is_arithmetic_v<Number>
  Json(Number number) : value(widened(number)) {}
  template <class Value>
  Json(const std::optional<Value>& maybe) : Json(maybe ? Json(*maybe) : Json()) {}

  template <class Range>
  static Json list_of(const Range& range) {
    return List(range.begin(), range.end());
  }
  template <class Pairs>
  static Json object_of(const Pairs& pairs) {
    Json json = Object{};
    for (const auto& [key, item] : pairs) json[key] = item;
    return json;
  }
  /// Null, if the text is not JSON.
  static Json parse(const std::string& text);

  /// These add to an object and to a list, which null first becomes.
  Json& operator[](std::string_view key);
  void push_back(Json item);

  /// These throw a std::exception if the value is of another kind, or lacks the key.
  [[nodiscard]] const Json& at(std::string_view key) const;
  [[nodiscard]] const List& list() const { return std::get<List>(value); }
  [[nodiscard]] const std::string& words() const { return std::get<std::string>(value); }
  /// A boolean becomes "true" or "false".
  [[nodiscard]] Constant constant() const;

  [[nodiscard]] bool is_null() const { return value.index() == 0; }
  /// On one line, unless it is indented. Bytes that are not UTF-8 become U+FFFD.
  [[nodiscard]] std::string dump(int indent = -1) const;

  std::variant<std::nullptr_t, bool, std::int64_t, std::uint64_t, double, std::string, List, Object>
      value;

 private:
  template <class Number>
  static auto widened(Number number) {
    if constexpr (std::is_same_v<Number, bool> || std::is_floating_point_v<Number>) {
      return number;
    } else {
      return std::conditional_t<std::is_signed_v<Number>, std::int64_t, std::uint64_t>{number};
    }
  }
};

}  // namespace hdcsim
