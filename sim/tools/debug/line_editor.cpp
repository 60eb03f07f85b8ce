// Reading from a terminal with libedit, which gives the keys of a shell and a history.
#include <cerrno>
#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include <editline/readline.h>

#include "sim/tools/debug/debugger.hpp"

namespace hdcsim::debug {

std::optional<std::string> edited_line(const char* prompt) {
  // In the C locale libedit drops all but ASCII, which the name of a file need not be.
  std::setlocale(LC_CTYPE, "C.UTF-8");
  rl_readline_name = "hdcsim";
  rl_inhibit_completion = 1;
  while (true) {
    errno = 0;
    const std::unique_ptr<char, void (*)(void*)> line(readline(prompt), std::free);
    if (line != nullptr) {
      if (*line != '\0') add_history(line.get());
      return line.get();
    }
    const bool abandoned = errno == EINTR;
    std::putchar('\n');
    if (!abandoned) return std::nullopt;
  }
}

}  // namespace hdcsim::debug
