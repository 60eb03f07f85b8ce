// Child processes: workers, which keep one task's crash from ending the rest, and other programs.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace hdcsim {

struct Answer {
  bool succeeded = false;
  std::string text;  ///< what the child answered, or why it failed
  int status = -1;   ///< with which it exited, if it did
};

/// Calls `work` on each task in a forked copy of this process, `jobs` at a time, and `done` here as
/// each ends. An InputError in a worker is thrown again here. The workers die with this process.
void run_in_workers(const std::vector<std::size_t>& tasks, std::size_t jobs,
                    const std::function<std::string(std::size_t)>& work,
                    const std::function<void(std::size_t, const Answer&)>& done);

/// Runs a program from the PATH with no shell, and answers with its stdout and stderr. It gets
/// no environment variable whose NAME=VALUE starts with `withheld`, if that is given.
Answer run_program(const std::vector<std::string>& arguments, std::string_view withheld = "");

/// The same words as a line for a shell, whatever they hold, with quotes only where needed.
std::string shell_line(const std::vector<std::string>& words);

/// The processors that this process may use.
std::size_t usable_processors();

}  // namespace hdcsim
