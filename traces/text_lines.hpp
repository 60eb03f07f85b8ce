// The lines and words of a trace that is written as text.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/error.hpp"

namespace hdcsim {

class TextLines {
 public:
  TextLines(std::string_view text, std::string file) : text_(text), where_{std::move(file)} {}

  /// Moves to the next line that has a word before any `#`; false at the end.
  bool next_line();
  /// The line's next word; empty at its end.
  std::string_view word();

  /// `word` as a number below `end`. It is hexadecimal after `0x`, and otherwise in `base`.
  [[nodiscard]] std::uint64_t number_below(std::uint64_t end, std::string_view word,
                                           std::string_view what, int base = 10) const;

  /// Of the latest word.
  [[nodiscard]] const Location& where() const { return where_; }
  /// Says that `word` is not what was wanted.
  [[noreturn]] void expected(std::string_view what, std::string_view word) const;

 private:
  std::string_view text_;
  std::string_view line_;
  std::size_t at_ = 0;
  Location where_;
};

}  // namespace hdcsim
