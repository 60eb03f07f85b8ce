// The two ways in which a run can fail through no fault of the simulator.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace hdcsim {

/// A place in a user's file. A line or column of 0 is unknown; both count from 1.
struct Location {
  std::string file;
  std::size_t line = 0;
  std::size_t column = 0;
};

/// "file:line:column", without the unknown parts.
std::string to_string(const Location& location);

/// A bad file, option or parameter. The command line exits with status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  InputError(const Location& location, std::string_view cause);
};

/// The simulated program faulted, deadlocked or ran too long. The exit status is 3.
class ProgramFault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// "; did you mean 'x'?" for the known name nearest to a misspelt one, or nothing if none is near.
std::string suggestion(std::string_view wrong, const std::vector<std::string>& known);

}  // namespace hdcsim
