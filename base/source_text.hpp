// Reading the files that people write: assembly and TOML.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace hdcsim {

/// Lower than for data, since parsed text takes many times its size.
inline constexpr std::uint64_t kMaxSourceBytes = std::uint64_t{64} << 20;

/// As read_text, for a file of at most kMaxSourceBytes before and after decompression.
std::string read_source_text(const std::filesystem::path& path);

}  // namespace hdcsim
