// The list of all blocks. The build finds the units; the others have fixed places in the wiring.
#include <algorithm>

#include "models/kernel/declarations.hpp"
#include "models/kernel/jitter.hpp"
#include "models/machine/core.hpp"
#include "models/machine/machine.hpp"
#include "models/memory/global_memory.hpp"
#include "models/physical/die.hpp"
#include "unit_list.hpp"

namespace hdcsim {

const std::vector<Declarations>& all_declarations() {
  static const std::vector<Declarations> all = [] {
    std::vector<Declarations> blocks = memory_declarations();
    for (const auto declare :
         {machine_declarations, physical_declarations, core_declarations, jitter_declarations})
      blocks.push_back(declare());
    for (const auto& [name, declare] : unit_list()) blocks.emplace_back(declare()).name = name;
    std::ranges::stable_sort(blocks, {}, &Declarations::place);
    return blocks;
  }();
  return all;
}

}  // namespace hdcsim
