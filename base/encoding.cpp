#include "base/encoding.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "base/error.hpp"

namespace hdcsim {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

void append_utf8(std::string& text, std::uint32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int tail = 1 + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  text += static_cast<char>(0xFF80U >> tail | code >> 6 * tail);
  for (int i = tail - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3F));
}

bool is_utf8(std::string_view bytes) {
  constexpr std::array<std::uint32_t, 5> kSmallest{0, 0, 0x80, 0x800, 0x10000};
  for (std::size_t i = 0; i < bytes.size();) {
    const auto lead = static_cast<std::uint8_t>(bytes[i++]);
    if (lead < 0x80) continue;
    const int length = std::countl_one(lead);
    if (length < 2 || length > 4) return false;
    std::uint32_t code = lead & 0x7FU >> length;
    for (int k = 1; k < length; ++k, ++i) {
      if (i == bytes.size() || (bytes[i] & 0xC0) != 0x80) return false;
      code = code << 6 | (bytes[i] & 0x3F);
    }
    if (code < kSmallest[length] || code > 0x10FFFF || (code & ~0x7FFU) == 0xD800) return false;
  }
  return true;
}

std::string from_windows_1252(std::string_view bytes) {
  // Outside 0x80 to 0x9F a byte is its own code point.
  constexpr std::u16string_view kHigh =
      u"\u20AC\x81\u201A\u0192\u201E\u2026\u2020\u2021\u02C6\u2030\u0160\u2039\u0152\x8D\u017D\x8F"
      u"\x90\u2018\u2019\u201C\u201D\u2022\u2013\u2014\u02DC\u2122\u0161\u203A\u0153\x9D\u017E"
      u"\u0178";
  std::string text;
  for (const char c : bytes) {
    const auto byte = static_cast<std::uint8_t>(c);
    append_utf8(text, byte >= 0x80 && byte < 0xA0 ? kHigh[byte - 0x80] : byte);
  }
  return text;
}

/// Without a mark, UTF-16 shows by its ASCII characters, whose zero bytes are all on one side.
std::optional<std::endian> utf16_order(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return std::endian::little;
  if (bytes.starts_with("\xFE\xFF")) return std::endian::big;
  const std::size_t units = std::min<std::size_t>(bytes.size() / 2, 2048);
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < 2 * units; ++i) zeros[i % 2] += bytes[i] == '\0' ? 1 : 0;
  if (zeros[1] > units / 2 && zeros[0] <= units / 16) return std::endian::little;
  if (zeros[0] > units / 2 && zeros[1] <= units / 16) return std::endian::big;
  return std::nullopt;
}

std::string from_utf16(std::string_view bytes, std::endian order, const std::string& file) {
  const auto broken = [&] { return InputError({file}, "is not text, or is damaged UTF-16"); };
  const auto next = [&]() -> std::uint32_t {
    if (bytes.size() < 2) throw broken();
    const auto first = static_cast<std::uint8_t>(bytes[0]);
    const auto second = static_cast<std::uint8_t>(bytes[1]);
    bytes.remove_prefix(2);
    return order == std::endian::big ? first << 8 | second : second << 8 | first;
  };
  std::string text;
  while (!bytes.empty()) {
    std::uint32_t code = next();
    if ((code & 0xF800) == 0xD800) {
      const std::uint32_t low = next();
      if (code >= 0xDC00 || (low & 0xFC00) != 0xDC00) throw broken();
      code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
    }
    append_utf8(text, code);
  }
  return text;
}

void refuse_binary(std::string_view text, const std::string& file) {
  if (text.starts_with("PK\x03\x04") || text.starts_with("\xD0\xCF\x11\xE0")) {
    throw InputError({file}, "is a workbook or an archive, not text; unpack it or save it as CSV");
  }
  const auto controls = static_cast<std::size_t>(std::ranges::count_if(
      text, [](unsigned char c) { return c < '\t' || (c > '\r' && c < ' ' && c != '\x1B'); }));
  if (text.find('\0') != std::string_view::npos || controls > text.size() / 64) {
    throw InputError({file}, "is not text: it holds binary data");
  }
}

void unify_line_ends(std::string& text) {
  if (text.find('\r') == std::string::npos) return;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool carriage_return = text[i] == '\r';
    text[kept++] = carriage_return ? '\n' : text[i];
    if (carriage_return && text[i + 1] == '\n') ++i;
  }
  text.resize(kept);
}

}  // namespace

std::string limit_text(std::uint64_t bytes) {
  return bytes >> 30 > 0 ? std::to_string(bytes >> 30) + " GiB"
                         : std::to_string(bytes >> 20) + " MiB";
}

std::string decode_text(std::string bytes, const std::string& file) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) {
    throw InputError({file}, "is UTF-32; save it as UTF-8");
  }
  if (const auto order = utf16_order(bytes)) bytes = from_utf16(bytes, *order, file);
  if (bytes.starts_with(kUtf8Mark)) bytes.erase(0, kUtf8Mark.size());
  if (bytes.ends_with('\x1A')) bytes.pop_back();  // the end-of-file mark of DOS
  refuse_binary(bytes, file);
  if (!is_utf8(bytes)) bytes = from_windows_1252(bytes);
  unify_line_ends(bytes);
  return bytes;
}

}  // namespace hdcsim
