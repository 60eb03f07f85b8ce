#include "workloads/data/spellings.hpp"

#include <algorithm>
#include <map>

#include "base/encoding.hpp"

namespace hdcsim {
namespace {

bool is_combining_accent(char32_t code) { return code >= 0x300 && code <= 0x36F; }

bool is_accented_letter(char32_t code) {
  return (code >= 0xC0 && code <= 0x24F) || (code >= 0x1E00 && code <= 0x1EFF);
}

/// Of Latin-1, Greek and Cyrillic, whose small letters lie 32 after their capitals.
bool is_capital(char32_t code) {
  return (code >= 'A' && code <= 'Z') || (code >= 0xC0 && code <= 0xDE && code != 0xD7) ||
         (code >= 0x391 && code <= 0x3A9) || (code >= 0x410 && code <= 0x42F);
}

std::u32string plain_form(const std::string& label) {
  std::u32string codes = code_points(label);
  for (char32_t& code : codes) {
    if (code >= U'\uFF01' && code <= U'\uFF5E') code -= U'\uFF01' - U'!';
    if (code == U'\u3000') code = ' ';
  }
  if (codes.size() > 2 && codes.back() == '.') codes.pop_back();
  for (char32_t& code : codes) code += codes.size() > 2 && is_capital(code) ? 32 : 0;
  return codes;
}

/// With one mark in place of each accented letter, however it is encoded.
std::u32string without_accented(const std::u32string& codes) {
  std::u32string rest;
  for (const char32_t code : codes) {
    if (is_combining_accent(code) && !rest.empty()) rest.pop_back();
    rest += is_combining_accent(code) || is_accented_letter(code) ? U'\uFFFD' : code;
  }
  return rest;
}

}  // namespace

std::optional<std::pair<std::string, std::string>> find_two_spellings(
    const std::vector<std::string>& labels) {
  std::map<std::u32string, std::string> seen;
  std::map<std::pair<std::u32string, bool>, std::string> by_encoding;
  for (const std::string& label : labels) {
    const std::u32string plain = plain_form(label);
    if (!seen.emplace(plain, label).second) return std::pair(seen[plain], label);
    const bool combining = std::ranges::any_of(plain, is_combining_accent);
    const auto other = by_encoding.find({without_accented(plain), !combining});
    if (other != by_encoding.end()) return std::pair(other->second, label);
    by_encoding[{without_accented(plain), combining}] = label;
  }
  return std::nullopt;
}

}  // namespace hdcsim
