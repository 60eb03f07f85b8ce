// A TOML file as a tree of values that know their place, so that every error can name its line.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "base/constant.hpp"
#include "base/error.hpp"

namespace hdcsim {

struct Node {
  enum class Kind : std::uint8_t { value, boolean, list, table };

  Kind kind = Kind::value;
  std::string key;
  Location where;
  Constant value;              ///< a boolean is the integer 0 or 1
  std::vector<Node> children;  ///< in the file's order

  /// Each of these throws an InputError if the node is something else.
  [[nodiscard]] const Constant& constant() const;
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] const std::vector<Node>& list() const;
  [[nodiscard]] const std::vector<Node>& table() const;

  /// A table's entry: null, an error, or `fallback`, if it has none.
  [[nodiscard]] const Node* find(std::string_view name) const;
  [[nodiscard]] const Node& at(std::string_view name) const;
  [[nodiscard]] std::string text_or(std::string_view name, const std::string& fallback) const;

  /// Refuses a table that has any other key.
  void allow_only(const std::vector<std::string>& keys) const;

  [[noreturn]] void refuse(std::string_view cause) const;
};

struct Document {
  Node root;
  std::string hash;
};

/// Reads a file whose `format` key, 1 if absent, is at most `newest_format`.
Document read_document(const std::filesystem::path& path, int newest_format);

}  // namespace hdcsim
