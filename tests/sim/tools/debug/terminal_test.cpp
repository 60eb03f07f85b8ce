// hdcsim debug, as a person uses it.
#include <array>
#include <csignal>
#include <poll.h>
#include <pty.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>
#include <utility>

#include "base/file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"

namespace hdcsim::test {
namespace {

/// The debugger on a pseudo-terminal of its own.
class Terminal {
 public:
  explicit Terminal(const std::string& workload) {
    const std::string program = built_program();
    id_ = forkpty(&device_, nullptr, nullptr, nullptr);
    if (id_ == 0) {
      execlp("env", "env", "TERM=dumb", "LC_ALL=C", "EDITRC=/dev/null", program.c_str(), "debug",
             workload.c_str(), nullptr);
      _exit(127);
    }
    REQUIRE(id_ > 0);
  }
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() {
    if (id_ > 0 && kill(id_, SIGKILL) == 0) waitpid(id_, nullptr, 0);
    close(device_);
  }

  /// At the next prompt, types the keys, and requires that the phrase then appears.
  void type(std::string_view keys, std::string_view phrase) {
    REQUIRE(shows("(hdcsim) ", kPatience));
    await_reading();
    press(keys);
    REQUIRE(shows(phrase, kPatience));
  }

  /// libedit prints before it reads, and misses a Ctrl-C or Ctrl-D that comes in between.
  void await_reading() const {
    const std::string status = "/proc/" + std::to_string(id_) + "/status";
    for (int waited = 0; waited < kPatience; ++waited) {
      termios mode{};
      const bool takes_keys = tcgetattr(device_, &mode) == 0 && (mode.c_lflag & ICANON) == 0;
      if (takes_keys && read_bytes(status).find("(sleeping)") != std::string::npos) return;
      usleep(1000);
    }
    FAIL("the debugger does not read keys");
  }

  /// Presses Ctrl-C until the phrase appears, since one that comes too early stops nothing.
  void interrupt(std::string_view phrase) {
    constexpr int kPause = 500;
    for (int waited = 0; waited < kPatience; waited += kPause) {
      press("\x03");
      if (shows(phrase, kPause)) return;
    }
    FAIL("Ctrl-C never brought '" << phrase << "' after: " << screen_);
  }

  int exit_status() {
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    return status;
  }

 private:
  static constexpr int kPatience = 60'000;  // milliseconds

  void press(std::string_view keys) const {
    REQUIRE(write(device_, keys.data(), keys.size()) == std::ssize(keys));
  }

  /// Reads up to the phrase, which is left for the next search to start from.
  bool shows(std::string_view phrase, int milliseconds) {
    while (screen_.find(phrase) == std::string::npos) {
      pollfd ready{device_, POLLIN, 0};
      if (poll(&ready, 1, milliseconds) != 1) return false;
      std::array<char, 4096> piece{};
      const ssize_t count = read(device_, piece.data(), piece.size());
      INFO("awaiting '" << phrase << "' after: " << screen_);
      REQUIRE(count > 0);
      screen_.append(piece.data(), count);
    }
    screen_.erase(0, screen_.find(phrase));
    return true;
  }

  pid_t id_ = 0;
  int device_ = -1;
  std::string screen_;
};

std::string endless_workload(const TempDir& folder) {
  folder.write("k.s", "again:\nadd r1, r1, 1\nbne r1, 0, again\n");
  return folder.write("w.toml", "program = 'k.s'\nmax_cycles = 0\nlaunches = [{ name = 'main' }]");
}

TEST_CASE("at a terminal the debugger edits and recalls lines, and Ctrl-D leaves it") {
  const TempDir folder;
  Terminal terminal(endless_workload(folder));
  terminal.type("rint 1000 + 234\x01p\r", "1234");   // Ctrl-A goes to the start
  terminal.type("\x1B[A\x1B[D\x1B[D\b5\r", "1534");  // up, left twice and backspace
  terminal.type("gr\u00FCn\r", "command 'gr\u00FCn'");
  terminal.type("\x04", "Left before the end");
  CHECK(terminal.exit_status() == 0);
}

TEST_CASE("at a terminal Ctrl-C abandons a line, and stops a running program") {
  const TempDir folder;
  Terminal terminal(endless_workload(folder));
  terminal.type("quit", "quit");
  terminal.await_reading();
  terminal.interrupt("(hdcsim) ");
  terminal.type("print 1000 + 234\r", "1234");
  terminal.type("continue\r", "\n");
  terminal.interrupt("Thread 0");
}

}  // namespace
}  // namespace hdcsim::test
