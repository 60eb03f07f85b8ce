#pragma once

#include <stdexcept>

#include <fmt/core.h>

namespace hdcsim {

/// What an instruction throws. Its thread turns it into a ProgramFault that says who and where.
class InstructionFault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The arguments are copied, so that the caller need not keep them in memory.
template <class... Arguments>
[[noreturn, gnu::cold, gnu::noinline]] void fault(fmt::format_string<Arguments...> cause,
                                                  Arguments... arguments) {
  throw InstructionFault(fmt::format(cause, std::move(arguments)...));
}

}  // namespace hdcsim
