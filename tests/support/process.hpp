// Runs programs, the built hdcsim among them, as processes of their own.
#pragma once

#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

#include "base/file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"

// AddressSanitizer reserves terabytes of addresses, so it cannot run under a cap on them.
#if defined(__SANITIZE_ADDRESS__)
#define HDCSIM_CAN_CAP_MEMORY false
#elif defined(__has_feature)
#define HDCSIM_CAN_CAP_MEMORY !__has_feature(address_sanitizer)
#else
#define HDCSIM_CAN_CAP_MEMORY true
#endif

namespace hdcsim::test {

inline Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The hdcsim program of the build that these tests belong to.
inline std::filesystem::path built_program() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "hdcsim";
}

/// A program that runs beside the test, and is killed at the end of the scope.
class Process {
 public:
  Process(const Arguments& arguments, std::filesystem::path log) : log_(std::move(log)) {
    std::vector<char*> words;
    for (const std::string& argument : arguments)
      words.push_back(const_cast<char*>(argument.c_str()));
    words.push_back(nullptr);
    const int file = open(log_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    id_ = fork();
    if (id_ == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      dup2(file, STDOUT_FILENO);
      dup2(file, STDERR_FILENO);
      execvp(words[0], words.data());
      _exit(127);
    }
    close(file);
    REQUIRE(id_ > 0);
  }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() {
    if (id_ <= 0) return;
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }

  [[nodiscard]] std::string output() const { return read_bytes(log_); }

  /// Waits for its end. `out` has both of its streams.
  Reply finish() {
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, output()};
  }

 private:
  std::filesystem::path log_;
  pid_t id_ = 0;
};

/// Runs the built program under the limits given as options of `prlimit`, and under one on its CPU
/// time that only a hang would reach. `out` has its standard error alone.
inline Reply run_capped(const Arguments& caps, const Arguments& arguments, int cpu_seconds = 120) {
  const TempDir folder;
  return Process(Arguments{"sh", "-c", "exec \"$@\" >/dev/null", "sh", "prlimit",
                           "--cpu=" + std::to_string(cpu_seconds), "--core=0"} +
                     caps + Arguments{built_program()} + arguments,
                 folder.path() / "log")
      .finish();
}

}  // namespace hdcsim::test
