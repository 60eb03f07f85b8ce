#include "traces/text_lines.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace hdcsim {
namespace {

/// The bytes of the space, tab or no-break space that `text` starts with.
std::size_t blank_bytes(std::string_view text) {
  if (text.starts_with(' ') || text.starts_with('\t')) return 1;
  return text.starts_with("\u00A0") ? 2 : 0;
}

}  // namespace

bool TextLines::next_line() {
  while (!text_.empty()) {
    line_ = take_line(text_);
    line_ = line_.substr(0, line_.find('#'));
    ++where_.line;
    at_ = 0;
    const bool blank = word().empty();
    at_ = 0;
    if (!blank) return true;
  }
  return false;
}

std::string_view TextLines::word() {
  while (const std::size_t bytes = blank_bytes(line_.substr(at_))) at_ += bytes;
  const std::size_t start = at_;
  where_.column = start + 1;
  while (at_ < line_.size() && blank_bytes(line_.substr(at_)) == 0) ++at_;
  return line_.substr(start, at_ - start);
}

std::uint64_t TextLines::number_below(std::uint64_t end, std::string_view word,
                                      std::string_view what, int base) const {
  const bool hex = word.starts_with("0x") || word.starts_with("0X");
  std::uint64_t value = 0;
  if (!parse_all(word.substr(hex ? 2 : 0), value, hex ? 16 : base) || value >= end) {
    expected(base == 16 ? fmt::format("{} from 0x0 to {:#x}", what, end - 1)
                        : fmt::format("{} from 0 to {}", what, end - 1),
             word);
  }
  return value;
}

void TextLines::expected(std::string_view what, std::string_view word) const {
  constexpr std::size_t kQuoted = 60;
  if (word.empty()) throw InputError(where_, fmt::format("expected {}, but the line ends", what));
  throw InputError(where_, fmt::format("expected {}, not '{}'", what, word.substr(0, kQuoted)));
}

}  // namespace hdcsim
