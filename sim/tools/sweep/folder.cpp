#include "sim/tools/sweep/folder.hpp"

#include <fmt/core.h>

#include "base/document.hpp"
#include "base/file.hpp"

namespace hdcsim::sweep {
namespace {

namespace fs = std::filesystem;

/// Nothing, if the file is absent or damaged.
std::optional<Outcome> outcome_in(const fs::path& file) {
  return fs::exists(file) ? Outcome::from_json(read_back(file)) : std::nullopt;
}

}  // namespace

Folder::Folder(fs::path path) : path_(std::move(path)) {
  const auto create = [](const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) throw InputError({folder.string()}, "cannot create this folder: " + error.message());
  };
  create(path_);
  const fs::path marker = path_ / "sweep.toml";
  is_new_ = !fs::exists(marker);
  if (!is_new_) {
    read_document(marker, kFolderFormat).root.allow_only({"format"});
  } else {
    for (const fs::path& ours : {results(), report(), slurm(), path_ / "points"}) {
      if (fs::exists(ours))
        throw InputError({ours.string()}, "no sweep wrote this; choose another folder for --out");
    }
    write_file(marker, fmt::format("# `hdcsim sweep` keeps its points here.\nformat = {}\n",
                                   kFolderFormat));
  }
  create(path_ / "points");
}

void Folder::lock() {
  if (lock_.emplace(path_ / "points/lock", FileLock::Patience::give_up).refused())
    throw InputError({path_.string()}, "another sweep is running in this folder");
}

fs::path Folder::file_of(const std::string& point) const {
  return path_ / "points" / (point + ".json");
}

bool Folder::has(const std::string& point) const { return fs::exists(file_of(point)); }

fs::path Folder::earlier_file_of(const std::string& point, const std::string& fingerprint) const {
  return path_ / "earlier" / fmt::format("{}-{}.json", point, content_hash(fingerprint));
}

std::optional<Outcome> Folder::read(const std::string& point,
                                    const std::string& fingerprint) const {
  std::optional<Outcome> last = outcome_in(file_of(point));
  if (last && last->fingerprint == fingerprint) return last;
  if (auto earlier = outcome_in(earlier_file_of(point, fingerprint))) return earlier;
  return last && last->status == Outcome::Status::crashed ? last : std::nullopt;
}

void Folder::write(const std::string& point, const Outcome& outcome) const {
  set_aside(point);
  write_file(file_of(point), outcome.to_json());
}

void Folder::set_aside(const std::string& point) const {
  const std::optional<Outcome> last = outcome_in(file_of(point));
  if (last && last->status != Outcome::Status::crashed) {
    const fs::path earlier = earlier_file_of(point, last->fingerprint);
    fs::create_directories(earlier.parent_path());
    fs::rename(file_of(point), earlier);
  } else {
    fs::remove(file_of(point));
  }
}

}  // namespace hdcsim::sweep
