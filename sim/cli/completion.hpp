// `hdcsim --complete WORD...`, which the scripts in completion/ call.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sim/cli/command.hpp"

namespace hdcsim {

using CommandList = std::map<std::string_view, Command (*)()>;

/// What the last of `words` could become, one a line. A line `<files>` asks the shell to add the
/// names of files. It all follows from the commands' own operands and options.
std::string completions(const CommandList& commands, const std::vector<std::string>& words);

}  // namespace hdcsim
