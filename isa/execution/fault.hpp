#pragma once

#include <fmt/core.h>

#include "base/error.hpp"

namespace hdcsim {

/// What an instruction throws. Its thread catches it, and adds who and where. The arguments are
/// copied, so that the caller need not keep them in memory.
template <class... Arguments>
[[noreturn, gnu::cold, gnu::noinline]] void fault(fmt::format_string<Arguments...> cause,
                                                  Arguments... arguments) {
  throw ProgramFault(fmt::format(cause, std::move(arguments)...));
}

}  // namespace hdcsim
