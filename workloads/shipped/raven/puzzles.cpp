#include "workloads/shipped/raven/puzzles.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"

namespace hdcsim {
namespace {

using Json = nlohmann::json;
using Names = std::set<std::string>;

/// A first pass, for what the parsed tree no longer shows: where the syntax went wrong, which keys
/// were given twice, and the order of the puzzles.
class Outline : public nlohmann::json_sax<Json> {
 public:
  Outline(const std::string& text, std::string file) : input_(text), file_(std::move(file)) {
    Json::sax_parse(input_, this);
  }

  [[nodiscard]] const std::vector<std::string>& top_keys() const { return top_keys_; }

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return enter(); }
  bool start_array(std::size_t /*size*/) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t& name) override {
    if (!open_.back().insert(name).second)
      refuse(input_.tellg(), fmt::format("the key '{}' is given twice", name));
    if (open_.size() == 1) top_keys_.push_back(name);
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const Json::exception& error) override {
    // The library's message starts with its own code and position, and may end with a long token.
    std::string_view cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
    refuse(position, fmt::format("this is not JSON: {}", cause.substr(0, cause.find("; last"))));
  }

 private:
  bool enter() {
    constexpr std::size_t kMaxDepth = 64;
    if (open_.size() == kMaxDepth) refuse(input_.tellg(), "brackets nest too deeply");
    open_.emplace_back();
    return true;
  }
  bool leave() {
    open_.pop_back();
    return true;
  }

  /// At the last of the first `bytes_read` bytes.
  [[noreturn]] void refuse(std::size_t bytes_read, std::string_view cause) const {
    const std::string before = input_.str().substr(0, std::max<std::size_t>(bytes_read, 1) - 1);
    const std::size_t line = std::ranges::count(before, '\n') + 1;
    throw InputError({file_, line, before.size() - (before.rfind('\n') + 1) + 1}, cause);
  }

  std::istringstream input_;
  std::string file_;
  std::vector<Names> open_;
  std::vector<std::string> top_keys_;
};

/// A value, and the keys that lead to it.
struct Place {
  const Json& json;
  const std::string& file;
  std::string path;

  [[noreturn]] void refuse(std::string_view cause) const {
    throw InputError({file}, fmt::format("at {}: {}", path, cause));
  }
  [[nodiscard]] Place at(const std::string& key) const {
    if (!json.is_object() || !json.contains(key))
      refuse(fmt::format("expected an object with the key '{}'", key));
    return {json[key], file, path + "/" + key};
  }
  [[nodiscard]] Place at(std::size_t index) const {
    return {json[index], file, fmt::format("{}/{}", path, index)};
  }

  /// Written as a number or as a string.
  [[nodiscard]] std::int32_t whole_number(std::int32_t most) const {
    double value = json.is_number() ? json.get<double>() : -1;
    if (json.is_string() && !parse_all(json.get<std::string>(), value)) value = -1;
    if (value >= 0 && value <= most && value == std::floor(value))
      return static_cast<std::int32_t>(value);
    refuse(fmt::format("expected a whole number from 0 to {}, not {:.40}", most, json.dump()));
  }
};

/// A panel is an object, or a list of just one.
Place object_of(const Place& panel) {
  Place object = panel.json.is_array() && panel.json.size() == 1 ? panel.at(0) : panel;
  if (!object.json.is_object()) object.refuse("a panel must be one object of attributes");
  return object;
}

Names names_in(const std::string& list) {
  Names names;
  std::istringstream items(list);
  for (std::string item; std::getline(items >> std::ws, item, ',');)
    names.insert(item.substr(0, item.find_last_not_of(' ') + 1));
  return names;
}

class PuzzleReader {
 public:
  explicit PuzzleReader(Names ignored) : ignored_(std::move(ignored)) {}

  Puzzle read(const Place& source) {
    const Place panels = source.at("rpm");
    if (!panels.json.is_array() || panels.json.size() != Puzzle::Values().size())
      panels.refuse("expected a list of 16 panels: 8 of the matrix, then 8 candidates");
    Puzzle puzzle;
    for (std::size_t i = 0; i < panels.json.size(); ++i) {
      const Place object = object_of(panels.at(i));
      check_attributes(object);
      puzzle.attributes.resize(attributes_.size());
      auto values = puzzle.attributes.begin();
      for (const std::string& name : attributes_)
        (*values++)[i] = object.at(name).whole_number(Puzzle::kMaxValue);
    }
    if (source.json.contains("target"))
      puzzle.target = source.at("target").whole_number(Puzzle::kCandidates - 1);
    return puzzle;
  }

 private:
  /// The file's first panel says which there are.
  void check_attributes(const Place& object) {
    const bool first = attributes_.empty();
    for (const auto& item : object.json.items()) {
      if (ignored_.contains(item.key())) continue;
      if (first) attributes_.insert(item.key());
      if (!attributes_.contains(item.key()))
        object.refuse(fmt::format("the first panel has no attribute '{}'", item.key()));
    }
    if (attributes_.empty()) object.refuse("there is no attribute that is not ignored");
  }

  Names ignored_;
  Names attributes_;
};

}  // namespace

std::vector<Puzzle> read_puzzles(const std::filesystem::path& path, const std::string& ignore) {
  const std::string file = path.string();
  const std::string text = read_text(path);
  const Outline outline(text, file);
  const Json json = Json::parse(text);
  if (!json.is_structured() || json.empty())
    throw InputError({file}, "expected an object or a list with at least one puzzle");
  const Place root{json, file, ""};
  PuzzleReader reader(names_in(ignore));
  std::vector<Puzzle> puzzles;
  puzzles.reserve(json.size());
  for (std::size_t i = 0; i < json.size(); ++i)
    puzzles.push_back(reader.read(json.is_array() ? root.at(i) : root.at(outline.top_keys()[i])));
  return puzzles;
}

}  // namespace hdcsim
