#include "base/zip.hpp"

#include <algorithm>
#include <array>
#include <new>
#include <tuple>
#include <zip.h>

#include <fmt/core.h>

#include "base/error.hpp"

namespace hdcsim {
namespace {

using ZipSource = std::unique_ptr<zip_source_t, void (*)(zip_source_t*)>;

/// For the calls that, in memory, can fail at nothing else.
void require_memory(bool done) {
  if (!done) throw std::bad_alloc();
}

ZipSource source_of(std::string_view bytes) {
  ZipSource source(zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr),
                   zip_source_free);
  require_memory(source != nullptr);
  return source;
}

/// Null if the bytes are no archive. Otherwise it shares the source.
zip_t* open_archive(const ZipSource& source, int flags) {
  zip_t* archive = zip_open_from_source(source.get(), flags, nullptr);
  if (archive != nullptr) zip_source_keep(source.get());
  return archive;
}

std::string_view without_npy(std::string_view name) {
  if (name.ends_with(".npy")) name.remove_suffix(4);
  return name;
}

}  // namespace

// The zero is the high byte of the version, and tells it from a list of patterns to search for.
bool is_zip(std::string_view bytes) {
  return bytes.starts_with("PK\3\4") && bytes.size() > 5 && bytes[5] == '\0';
}

ZipArchive::ZipArchive(std::string bytes, std::string file)
    : bytes_(std::move(bytes)),
      file_(std::move(file)),
      archive_(open_archive(source_of(bytes_), ZIP_RDONLY), zip_discard) {
  if (!archive_) {
    throw InputError({file_}, is_zip(bytes_) ? "the archive is damaged or cut short"
                                             : "is not an .npz or .zip archive");
  }
  for (zip_int64_t entry = 0; entry < zip_get_num_entries(archive_.get(), 0); ++entry) {
    const char* found = zip_get_name(archive_.get(), entry, 0);
    const std::string_view name = found == nullptr ? "" : found;
    if (name.empty() || name.ends_with('/') || name.starts_with("__MACOSX/")) continue;
    names_.emplace_back(without_npy(name));
    entries_.push_back(entry);
  }
}

std::string ZipArchive::listing() const {
  constexpr std::size_t kMostListed = 12;
  std::string text;
  for (std::size_t i = 0; i < std::min(names_.size(), kMostListed); ++i)
    text += fmt::format("{}'{}'", i == 0 ? "" : ", ", names_[i]);
  return names_.empty() ? "nothing" : text + (names_.size() > kMostListed ? " and more" : "");
}

std::string ZipArchive::read(std::string_view name, std::uint64_t limit) const {
  const auto found = std::ranges::find(names_, without_npy(name));
  if (found == names_.end())
    throw InputError({file_}, fmt::format("has no '{}'; it holds {}", name, listing()));
  const std::uint64_t entry = entries_[found - names_.begin()];
  const Location where{fmt::format("{}:{}", file_, name)};
  zip_stat_t claimed{};
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> member(
      zip_fopen_index(archive_.get(), entry, 0), zip_fclose);
  if (!member || zip_stat_index(archive_.get(), entry, 0, &claimed) != 0)
    throw InputError(where, fmt::format("cannot be unpacked: {}", zip_strerror(archive_.get())));
  if (claimed.size > limit)
    throw InputError(where, "decompresses to more than the limit of " + limit_text(limit));

  // The claim may be false either way, and the checksum is compared only at the end.
  std::string content;
  std::array<char, 1 << 16> chunk{};
  zip_int64_t count = 0;
  while (content.size() <= claimed.size &&
         (count = zip_fread(member.get(), chunk.data(), chunk.size())) > 0)
    content.append(chunk.data(), count);
  if (count != 0 || content.size() != claimed.size) throw InputError(where, "its data is damaged");
  return content;
}

std::string zip_bytes(const std::map<std::string, std::string>& members) {
  constexpr zip_uint16_t kFirstDosDate = 1 << 5 | 1;  // 1 January 1980
  const ZipSource result = source_of({});
  std::unique_ptr<zip_t, void (*)(zip_t*)> archive(open_archive(result, ZIP_TRUNCATE), zip_discard);
  require_memory(archive != nullptr);
  for (const auto& [name, bytes] : members) {
    const ZipSource content = source_of(bytes);
    const zip_int64_t entry = zip_file_add(archive.get(), name.c_str(), content.get(), 0);
    if (entry < 0)
      throw InputError(fmt::format("cannot pack '{}': {}", name, zip_strerror(archive.get())));
    zip_source_keep(content.get());
    require_memory(zip_file_set_dostime(archive.get(), entry, 0, kFirstDosDate, 0) == 0 &&
                   zip_set_file_compression(archive.get(), entry, ZIP_CM_STORE, 0) == 0);
  }
  require_memory(zip_close(archive.get()) == 0);
  std::ignore = archive.release();  // closing freed it

  zip_stat_t written{};
  require_memory(zip_source_stat(result.get(), &written) == 0 &&
                 zip_source_open(result.get()) == 0);
  std::string bytes(written.size, '\0');
  require_memory(zip_source_read(result.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
  return bytes;
}

}  // namespace hdcsim
