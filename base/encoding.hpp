// From the bytes of a file to its content: gzip, then text encodings and line ends.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace hdcsim {

/// The largest file that is read whole, before and after decompression.
inline constexpr std::uint64_t kMaxFileBytes = std::uint64_t{4} << 30;

/// "64 MiB" or "4 GiB".
std::string limit_text(std::uint64_t bytes);

bool is_gzip(std::string_view bytes);

/// Joins all the members of a gzip file. `file` is its name, for errors.
std::string gunzip(std::string_view bytes, const std::string& file,
                   std::uint64_t limit = kMaxFileBytes);

/// Throws, with the way in, if the file is of a well-known format that hdcsim does not read.
void refuse_foreign_format(std::string_view bytes, const std::string& file);

/// UTF-8, UTF-16 or Windows-1252 as UTF-8 with '\n' line ends. Refuses anything that is not text.
std::string decode_text(std::string bytes, const std::string& file);

/// The characters of UTF-8, without any that is malformed or cut short.
std::u32string code_points(std::string_view text);

}  // namespace hdcsim
