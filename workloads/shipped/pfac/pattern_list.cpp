#include "workloads/shipped/pfac/pattern_list.hpp"

#include <fmt/core.h>

#include "base/encoding.hpp"
#include "base/file.hpp"
#include "base/text.hpp"

namespace hdcsim {
namespace {

constexpr std::string_view kSeparators = " \t,;";

std::vector<std::string> not_empty(std::vector<std::string> patterns, const std::string& file) {
  if (patterns.empty()) throw InputError({file}, "there are no patterns");
  return patterns;
}

}  // namespace

std::string parse_hex_bytes(std::string_view text, const Location& where) {
  std::string bytes;
  for (const std::string_view word : words_of(text, kSeparators)) {
    for (std::string_view rest = word; !rest.empty(); rest.remove_prefix(2)) {
      if (rest.starts_with("0x") || rest.starts_with("0X") || rest.starts_with("\\x"))
        rest.remove_prefix(2);
      unsigned char byte = 0;
      if (rest.size() < 2 || !parse_all(rest.substr(0, 2), byte, 16))
        throw InputError(where,
                         fmt::format("'{}' is not bytes of two hexadecimal digits each", word));
      bytes += static_cast<char>(byte);
    }
  }
  return bytes;
}

std::vector<std::string> read_patterns(const std::filesystem::path& path) {
  std::string bytes = read_decompressed(path);
  if (bytes.starts_with("\xEF\xBB\xBF") || bytes.starts_with("\xFF\xFE") ||
      bytes.starts_with("\xFE\xFF"))
    bytes = decode_text(std::move(bytes), path.string());
  std::vector<std::string> patterns;
  Location where{path.string()};
  for (std::string_view rest = bytes; !rest.empty();) {
    const std::string_view line = take_line(rest);
    ++where.line;
    if (line.find('\0') != std::string::npos)
      throw InputError(
          where,
          "a zero byte: save the list as UTF-8, or give binary patterns as hexadecimal pairs");
    if (!line.empty()) patterns.emplace_back(line);
  }
  return not_empty(std::move(patterns), where.file);
}

std::vector<std::string> read_pattern_pairs(const std::filesystem::path& path) {
  const std::string text = read_text(path);
  std::vector<std::string> patterns;
  Location where{path.string()};
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = take_line(rest);
    ++where.line;
    const std::vector<std::string_view> words =
        words_of(line.substr(0, line.find('#')), kSeparators);
    if (!words.empty() && words.size() != 2) {
      throw InputError(
          where,
          fmt::format(
              "expected a header and a footer, such as 'FFD8FF FFD9', but the line has {} fields",
              words.size()));
    }
    for (const std::string_view word : words) patterns.push_back(parse_hex_bytes(word, where));
  }
  return not_empty(std::move(patterns), where.file);
}

}  // namespace hdcsim
