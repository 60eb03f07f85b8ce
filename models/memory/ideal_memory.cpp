#include "models/memory/ideal_memory.hpp"

namespace hdcsim {

Declarations ideal_memory_declarations() {
  // clang-format off
  return {.title = "Ideal memory", .place = 660, .parameters = {
    cycles_parameter("global.ideal_latency", 40, "Of every line, if `global.model` is `ideal`."),
  }};
  // clang-format on
}

IdealMemory::IdealMemory(const sc_core::sc_module_name& name, const Context& context)
    : sc_module(name), latency_(context.architecture.integer("global.ideal_latency")) {}

}  // namespace hdcsim
