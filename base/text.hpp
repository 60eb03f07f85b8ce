// Taking text apart: into lines, words and numbers.
#pragma once

#include <algorithm>
#include <charconv>
#include <string>
#include <string_view>
#include <vector>

namespace hdcsim {

/// Removes the first line from `text` and returns it, without its LF, CRLF or CR.
inline std::string_view take_line(std::string_view& text) {
  const auto end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
  const std::string_view line(text.begin(), end);
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return line;
}

inline std::vector<std::string_view> words_of(std::string_view line,
                                              std::string_view separators = " \t") {
  std::vector<std::string_view> words;
  for (std::size_t at = line.find_first_not_of(separators); at < line.size();) {
    const std::size_t end = line.find_first_of(separators, at);
    words.push_back(line.substr(at, end - at));
    at = line.find_first_not_of(separators, end);
  }
  return words;
}

/// Whether all of the text is a number that `value` can hold. An integer may be given a base.
template <class Number, class... Base>
bool parse_all(std::string_view text, Number& value, Base... base) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return error == std::errc{} && end == text.data() + text.size();
}

/// ASCII letters in lower case.
inline std::string fold_case(std::string_view text) {
  std::string folded(text);
  for (char& c : folded) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return folded;
}

}  // namespace hdcsim
