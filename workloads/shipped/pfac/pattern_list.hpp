// Lists of byte strings to search for.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace hdcsim {

/// Each line that is not empty, byte for byte. A file with a byte-order mark is read as UTF-8.
std::vector<std::string> read_patterns(const std::filesystem::path& path);

/// A header, then its footer, from each line of two hexadecimal strings. `#` starts a comment.
std::vector<std::string> read_pattern_pairs(const std::filesystem::path& path);

/// Pairs of hexadecimal digits, each with an optional `0x` or `\x`, and spaces or commas between.
std::string parse_hex_bytes(std::string_view text, const Location& where);

}  // namespace hdcsim
