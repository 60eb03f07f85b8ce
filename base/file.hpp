// Reading users' files whole. Every failure is an InputError that names the file.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace hdcsim {

/// The file's bytes, exactly.
std::string read_bytes(const std::filesystem::path& path);

/// The same for a file that hdcsim keeps for itself. It is no input, so it may be written again.
std::string read_back(const std::filesystem::path& path);

/// What a path such as "data.npz:x_train" stands for.
struct Member {
  std::filesystem::path file;
  std::string name;  ///< empty if the path is that of a file, or of nothing
};
Member split_member(const std::filesystem::path& path);

/// The file's bytes, decompressed if they are gzip. Of a zip archive, those of the member that the
/// path names, or of its only one.
std::string read_decompressed(const std::filesystem::path& path);

/// The file as UTF-8 with '\n' line ends, whichever encoding and line ends it was saved with.
std::string read_text(const std::filesystem::path& path);

/// The same for assembly and TOML, with a lower limit: parsed text takes many times its size.
std::string read_source_text(const std::filesystem::path& path);

/// Sixteen hexadecimal digits that identify the bytes (XXH3).
std::string content_hash(std::string_view bytes);

/// Writes the file whole or not at all; an older file survives a failure.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace hdcsim
