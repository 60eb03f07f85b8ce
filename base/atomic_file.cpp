#include "base/atomic_file.hpp"

#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <functional>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/file_ledger.hpp"

namespace hdcsim {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const fs::path& path, std::string_view cause) {
  throw InputError({path.string()}, fmt::format("cannot write: {}", cause));
}

/// The standard stream that is open on this path, or -1. Replacing a file that the shell
/// redirected into would lose everything else printed there.
int standard_stream(const fs::path& path) {
  struct stat file = {};
  if (stat(path.c_str(), &file) != 0) return -1;
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat stream = {};
    if (fstat(descriptor, &stream) != 0) continue;
    if (stream.st_dev == file.st_dev && stream.st_ino == file.st_ino) return descriptor;
  }
  return -1;
}

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored) || standard_stream(path) >= 0;
}

fs::path folder_of(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

std::string path_to(int descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

/// A file that vanishes even if the process is killed, or -1 where the system has none.
int open_nameless(const fs::path& folder) {
  if (access("/proc/self/fd", X_OK) != 0) return -1;  // it could not be named later
  return open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
}

/// The first free name with which `create` succeeds. Empty, with errno set, if it cannot.
fs::path temporary_beside(const fs::path& target, const std::function<bool(const char*)>& create) {
  for (unsigned attempt = 0;; ++attempt) {
    fs::path name = folder_of(target) / fmt::format(".hdcsim-{}-{}.tmp", getpid(), attempt);
    if (create(name.c_str())) return name;
    if (errno != EEXIST) return {};
  }
}

}  // namespace

fs::path follow_links(const fs::path& path) {
  constexpr int kMaxLinks = 40;
  fs::path target = path;
  for (int i = 0; i < kMaxLinks; ++i) {
    std::error_code not_a_link;
    const fs::path next = fs::read_symlink(target, not_a_link);
    if (not_a_link) return target;
    target = target.parent_path() / next;
  }
  refuse(path, std::strerror(ELOOP));
}

void check_destination(const fs::path& path) {
  if (path.empty()) throw InputError("the name of an output file is empty");
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) refuse(path, "it is a folder");
  FileLedger::refuse_input(path, "an output");
  if (is_stream(path)) return;
  const fs::path target = follow_links(path);
  const fs::path folder = folder_of(target);
  if (!fs::is_directory(folder, ignored)) {
    refuse(path, fmt::format("there is no folder '{}'", folder.string()));
  }
  if (access(folder.c_str(), W_OK | X_OK) != 0) refuse(path, std::strerror(errno));
  if (access(target.c_str(), W_OK) != 0 && errno != ENOENT) refuse(path, std::strerror(errno));
}

AtomicFile::AtomicFile(fs::path path) : path_(std::move(path)) {
  check_destination(path_);
  if (const int descriptor = standard_stream(path_); descriptor >= 0) {
    std::fflush(nullptr);
    stream_ = fdopen(dup(descriptor), "wb");
  } else if (is_stream(path_)) {
    stream_ = std::fopen(path_.c_str(), "wbe");
  } else {
    open_temporary();
  }
  if (stream_ == nullptr) fail(errno);
}

AtomicFile::~AtomicFile() { discard(); }

void AtomicFile::open_temporary() {
  target_ = follow_links(path_);
  int descriptor = open_nameless(folder_of(target_));
  if (descriptor < 0) {
    temporary_ = temporary_beside(target_, [&](const char* name) {
      descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
      return descriptor >= 0;
    });
  }
  if (descriptor < 0) fail(errno);
  stream_ = fdopen(descriptor, "wb");
  if (stream_ == nullptr) {
    close(descriptor);
    fail(ENOMEM);
  }
  // Writing past this limit would end the process with a signal, and no message.
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0) room_ = limit.rlim_cur;
  // Some file systems have no permissions to keep, so a failure here is no reason to stop.
  struct stat older = {};
  if (stat(target_.c_str(), &older) == 0) fchmod(fileno(stream_), older.st_mode & 0777);
}

void AtomicFile::write(std::string_view bytes) {
  if (stream_ == nullptr) fail(EBADF);
  if (bytes.size() > room_) fail(EFBIG);
  room_ -= bytes.size();
  if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, stream_) != 1) fail(errno);
}

void AtomicFile::commit() {
  if (stream_ == nullptr) fail(EBADF);
  if (!target_.empty() && temporary_.empty()) {
    // A link cannot replace a file, so the nameless one takes a temporary name first.
    temporary_ = temporary_beside(target_, [&](const char* name) {
      return linkat(AT_FDCWD, path_to(fileno(stream_)).c_str(), AT_FDCWD, name,
                    AT_SYMLINK_FOLLOW) == 0;
    });
    if (temporary_.empty()) fail(errno);
  }
  if (std::fclose(std::exchange(stream_, nullptr)) != 0) fail(errno);
  if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail(errno);
  temporary_.clear();
}

void AtomicFile::discard() {
  if (stream_ != nullptr) std::fclose(std::exchange(stream_, nullptr));
  if (!temporary_.empty()) unlink(temporary_.c_str());
  temporary_.clear();
}

void AtomicFile::fail(int error) {
  discard();
  refuse(path_, error == ENOSPC ? "the disk is full" : std::strerror(error));
}

}  // namespace hdcsim
