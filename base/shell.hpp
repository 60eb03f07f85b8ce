#pragma once

#include <string>
#include <vector>

namespace hdcsim {

/// The words as a line for a shell, whatever they hold, with quotes only where they are needed.
std::string shell_line(const std::vector<std::string>& words);

}  // namespace hdcsim
