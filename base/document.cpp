#include "base/document.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <toml++/toml.h>

#include "base/file.hpp"

namespace hdcsim {
namespace {

constexpr int kMaxDepth = 64;

[[noreturn]] void refuse_depth(const Location& where) {
  throw InputError(where, fmt::format("tables and lists nest at most {} deep", kMaxDepth));
}

/// toml++ limits brackets but not the parts of a key such as a.b.c, and recurses over both.
void check_dotted_keys(std::string_view text, const std::string& file) {
  std::size_t line = 1;
  int dots = 0;
  char until = 0;  // what ends the string or comment
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\n') {
      ++line;
      dots = 0;
      until = 0;
    } else if (until != 0) {
      if (until == '"' && c == '\\' && !text.substr(i + 1).starts_with('\n')) ++i;
      if (c == until) until = 0;
    } else if (c == '"' || c == '\'' || c == '#') {
      until = c == '#' ? '\n' : c;
    } else if (c == ',' || c == '=') {
      dots = 0;
    } else if (c == '.' && ++dots > kMaxDepth) {
      refuse_depth({file, line});
    }
  }
}

Node to_node(const toml::node& source, const std::string& key, const Location& where, int depth) {
  if (depth > kMaxDepth) refuse_depth(where);
  Node node{.key = key, .where = where};
  const auto place = [&](const toml::source_region& region) {
    return Location{where.file, region.begin.line, region.begin.column};
  };
  if (const toml::table* table = source.as_table()) {
    node.kind = Node::Kind::table;
    for (const auto& [name, child] : *table) {
      node.children.push_back(
          to_node(child, std::string(name.str()), place(name.source()), depth + 1));
    }
    std::ranges::sort(node.children, {},
                      [](const Node& n) { return std::pair{n.where.line, n.where.column}; });
  } else if (const toml::array* array = source.as_array()) {
    node.kind = Node::Kind::list;
    for (const toml::node& child : *array)
      node.children.push_back(to_node(child, key, place(child.source()), depth + 1));
  } else if (source.is_boolean()) {
    node.kind = Node::Kind::boolean;
    node.value = std::int64_t{source.as_boolean()->get() ? 1 : 0};
  } else if (source.is_integer()) {
    node.value = source.as_integer()->get();
  } else if (source.is_floating_point()) {
    node.value = source.as_floating_point()->get();
  } else if (source.is_string()) {
    node.value = source.as_string()->get();
  } else {
    node.refuse(fmt::format("'{}' cannot be a date or a time", key));
  }
  return node;
}

}  // namespace

void Node::refuse(std::string_view cause) const { throw InputError(where, cause); }

const Constant& Node::constant() const {
  if (kind == Kind::list || kind == Kind::table)
    refuse(fmt::format("'{}' must be a single value", key));
  return value;
}

const std::string& Node::text() const {
  if (!std::holds_alternative<std::string>(value))
    refuse(fmt::format("'{}' must be a string", key));
  return std::get<std::string>(value);
}

const std::vector<Node>& Node::list() const {
  if (kind != Kind::list) refuse(fmt::format("'{}' must be a list", key));
  return children;
}

const std::vector<Node>& Node::table() const {
  if (kind != Kind::table) refuse(fmt::format("'{}' must be a table", key));
  return children;
}

const Node* Node::find(std::string_view name) const {
  const auto found = std::ranges::find(table(), name, &Node::key);
  return found == children.end() ? nullptr : &*found;
}

const Node& Node::at(std::string_view name) const {
  const Node* found = find(name);
  if (found == nullptr)
    refuse(fmt::format("{} needs the key '{}'", key.empty() ? "the file" : "'" + key + "'", name));
  return *found;
}

std::string Node::text_or(std::string_view name, const std::string& fallback) const {
  const Node* found = find(name);
  return found != nullptr ? found->text() : fallback;
}

void Node::allow_only(const std::vector<std::string>& keys) const {
  for (const Node& child : table()) {
    if (std::ranges::find(keys, child.key) == keys.end()) {
      child.refuse(fmt::format("unknown key '{}'{}", child.key, suggestion(child.key, keys)));
    }
  }
}

Document read_document(const std::filesystem::path& path, int newest_format) {
  const std::string text = read_source_text(path);
  check_dotted_keys(text, path.string());
  Document document{.hash = content_hash(text)};
  try {
    document.root = to_node(toml::parse(text), "", {path.string()}, 0);
  } catch (const toml::parse_error& error) {
    throw InputError({path.string(), error.source().begin.line, error.source().begin.column},
                     error.description());
  }
  if (const Node* format = document.root.find("format")) {
    const auto* version = std::get_if<std::int64_t>(&format->constant());
    if (version == nullptr || *version < 1)
      format->refuse("'format' must be a version number from 1");
    if (*version > newest_format) {
      format->refuse(fmt::format("format {} needs a newer hdcsim; this one reads up to {}",
                                 *version, newest_format));
    }
  }
  return document;
}

}  // namespace hdcsim
