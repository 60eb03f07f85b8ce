// Keeps other processes out for as long as it lives, however this one ends.
#pragma once

#include <cerrno>
#include <cstdint>
#include <fcntl.h>
#include <filesystem>
#include <unistd.h>

namespace hdcsim {

class FileLock {
 public:
  enum class Patience : std::uint8_t { wait, give_up };

  /// Some cluster file systems have no locks, which is no reason to stop.
  FileLock(const std::filesystem::path& path, Patience patience)
      : file_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)),
        refused_(lockf(file_, patience == Patience::wait ? F_LOCK : F_TLOCK, 0) != 0 &&
                 file_ >= 0 && (errno == EACCES || errno == EAGAIN)) {}
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock() {
    if (file_ >= 0) close(file_);
  }

  /// Another process has it.
  [[nodiscard]] bool refused() const { return refused_; }

 private:
  int file_;
  bool refused_;
};

}  // namespace hdcsim
