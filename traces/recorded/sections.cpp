#include "traces/recorded/sections.hpp"

#include <cerrno>
#include <cstring>

#include <fmt/core.h>
#include <xxhash.h>
#include <zstd.h>

#include "base/file_ledger.hpp"
#include "traces/recorded/bytes.hpp"

namespace hdcsim {
namespace {

constexpr std::string_view kStartMarker = "\x89HDCTRC\n";
constexpr std::string_view kEndMarker = "\x89HDCEND\n";
constexpr std::size_t kVersionBytes = 4;
constexpr std::size_t kFirstSection = kStartMarker.size() + kVersionBytes;
constexpr std::size_t kHeadBytes = 6;  // the kind, the label's size and the content's size
constexpr std::size_t kChecksumBytes = 8;
constexpr std::uint64_t kMaxRecordsBytes = 1 << 20;
constexpr std::uint64_t kMaxOtherBytes = 1 << 30;
constexpr int kCompressionLevel = 5;

std::string little_endian(std::uint64_t value, std::size_t count) {
  std::string bytes;
  for (; bytes.size() < count; value >>= 8) bytes.push_back(static_cast<char>(value));
  return bytes;
}

std::uint64_t value_of(std::string_view bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = bytes.size(); i-- > 0;)
    value = value << 8 | static_cast<std::uint8_t>(bytes[i]);
  return value;
}

/// Each checksum seeds the next, so sections cannot be lost or reordered unnoticed.
std::uint64_t chain(std::uint64_t previous, std::string_view bytes) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), previous);
}

/// Fewer where the file ends first.
std::string bytes_at(std::ifstream& file, std::uint64_t offset, std::uint64_t count) {
  std::string bytes(count, '\0');
  file.clear();
  file.seekg(static_cast<std::streamoff>(offset));
  file.read(bytes.data(), static_cast<std::streamsize>(count));
  bytes.resize(file.gcount());
  return bytes;
}

bool has_end_marker(std::ifstream& file, std::uint64_t size) {
  return size >= kFirstSection + kEndMarker.size() &&
         bytes_at(file, size - kEndMarker.size(), kEndMarker.size()) == kEndMarker;
}

}  // namespace

bool is_recorded_trace(const std::filesystem::path& path) {
  std::error_code not_a_file;
  const std::uint64_t size = std::filesystem::file_size(path, not_a_file);
  if (not_a_file) return false;
  std::ifstream file(path, std::ios::binary);
  const std::string start = bytes_at(file, 0, kStartMarker.size());
  return (!start.empty() && kStartMarker.starts_with(start)) || has_end_marker(file, size);
}

SectionWriter::SectionWriter(const std::filesystem::path& path)
    : file_(path), compressor_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  if (!compressor_) throw std::bad_alloc();
  file_.write(kStartMarker);
  file_.write(little_endian(kTraceFormat, kVersionBytes));
}

void SectionWriter::write(SectionKind kind, std::string_view label, std::string_view content) {
  std::string frame(ZSTD_compressBound(content.size()), '\0');
  const std::size_t size = ZSTD_compressCCtx(compressor_.get(), frame.data(), frame.size(),
                                             content.data(), content.size(), kCompressionLevel);
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();  // there is room, so nothing else can fail
  std::string section{static_cast<char>(kind), static_cast<char>(label.size())};
  section.append(little_endian(size, 4)).append(label).append(frame, 0, size);
  checksum_ = chain(checksum_, section);
  file_.write(section + little_endian(checksum_, kChecksumBytes));
}

void SectionWriter::commit() {
  file_.write(kEndMarker);
  file_.commit();
}

SectionReader::SectionReader(const std::filesystem::path& path)
    : name_(path.string()), decompressor_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  if (!decompressor_) throw std::bad_alloc();
  if (!std::filesystem::exists(path)) throw InputError({name_}, "no such file");
  if (!std::filesystem::is_regular_file(path))
    throw InputError({name_}, "a recorded trace is read out of order, so it must be a plain file");
  FileLedger::note_input(path);
  file_.open(path, std::ios::binary);
  if (!file_) throw InputError({name_}, fmt::format("cannot read: {}", std::strerror(errno)));
  if (!is_recorded_trace(path))
    throw InputError({name_}, "is not a trace recorded by `hdcsim run --trace`");
  size_ = std::filesystem::file_size(path);
  if (size_ >= kFirstSection) {
    if (read(0, kStartMarker.size()) != kStartMarker)
      refuse_damaged(name_, "its first bytes are wrong");
    const std::uint64_t version = value_of(read(kStartMarker.size(), kVersionBytes));
    if (version == 0) refuse_damaged(name_, "its version is 0");
    if (version > kTraceFormat) {
      throw InputError({name_}, fmt::format("the trace has format version {}, which is newer than "
                                            "the {} that this hdcsim reads",
                                            version, kTraceFormat));
    }
  }
  if (!has_end_marker(file_, size_))
    throw InputError({name_},
                     "the trace has no end marker: it was cut short, or its end is damaged");
}

std::string SectionReader::read(std::uint64_t offset, std::uint64_t count) {
  std::string bytes = bytes_at(file_, offset, count);
  if (bytes.size() != count) throw InputError({name_}, "the trace was cut short while being read");
  return bytes;
}

std::uint64_t SectionReader::scan(const std::function<void(const Section&)>& visit) {
  const std::uint64_t end = size_ - kEndMarker.size();
  std::uint64_t checksum = kTraceFormat;
  for (std::uint64_t at = kFirstSection; at < end;) {
    const std::string head = read(at, kHeadBytes);
    const std::uint64_t label_size = value_of(head.substr(1, 1));
    Section section{.kind = static_cast<SectionKind>(head[0]),
                    .offset = at + kHeadBytes + label_size,
                    .size = static_cast<std::uint32_t>(value_of(head.substr(2)))};
    const std::uint64_t last = section.offset + section.size;
    if (last + kChecksumBytes > end ||
        (section.kind == SectionKind::records && section.size > 2 * kMaxRecordsBytes)) {
      refuse_damaged(name_, fmt::format("the section at byte {} has an impossible size", at));
    }
    const std::string bytes = read(at, last - at);
    checksum = chain(checksum, bytes);
    if (checksum != value_of(read(last, kChecksumBytes)))
      refuse_damaged(name_, fmt::format("the section at byte {} fails its checksum", at));
    section.label = bytes.substr(kHeadBytes, label_size);
    visit(section);
    at = last + kChecksumBytes;
  }
  return checksum;
}

std::string SectionReader::content(const Section& section) {
  const std::string frame = read(section.offset, section.size);
  const std::uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > (section.kind == SectionKind::records ? kMaxRecordsBytes : kMaxOtherBytes))
    refuse_damaged(name_, "a section is too large, or does not give its size");
  // A block of zstd takes at least four bytes of its frame.
  if (size > frame.size() / 4 * ZSTD_BLOCKSIZE_MAX)
    refuse_damaged(name_, "a section claims more bytes than it can hold");
  std::string bytes(size, '\0');
  if (ZSTD_decompressDCtx(decompressor_.get(), bytes.data(), size, frame.data(), frame.size()) !=
      size) {
    refuse_damaged(name_, "a section does not decompress");
  }
  return bytes;
}

}  // namespace hdcsim
