#include "workloads/data/npz.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <optional>
#include <span>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "base/zip.hpp"

namespace hdcsim {
namespace {

using UsualNames = std::span<const std::string_view>;

constexpr auto kSampleNames = std::to_array<std::string_view>(
    {"x", "data", "features", "images", "samples", "inputs", "arr0"});
constexpr auto kLabelNames =
    std::to_array<std::string_view>({"y", "labels", "label", "targets", "target", "arr1"});

/// What a name has beside one of the usual words: "train" for X_train, trainX or training_images.
std::optional<std::string> part_named(const std::string& name, UsualNames words) {
  std::string plain = fold_case(name);
  std::erase_if(plain, [](char c) { return c == '_' || c == '-'; });
  for (const std::string_view word : words) {
    if (!plain.starts_with(word) && !plain.ends_with(word)) continue;
    plain.erase(plain.starts_with(word) ? 0 : plain.size() - word.size(), word.size());
    if (plain.ends_with("ing")) plain.resize(plain.size() - 3);
    return plain;
  }
  return std::nullopt;
}

/// Empty unless just one array fits.
std::string array_for(const ZipArchive& archive, UsualNames words, std::string_view part) {
  // Of more than two unnamed arrays, the order is anyone's guess.
  if (std::ranges::count(archive.names(), "arr_2") > 0) return "";
  const auto fits = [&](const std::string& name) { return part_named(name, words) == part; };
  if (std::ranges::count_if(archive.names(), fits) != 1) return "";
  return *std::ranges::find_if(archive.names(), fits);
}

/// Null for other files, and for an archive of one, which reads as that one. A pipe is left unread.
std::unique_ptr<ZipArchive> archive_of_several(const std::filesystem::path& path) {
  std::error_code ignored;
  std::string start(8, '\0');
  if (std::filesystem::is_regular_file(path, ignored))
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  if (!is_zip(start)) return nullptr;
  std::string bytes = read_bytes(path);
  refuse_foreign_format(bytes, path.string());
  auto archive = std::make_unique<ZipArchive>(std::move(bytes), path.string());
  return archive->names().size() > 1 ? std::move(archive) : nullptr;
}

/// The path as it is if nothing fits, so that its reader lists what there is to choose from.
std::filesystem::path with_array(const std::filesystem::path& path, UsualNames words,
                                 std::string_view part) {
  const auto archive = archive_of_several(path);
  if (archive == nullptr) return path;
  std::string name = array_for(*archive, words, part);
  if (name.empty()) name = array_for(*archive, words, "");
  return name.empty() ? path.string() : path.string() + ":" + name;
}

}  // namespace

SampleFiles find_arrays(SampleFiles files, std::string_view part) {
  const bool whole = split_member(files.samples).name.empty();
  files.samples = with_array(files.samples, kSampleNames, part);
  const Member samples = split_member(files.samples);
  const auto own_part = part_named(samples.name, kSampleNames);
  files.labels =
      with_array(files.labels, kLabelNames, own_part && !own_part->empty() ? *own_part : part);
  if (samples.name.empty() || !files.labels.empty()) return files;

  const ZipArchive archive(read_bytes(samples.file), samples.file.string());
  const std::string labels = own_part ? array_for(archive, kLabelNames, *own_part) : "";
  if (!labels.empty()) {
    files.labels = samples.file.string() + ":" + labels;
  } else if (whole) {
    throw InputError({samples.file.string()},
                     fmt::format("holds {0}, and none is named as the labels of '{1}'; give -p "
                                 "{2}_labels={3}:NAME, or -p {2}={3}:{1} if they have no array",
                                 archive.listing(), samples.name, part, samples.file.string()));
  }
  return files;
}

bool holds_test_samples(const std::filesystem::path& path) {
  const auto archive = archive_of_several(path);
  return archive != nullptr && !array_for(*archive, kSampleNames, "test").empty();
}

}  // namespace hdcsim
