// The outer layer of a recorded trace: a version, compressed sections with checksums, an end
// marker.
#pragma once

#include <cstdint>
#include <fstream>
#include <functional>
#include <memory>
#include <string>

#include "base/atomic_file.hpp"

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace hdcsim {

inline constexpr std::uint32_t kTraceFormat = 1;

enum class SectionKind : char { header = 'H', records = 'R', summary = 'S' };

struct Section {
  SectionKind kind = SectionKind::header;
  std::string label;         ///< a few bytes that can be read without decompressing
  std::uint64_t offset = 0;  ///< of its compressed content in the file
  std::uint32_t size = 0;
};

/// Whether the file was meant to be a recorded trace, even if it is now cut short or damaged.
bool is_recorded_trace(const std::filesystem::path& path);

/// Only appends, so it can write to a pipe. The file appears on commit().
class SectionWriter {
 public:
  explicit SectionWriter(const std::filesystem::path& path);

  void write(SectionKind kind, std::string_view label, std::string_view content);
  void commit();

 private:
  AtomicFile file_;
  std::shared_ptr<ZSTD_CCtx_s> compressor_;
  std::uint64_t checksum_ = kTraceFormat;
};

/// Every failure is an InputError that names the file.
class SectionReader {
 public:
  /// Refuses a file with another version or no end marker.
  explicit SectionReader(const std::filesystem::path& path);

  /// Checks every section, and visits it. Returns the last checksum, which covers them all.
  std::uint64_t scan(const std::function<void(const Section&)>& visit);
  std::string content(const Section& section);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uint64_t file_bytes() const { return size_; }

 private:
  std::string read(std::uint64_t offset, std::uint64_t count);

  std::string name_;
  std::ifstream file_;
  std::uint64_t size_ = 0;
  std::shared_ptr<ZSTD_DCtx_s> decompressor_;
};

}  // namespace hdcsim
