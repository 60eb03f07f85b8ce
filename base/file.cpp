#include "base/file.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include <fmt/core.h>
#include <xxhash.h>

#include "base/atomic_file.hpp"
#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/file_ledger.hpp"
#include "base/zip.hpp"

namespace hdcsim {
namespace {

constexpr std::uint64_t kMaxSourceBytes = std::uint64_t{64} << 20;

[[noreturn]] void refuse(const std::filesystem::path& path, int error) {
  const Location location{path.string()};
  if (error == ENOENT) throw InputError(location, "no such file");
  if (error == EISDIR) throw InputError(location, "is a folder, not a file");
  throw InputError(location, fmt::format("cannot read: {}", std::strerror(error)));
}

void check_size(const std::filesystem::path& path, std::uint64_t size, std::uint64_t limit) {
  if (size > limit)
    throw InputError({path.string()}, "is larger than the limit of " + limit_text(limit));
}

std::string read_up_to(const std::filesystem::path& path, std::uint64_t limit) {
  if (path.empty()) throw InputError("the name of an input file is empty");
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(path.c_str(), "rbe"),
                                                               std::fclose);
  if (!stream) refuse(path, errno);

  // A pipe has no size, so the size is only a hint and the limit is checked while reading too.
  std::string bytes;
  std::error_code no_size;
  if (const std::uint64_t size = std::filesystem::file_size(path, no_size); !no_size) {
    check_size(path, size, limit);
    bytes.reserve(size);
  }
  std::string chunk(std::size_t{1} << 16, '\0');
  while (std::feof(stream.get()) == 0) {
    const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), stream.get());
    if (std::ferror(stream.get()) != 0) refuse(path, errno);
    check_size(path, bytes.size() + count, limit);
    bytes.append(chunk, 0, count);
  }
  return bytes;
}

std::string unzip(std::string bytes, const Member& member, std::uint64_t limit) {
  const std::string file = member.file.string();
  if (member.name.empty()) refuse_foreign_format(bytes, file);
  const ZipArchive archive(std::move(bytes), file);
  if (!member.name.empty()) return archive.read(member.name, limit);
  if (archive.names().size() == 1) return archive.read(archive.names().front(), limit);
  throw InputError(
      {file}, fmt::format("holds {}; say which to read, as in {}:NAME", archive.listing(), file));
}

std::string decompress_up_to(const std::filesystem::path& path, std::uint64_t limit) {
  const Member member = split_member(path);
  FileLedger::note_input(member.file);
  std::string bytes = read_up_to(member.file, limit);
  if (is_zip(bytes) || !member.name.empty()) return unzip(std::move(bytes), member, limit);
  if (is_gzip(bytes)) return gunzip(bytes, path.string(), limit);
  return bytes;
}

}  // namespace

Member split_member(const std::filesystem::path& path) {
  const std::string& text = path.native();
  const std::size_t colon = text.rfind(':');
  std::error_code ignored;
  if (colon == std::string::npos || exists(path, ignored) ||
      !std::filesystem::exists(text.substr(0, colon), ignored))
    return {path};
  return {text.substr(0, colon), text.substr(colon + 1)};
}

std::string read_bytes(const std::filesystem::path& path) {
  FileLedger::note_input(path);
  return read_back(path);
}

std::string read_back(const std::filesystem::path& path) { return read_up_to(path, kMaxFileBytes); }

std::string read_decompressed(const std::filesystem::path& path) {
  return decompress_up_to(path, kMaxFileBytes);
}

std::string read_source_text(const std::filesystem::path& path) {
  return decode_text(decompress_up_to(path, kMaxSourceBytes), path.string());
}

std::string read_text(const std::filesystem::path& path) {
  return decode_text(read_decompressed(path), path.string());
}

std::string content_hash(std::string_view bytes) {
  return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace hdcsim
