#pragma once

#include <algorithm>

#include "sim/cli/command.hpp"
#include "sim/run/run.hpp"

namespace hdcsim {

/// What `--mode` names; `timed` without it.
inline Mode mode_of(const Invocation& call) {
  Parameter mode = choice_parameter("--mode", {kModeNames.begin(), kModeNames.end()}, "");
  mode.set_from_text(call.text("mode", "timed"), {});
  return static_cast<Mode>(std::ranges::find(kModeNames, mode.text()) - kModeNames.begin());
}

}  // namespace hdcsim
