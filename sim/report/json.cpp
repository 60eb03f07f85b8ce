#include "sim/report/json.hpp"

#include <stdexcept>

#include <nlohmann/json.hpp>

namespace hdcsim {
namespace {

using LibraryJson = nlohmann::ordered_json;

LibraryJson to_library(const Json& json);

struct ToLibrary {
  LibraryJson operator()(const auto& scalar) const { return LibraryJson(scalar); }
  LibraryJson operator()(const Json::List& list) const {
    LibraryJson items = LibraryJson::array();
    for (const Json& item : list) items.push_back(to_library(item));
    return items;
  }
  LibraryJson operator()(const Json::Object& object) const {
    LibraryJson members = LibraryJson::object();
    for (const auto& [key, value] : object) members[key] = to_library(value);
    return members;
  }
};

LibraryJson to_library(const Json& json) { return std::visit(ToLibrary{}, json.value); }

/// What is nested deeper than `levels` is dropped, so that no file can exhaust the stack.
Json from_library(const LibraryJson& json, int levels) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_unsigned()) return json.get<std::uint64_t>();
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (!json.is_structured() || levels == 0) return {};
  Json tree = json.is_array() ? Json(Json::List{}) : Json(Json::Object{});
  for (auto item = json.begin(); item != json.end(); ++item) {
    if (json.is_array()) tree.push_back(from_library(*item, levels - 1));
    if (json.is_object()) tree[item.key()] = from_library(*item, levels - 1);
  }
  return tree;
}

}  // namespace

Json::Json() = default;
Json::Json(List list) : value(std::move(list)) {}
Json::Json(Object object) : value(std::move(object)) {}
Json::Json(const std::string& words) : value(words) {}
Json::Json(std::string_view words) : value(std::string(words)) {}
Json::Json(const char* words) : value(std::string(words)) {}
Json::Json(const Constant& constant) {
  std::visit([&](const auto& held) { value = held; }, constant);
}

Json Json::parse(const std::string& text) {
  constexpr int kMostLevels = 64;
  return from_library(LibraryJson::parse(text, nullptr, false), kMostLevels);
}

Json& Json::operator[](std::string_view key) {
  if (is_null()) value = Object{};
  auto& members = std::get<Object>(value);
  for (Member& member : members) {
    if (member.key == key) return member.value;
  }
  return members.emplace_back(Member{std::string(key)}).value;
}

void Json::push_back(Json item) {
  if (is_null()) value = List{};
  std::get<List>(value).push_back(std::move(item));
}

const Json& Json::at(std::string_view key) const {
  for (const Member& member : std::get<Object>(value)) {
    if (member.key == key) return member.value;
  }
  throw std::out_of_range("no key " + std::string(key));
}

Constant Json::constant() const {
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? "true" : "false";
  if (const auto* count = std::get_if<std::uint64_t>(&value))
    return static_cast<std::int64_t>(*count);
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return *integer;
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return words();
}

std::string Json::dump(int indent) const {
  return to_library(*this).dump(indent, ' ', false, LibraryJson::error_handler_t::replace);
}

}  // namespace hdcsim
