#include "workloads/data/spellings.hpp"

#include <map>

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include "base/encoding.hpp"

namespace hdcsim {
namespace {

std::u32string plain_form(const std::string& label) {
  UErrorCode status = U_ZERO_ERROR;
  std::string composed;
  icu::Normalizer2::getNFCInstance(status)
      ->normalize(icu::UnicodeString::fromUTF8(label), status)
      .toUTF8String(composed);
  std::u32string codes = code_points(composed);
  for (char32_t& code : codes) {
    if (code >= U'\uFF01' && code <= U'\uFF5E') code -= U'\uFF01' - U'!';
    if (code == U'\u3000') code = ' ';
  }
  if (codes.size() > 2 && codes.back() == '.') codes.pop_back();
  if (codes.size() <= 2) return codes;
  for (char32_t& code : codes) code = u_tolower(static_cast<UChar32>(code));
  return codes;
}

}  // namespace

std::optional<std::pair<std::string, std::string>> find_two_spellings(
    const std::vector<std::string>& labels) {
  std::map<std::u32string, std::string> seen;
  for (const std::string& label : labels) {
    const auto [first, added] = seen.emplace(plain_form(label), label);
    if (!added) return std::pair(first->second, label);
  }
  return std::nullopt;
}

}  // namespace hdcsim
