// The format of LIBSVM and SVMlight: on each line a label, then INDEX:VALUE for what is not 0.
#include <algorithm>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "workloads/data/csv_table.hpp"
#include "workloads/data/declared_table.hpp"

namespace hdcsim {
namespace {

constexpr std::size_t kMaxLibsvmIndex = 1 << 20;

struct LibsvmPair {
  std::size_t row = 0;
  std::size_t index = 0;
  double value = 0;
};

std::vector<std::string_view> take_libsvm_words(std::string_view& rest) {
  const std::string_view line = take_line(rest);
  std::vector<std::string_view> words = words_of(line.substr(0, line.find('#')));
  if (words.size() > 1 && words[1].starts_with("qid:")) words.erase(words.begin() + 1);
  return words;
}

std::optional<LibsvmPair> libsvm_pair(std::string_view word, std::size_t row) {
  const std::size_t colon = word.find(':');
  std::size_t index = 0;
  if (colon == std::string_view::npos || !parse_all(word.substr(0, colon), index))
    return std::nullopt;
  const auto value = plain_number(word.substr(colon + 1));
  return value ? std::optional(LibsvmPair{row, index, *value}) : std::nullopt;
}

/// A sample of zeros is a label alone, so the first line with more than that decides. All of it
/// must fit, as a table may have a time such as 12:30.
bool is_libsvm(std::string_view text) {
  constexpr std::size_t kLinesTried = 1000;
  const auto is_label = [](std::string_view word) { return plain_number(word).has_value(); };
  const auto is_pair = [](std::string_view word) { return libsvm_pair(word, 0).has_value(); };
  for (std::size_t line = 0; line < kLinesTried && !text.empty(); ++line) {
    const std::vector<std::string_view> words = take_libsvm_words(text);
    if (!words.empty() && !std::ranges::all_of(words_of(words[0], ","), is_label)) break;
    if (words.size() > 1) return std::all_of(words.begin() + 1, words.end(), is_pair);
  }
  return false;
}

}  // namespace

std::optional<DeclaredTable> parse_libsvm(std::string_view text, const std::string& file) {
  if (!is_libsvm(text)) return std::nullopt;
  DeclaredTable table{.file = file, .columns = {DeclaredColumn{}}, .libsvm = true};
  std::vector<double> labels;
  std::vector<LibsvmPair> pairs;
  for (Location where{file, 1}; !text.empty(); ++where.line) {
    const std::vector<std::string_view> words = take_libsvm_words(text);
    if (words.empty()) continue;
    const auto label = plain_number(words[0]);
    if (!label) {
      throw InputError(where, fmt::format("a LIBSVM line starts with one number, its label, not {}",
                                          quote_cell(words[0])));
    }
    for (std::size_t i = 1; i < words.size(); ++i) {
      const auto pair = libsvm_pair(words[i], labels.size());
      if (!pair || pair->index > kMaxLibsvmIndex || (i > 1 && pair->index <= pairs.back().index)) {
        throw InputError(where, fmt::format("expected LIBSVM's INDEX:VALUE, with indices that rise "
                                            "and are at most {}, not {}",
                                            kMaxLibsvmIndex, quote_cell(words[i])));
      }
      pairs.push_back(*pair);
    }
    labels.push_back(*label);
    table.lines.push_back(where.line);
  }

  // LIBSVM counts from 1, and scikit-learn from 0.
  const auto [least, most] = std::ranges::minmax(pairs, {}, &LibsvmPair::index);
  const std::size_t first = std::min<std::size_t>(least.index, 1);
  const std::size_t width = most.index - first + 2;
  table.make_cells(width);
  for (std::size_t i = first; i <= most.index; ++i)
    table.columns.push_back({fmt::format("{}{}", DeclaredTable::kIndexName, i)});
  const std::span<double> cells = table.cells.view<double>();
  for (std::size_t row = 0; row < labels.size(); ++row) cells[row * width] = labels[row];
  for (const LibsvmPair& pair : pairs)
    cells[pair.row * width + 1 + pair.index - first] = pair.value;
  return table;
}

}  // namespace hdcsim
