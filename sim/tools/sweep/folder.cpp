#include "sim/tools/sweep/folder.hpp"

#include <cerrno>
#include <fcntl.h>
#include <unistd.h>

#include <fmt/core.h>

#include "base/document.hpp"
#include "base/file.hpp"

namespace hdcsim::sweep {

namespace fs = std::filesystem;

Folder::Folder(fs::path path) : path_(std::move(path)) {
  if (path_.empty()) throw InputError("say where the results go, with --out DIR");
  const auto create = [](const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) throw InputError({folder.string()}, "cannot create this folder: " + error.message());
  };
  create(path_);
  const fs::path marker = path_ / "sweep.toml";
  if (fs::exists(marker)) {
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

Folder::~Folder() {
  if (lock_ >= 0) close(lock_);
}

void Folder::lock() {
  lock_ = open((path_ / "points/lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  // Some cluster file systems have no locks, which is no reason to stop.
  if (lock_ >= 0 && lockf(lock_, F_TLOCK, 0) != 0 && (errno == EACCES || errno == EAGAIN))
    throw InputError({path_.string()}, "another sweep is running in this folder");
}

fs::path Folder::file_of(const std::string& point) const {
  return path_ / "points" / (point + ".json");
}

bool Folder::has(const std::string& point) const { return fs::exists(file_of(point)); }

std::optional<Outcome> Folder::read(const std::string& point) const {
  return has(point) ? Outcome::from_json(read_bytes(file_of(point))) : std::nullopt;
}

void Folder::write(const std::string& point, const Outcome& outcome) const {
  write_file(file_of(point), outcome.to_json());
}

void Folder::remove(const std::string& point) const { fs::remove(file_of(point)); }

}  // namespace hdcsim::sweep
