#include "base/processes.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <list>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"

namespace hdcsim {
namespace {

/// Not 1 or 2, with which a user's reference library might exit.
constexpr int kInputErrorStatus = 113;

[[noreturn]] void refuse_start() {
  throw InputError(fmt::format("cannot start another process: {}", std::strerror(errno)));
}

/// Ends a child without the destructors and buffered output that belong to its parent.
[[noreturn]] void answer_and_exit(int pipe, std::string_view text, int status) {
  while (!text.empty()) {
    const ssize_t written = write(pipe, text.data(), text.size());
    if (written < 0 && errno != EINTR) _exit(1);
    if (written > 0) text.remove_prefix(written);
  }
  _exit(status);
}

class Child {
 public:
  /// `body` runs in the child with the pipe to the parent, and returns the answer.
  explicit Child(const std::function<std::string(int)>& body) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) refuse_start();
    const pid_t parent = getpid();
    id_ = fork();
    if (id_ == 0) run(body, ends[1], parent);
    close(ends[1]);
    pipe_ = ends[0];
    if (id_ < 0) {
      close(pipe_);
      refuse_start();
    }
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    close(pipe_);
    if (id_ == 0) return;
    kill(id_, SIGKILL);
    reap();
  }

  [[nodiscard]] int pipe() const { return pipe_; }

  /// Waits for more of the answer; false at its end.
  bool receive() {
    std::array<char, 4096> bytes{};
    const ssize_t count = read(pipe_, bytes.data(), bytes.size());
    if (count > 0) text_.append(bytes.data(), count);
    return count > 0 || (count < 0 && errno == EINTR);
  }

  Answer finish() {
    const int status = reap();
    if (WIFSIGNALED(status)) {
      return {false,
              fmt::format("the process ended on signal {}{}", WTERMSIG(status),
                          WTERMSIG(status) == SIGKILL ? ", perhaps for lack of memory" : "")};
    }
    return {WEXITSTATUS(status) == 0, text_, WEXITSTATUS(status)};
  }

 private:
  [[noreturn]] static void run(const std::function<std::string(int)>& body, int pipe,
                               pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(1);
    try {
      answer_and_exit(pipe, body(pipe), 0);
    } catch (const InputError& error) {
      answer_and_exit(pipe, error.what(), kInputErrorStatus);
    } catch (const std::bad_alloc&) {
      answer_and_exit(pipe, "this needs more memory than the host has", 1);
    } catch (const std::exception& error) {
      answer_and_exit(pipe, error.what(), 1);
    } catch (...) {
      _exit(1);
    }
  }

  int reap() {
    int status = 0;
    const pid_t id = std::exchange(id_, 0);
    while (waitpid(id, &status, 0) < 0 && errno == EINTR) continue;
    return status;
  }

  pid_t id_ = 0;
  int pipe_ = -1;
  std::string text_;
};

std::string shell_word(const std::string& word) {
  const auto plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("_-+=./:,").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return word;
  std::string quoted = "'";
  for (const char c : word) {
    quoted += c;
    if (c == '\'') quoted += "\\''";
    // sbatch refuses a script with a DOS line end, which empty quotes break up.
    if (c == '\r') quoted += "''";
  }
  return quoted + "'";
}

}  // namespace

void run_in_workers(const std::vector<std::size_t>& tasks, std::size_t jobs,
                    const std::function<std::string(std::size_t)>& work,
                    const std::function<void(std::size_t, const Answer&)>& done) {
  std::list<std::pair<std::size_t, Child>> workers;
  for (auto next = tasks.begin(); next != tasks.end() || !workers.empty();) {
    for (; next != tasks.end() && workers.size() < jobs; ++next)
      workers.emplace_back(*next, [&](int /*pipe*/) { return work(*next); });
    std::vector<pollfd> pipes;
    pipes.reserve(workers.size());
    for (const auto& [task, child] : workers) pipes.push_back({child.pipe(), POLLIN, 0});
    if (poll(pipes.data(), pipes.size(), -1) < 0) continue;
    auto worker = workers.begin();
    for (const pollfd& pipe : pipes) {
      const auto current = worker++;
      if (pipe.revents == 0 || current->second.receive()) continue;
      const Answer answer = current->second.finish();
      if (answer.status == kInputErrorStatus) throw InputError(answer.text);
      done(current->first, answer);
      workers.erase(current);
    }
  }
}

Answer run_program(const std::vector<std::string>& arguments, std::string_view withheld) {
  Child child([&](int pipe) -> std::string {
    std::vector<char*> words;
    words.reserve(arguments.size() + 1);
    for (const std::string& argument : arguments)
      words.push_back(const_cast<char*>(argument.c_str()));
    words.push_back(nullptr);
    std::vector<char*> variables;
    for (char** variable = environ; *variable != nullptr; ++variable) {
      if (withheld.empty() || !std::string_view(*variable).starts_with(withheld))
        variables.push_back(*variable);
    }
    variables.push_back(nullptr);
    dup2(pipe, STDOUT_FILENO);
    dup2(pipe, STDERR_FILENO);
    execvpe(words[0], words.data(), variables.data());
    throw InputError(fmt::format("cannot run {}: {}", words[0], std::strerror(errno)));
  });
  while (child.receive()) continue;
  return child.finish();
}

std::string shell_line(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + shell_word(word);
  return line;
}

std::size_t usable_processors() {
  cpu_set_t set;
  return sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : 1;
}

}  // namespace hdcsim
