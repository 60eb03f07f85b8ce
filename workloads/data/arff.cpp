// Weka's ARFF, dense or sparse.
#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "workloads/data/csv_table.hpp"
#include "workloads/data/declared_table.hpp"

namespace hdcsim {
namespace {

struct ArffWord {
  std::string text;
  bool quoted = false;

  [[nodiscard]] bool is(std::string_view mark) const { return !quoted && text == mark; }
};

/// Moves to the next line that is neither blank nor a comment, and gives it without its indent.
std::string_view next_arff_line(std::string_view& rest, std::size_t& number) {
  while (!rest.empty()) {
    const std::string_view line = trim_cell(take_line(rest));
    ++number;
    if (!line.empty() && !line.starts_with('%')) return line;
  }
  return {};
}

class ArffReader {
 public:
  ArffReader(std::string_view text, const std::string& file) : rest_(text), where_{file} {
    table_.file = file;
  }

  DeclaredTable read() {
    read_header();
    std::vector<std::string_view> rows;
    for (std::string_view row; !(row = next_arff_line(rest_, where_.line)).empty();) {
      rows.push_back(row);
      table_.lines.push_back(where_.line);
    }
    table_.make_cells(table_.columns.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      where_.line = table_.lines[i];
      read_row(split(rows[i]),
               table_.cells.view<double>().subspan(i * places_.size(), places_.size()));
    }
    return std::move(table_);
  }

 private:
  using Kind = DeclaredColumn::Kind;
  using Words = std::span<const ArffWord>;

  [[noreturn]] void refuse(std::string_view cause) const { throw InputError(where_, cause); }

  std::string take_quoted(std::string_view& line) const {
    std::string text;
    for (std::size_t at = 1; at < line.size(); ++at) {
      char c = line[at];
      if (c == line.front()) {
        line.remove_prefix(at + 1);
        return text;
      }
      if (c == '\\' && ++at < line.size()) {
        const std::size_t control = std::string_view("tnr").find(line[at]);
        c = control == std::string_view::npos ? line[at] : "\t\n\r"[control];
      }
      text += c;
    }
    refuse("a quote is never closed");
  }

  /// As Weka does it: commas count as spaces, and a brace is a word.
  [[nodiscard]] std::vector<ArffWord> split(std::string_view line) const {
    std::vector<ArffWord> words;
    while (true) {
      line.remove_prefix(std::min(line.find_first_not_of(" \t,"), line.size()));
      if (line.empty() || line.starts_with('%')) return words;
      if (line.starts_with('\'') || line.starts_with('"')) {
        words.push_back({take_quoted(line), true});
      } else {
        const std::size_t end = std::max<std::size_t>(line.find_first_of(" \t,%{}"), 1);
        line.remove_prefix(words.emplace_back(std::string(line.substr(0, end))).text.size());
      }
    }
  }

  void read_header() {
    while (true) {
      const std::string_view line = next_arff_line(rest_, where_.line);
      if (line.empty()) refuse("this ARFF file ends before its @data");
      const std::string keyword = fold_case(line.substr(0, line.find_first_of(" \t%")));
      if (keyword == "@data" && !places_.empty()) return;
      if (keyword == "@attribute") {
        read_attribute(split(line));
      } else if (keyword != "@relation") {
        refuse(fmt::format("expected an ARFF @attribute, not {}", quote_cell(line)));
      }
    }
  }

  void read_attribute(Words words) {
    static const std::set<std::string> numeric_types{"numeric", "real", "integer"};
    if (words.size() < 3) refuse("an @attribute needs a name and a type");
    DeclaredColumn& column = table_.columns.emplace_back(DeclaredColumn{words[1].text});
    auto& places = places_.emplace_back();
    const std::string type = fold_case(words[2].text);
    if (words[2].is("{")) {
      if (words.size() < 5 || !words.back().is("}")) refuse("expected values, and then '}'");
      column.kind = Kind::nominal;
      for (const ArffWord& word : words.subspan(3, words.size() - 4)) {
        if (places.emplace(word.text, places.size()).second) column.words.push_back(word.text);
      }
    } else if (type == "string" || type == "date") {
      column.kind = Kind::text;
    } else if (!numeric_types.contains(type)) {
      refuse(fmt::format("the type {} is not read; only numeric, nominal, string and date are",
                         quote_cell(words[2].text)));
    }
  }

  double value(std::size_t index, const ArffWord& word) {
    DeclaredColumn& column = table_.columns[index];
    if (word.is("?")) return NAN;
    if (column.kind == Kind::numeric) {
      if (const auto number = plain_number(word.text)) return *number;
      refuse(
          fmt::format("{} is numeric, but has {}", quote_cell(column.name), quote_cell(word.text)));
    }
    const auto [place, added] = places_[index].emplace(word.text, column.words.size());
    if (added && column.kind == Kind::nominal) {
      refuse(fmt::format("{} is not among the values that {} declares", quote_cell(word.text),
                         quote_cell(column.name)));
    }
    if (added) column.words.push_back(word.text);
    return static_cast<double>(place->second);
  }

  void read_row(Words words, std::span<double> cells) {
    if (words.size() > 3 && words.back().is("}") && words[words.size() - 3].is("{")) {
      if (plain_number(words[words.size() - 2].text) != 1)
        refuse("this row has a weight, and all samples count the same; save it without weights");
      words = words.first(words.size() - 3);
    }
    if (!words.empty() && words[0].is("{")) return read_sparse_row(words, cells);
    if (words.size() != cells.size()) {
      refuse(fmt::format("this row has {} values, but {} attributes are declared", words.size(),
                         cells.size()));
    }
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = value(i, words[i]);
  }

  /// What it leaves out is 0, or a nominal attribute's first value. Text has no such default.
  void read_sparse_row(Words words, std::span<double> cells) {
    if (words.size() % 2 != 0 || !words.back().is("}"))
      refuse("a sparse row is {INDEX VALUE, INDEX VALUE}");
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (table_.columns[i].kind == Kind::text) cells[i] = NAN;
    }
    for (std::size_t at = 1, least = 0; at + 1 < words.size(); at += 2) {
      std::size_t index = 0;
      if (!parse_all(words[at].text, index) || index < least || index >= cells.size()) {
        refuse(fmt::format("the indices of a sparse row must rise, from 0 up to {}, but one is {}",
                           cells.size() - 1, quote_cell(words[at].text)));
      }
      cells[index] = value(index, words[at + 1]);
      least = index + 1;
    }
  }

  std::string_view rest_;
  Location where_;
  DeclaredTable table_;
  std::vector<std::map<std::string, std::size_t>> places_;  ///< of each column's words
};

}  // namespace

std::optional<DeclaredTable> parse_arff(std::string_view text, const std::string& file) {
  std::string_view rest = text;
  std::size_t line = 0;
  const std::string start = fold_case(next_arff_line(rest, line).substr(0, 10));
  if (!start.starts_with("@relation") && start != "@attribute") return std::nullopt;
  return ArffReader(text, file).read();
}

}  // namespace hdcsim
