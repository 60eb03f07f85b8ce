#include "models/memory/ideal_memory.hpp"

#include "models/kernel/declarations.hpp"

namespace hdcsim {

Declarations ideal_memory_declarations() {
  return {"Ideal memory",
          {cycles_parameter("global.ideal_latency", 40,
                            "Of every line, if `global.model` is `ideal`.")},
          {}};
}

IdealMemory::IdealMemory(const sc_core::sc_module_name& name, const Context& context)
    : sc_module(name), latency_(context.architecture.integer("global.ideal_latency")) {}

}  // namespace hdcsim
