// Options that several commands have.
#pragma once

#include "sim/cli/command.hpp"

namespace hdcsim {

inline Option arch_option() {
  return {"arch", "A", "a shipped architecture or a file (default: default)"};
}
inline Option set_option() { return {"set", "KEY=VALUE", "set an architecture parameter", true}; }
inline Option param_option() { return {"param,p", "NAME=VALUE", "set a workload parameter", true}; }
inline Option json_option() {
  return {"json", "FILE", "write the result as JSON; with -, to stdout and nothing else there"};
}
inline Option technology_option() {
  return {"technology", "NAME", "for energy and area: 45nm (the default), 7nm or a file"};
}
inline Option output_option() { return {"output,o", "FILE", "write to this file"}; }

}  // namespace hdcsim
