#include "base/encoding.hpp"

#include <algorithm>
#include <array>

#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include "base/error.hpp"

namespace hdcsim {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

/// Moves `at` past a character of UTF-8 and returns it, or a negative number if it is malformed.
inline UChar32 next_character(std::string_view text, std::size_t& at) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  UChar32 code = 0;
  U8_NEXT(bytes, at, text.size(), code);  // NOLINT(bugprone-inc-dec-in-conditions): inside ICU
  return code;
}

bool is_utf8(std::string_view bytes) {
  for (std::size_t at = 0; at < bytes.size();) {
    if (next_character(bytes, at) < 0) return false;
  }
  return true;
}

/// In pieces, because ICU's lengths have 32 bits.
std::string to_utf8(std::string_view bytes, const char* charset, const std::string& file) {
  constexpr std::size_t kPiece = 1 << 16;
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(charset, &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  std::string text;
  std::u16string units(kPiece, u'\0');
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, kPiece);
    bytes.remove_prefix(piece.size());
    const char* from = piece.data();
    char16_t* to = units.data();
    ucnv_toUnicode(converter.getAlias(), &to, to + kPiece, &from, from + piece.size(), nullptr,
                   static_cast<UBool>(bytes.empty()), &status);
    if (U_FAILURE(status)) throw InputError({file}, "is not text, or is damaged UTF-16");
    icu::UnicodeString(units.data(), static_cast<int>(to - units.data())).toUTF8String(text);
  }
  return text;
}

/// Without a mark, UTF-16 shows by its ASCII characters, whose zero bytes are all on one side.
const char* utf16_charset(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF")) return "UTF-16BE";
  const std::size_t units = std::min<std::size_t>(bytes.size() / 2, 2048);
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < 2 * units; ++i) zeros[i % 2] += bytes[i] == '\0' ? 1 : 0;
  if (zeros[1] > units / 2 && zeros[0] <= units / 16) return "UTF-16LE";
  if (zeros[0] > units / 2 && zeros[1] <= units / 16) return "UTF-16BE";
  return nullptr;
}

void refuse_binary(std::string_view text, const std::string& file) {
  if (text.starts_with("PK\x03\x04"))
    throw InputError({file}, "is an archive, not text; unpack it or save it as CSV");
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

// ICU converts, but does not choose the charset: its detector goes by the statistics of prose, and
// takes a UTF-8 table with few accents for Windows-1252.
std::string decode_text(std::string bytes, const std::string& file) {
  refuse_foreign_format(bytes, file);
  if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) {
    throw InputError({file}, "is UTF-32; save it as UTF-8");
  }
  if (const char* charset = utf16_charset(bytes)) bytes = to_utf8(bytes, charset, file);
  if (bytes.starts_with(kUtf8Mark)) bytes.erase(0, kUtf8Mark.size());
  if (bytes.ends_with('\x1A')) bytes.pop_back();  // the end-of-file mark of DOS
  refuse_binary(bytes, file);
  if (!is_utf8(bytes)) bytes = to_utf8(bytes, "windows-1252", file);
  unify_line_ends(bytes);
  return bytes;
}

std::u32string code_points(std::string_view text) {
  std::u32string codes;
  for (std::size_t at = 0; at < text.size();) {
    if (const UChar32 code = next_character(text, at); code >= 0)
      codes += static_cast<char32_t>(code);
  }
  return codes;
}

}  // namespace hdcsim
