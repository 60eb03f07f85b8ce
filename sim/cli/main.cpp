#include <iostream>
#include <unistd.h>

#include "sim/cli/command.hpp"

#ifdef HDCSIM_INSTALLED
// The installed program looks for the shipped files only near itself.
extern "C" const char* hdcsim_library_data() { return nullptr; }
#endif

int main(int argc, char** argv) {
  return hdcsim::run_command_line({argv + 1, argv + argc}, std::cout, std::cerr,
                                  isatty(STDERR_FILENO) != 0);
}
