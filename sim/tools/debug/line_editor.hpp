// Reading from a terminal with libedit, which gives the keys of a shell and a history.
#pragma once

#include <optional>
#include <string>

namespace hdcsim::debug {

/// The next line typed, or nothing at the end of input. Ctrl-C abandons a line and asks again.
std::optional<std::string> edited_line(const char* prompt);

}  // namespace hdcsim::debug
