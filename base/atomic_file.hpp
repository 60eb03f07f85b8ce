// An output file that appears whole or not at all.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string_view>

namespace hdcsim {

/// Bytes go to a temporary beside the file, which commit() renames over it. A symbolic link is
/// followed and an older file's permissions are kept. Devices and pipes, which cannot be replaced,
/// are written directly. Every failure is an InputError that names the file.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
  /// Removes the temporary, unless it was committed.
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void write(std::string_view bytes);
  void commit();

 private:
  void open_temporary();
  void discard();
  [[noreturn]] void fail(int error);

  std::filesystem::path path_;
  std::filesystem::path target_;     ///< empty when writing directly
  std::filesystem::path temporary_;  ///< empty while the temporary has no name
  std::uint64_t room_ = UINT64_MAX;
  std::FILE* stream_ = nullptr;
};

/// Unlike std::filesystem::canonical, this also follows a link whose target does not exist yet.
std::filesystem::path follow_links(const std::filesystem::path& path);

/// Throws if the path is a folder, in one that is missing or read-only, or an input in the
/// FileLedger. Creates nothing.
void check_destination(const std::filesystem::path& path);

}  // namespace hdcsim
