// Each hardware block declares its parameters and counters once, at the top of its source file.
// Parsing, validation, JSON and docs/parameters.md follow from that.
#pragma once

#include <string>
#include <vector>

#include "base/parameter.hpp"

namespace hdcsim {

struct CounterDeclaration {
  std::string key;
  std::string unit;
  std::string description;
};

struct Declarations {
  std::string title;
  std::vector<Parameter> parameters;
  std::vector<CounterDeclaration> counters;
};

inline constexpr double kMostCycles = 1e6;

/// A latency or an interval of at least `least` cycles.
inline Parameter cycles_parameter(std::string key, std::int64_t value, std::string description,
                                  double least = 1) {
  return integer_parameter(std::move(key), value, least, kMostCycles, "cycles",
                           std::move(description));
}

Declarations machine_declarations();
Declarations core_declarations();
Declarations simd_declarations();
Declarations reduction_declarations();
Declarations tile_declarations();
Declarations load_store_declarations();
Declarations shared_declarations();
Declarations barrier_declarations();
Declarations dma_declarations();
Declarations global_port_declarations();
Declarations global_memory_declarations();
Declarations l1_declarations();
Declarations last_level_declarations();
Declarations atomic_unit_declarations();
Declarations dram_declarations();
Declarations ideal_memory_declarations();
Declarations jitter_declarations();

const std::vector<Declarations>& all_declarations();

/// The Markdown page docs/parameters.md.
std::string parameter_reference();

}  // namespace hdcsim
