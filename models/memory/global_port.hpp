// A cluster's way into global memory: it merges the lanes of an access into lines.
#pragma once

#include "models/kernel/context.hpp"
#include "models/kernel/declarations.hpp"
#include "models/kernel/interfaces.hpp"
#include "models/kernel/jitter.hpp"
#include "models/memory/line_shape.hpp"

namespace hdcsim {

Declarations global_port_declarations();

class GlobalPort : public sc_core::sc_module, public GlobalInterface {
 public:
  sc_core::sc_port<MemoryLevel> next{"next"};

  GlobalPort(const sc_core::sc_module_name& name, const Context& context);

  Cycle access(const Access& access, AccessKind kind, Cycle start) override;

 private:
  /// How often the listed requests are made.
  struct Repeat {
    std::uint64_t times = 1;
    std::uint64_t lines_apart = 0;
  };

  Repeat coalesce_rows(const Access& access, AccessKind kind);
  void coalesce_lanes(const Access& access, AccessKind kind);
  void add_run(std::uint64_t address, std::uint64_t bytes, AccessKind kind);
  void list_atomics(const Access& access);

  Pipe port_;
  LineShape shape_;
  Divisor lines_a_cycle_;
  Jitter jitter_;
  std::vector<std::uint64_t> sorted_;
  std::vector<LineRequest> requests_;
  std::uint64_t& lines_;
  std::uint64_t& bytes_;
};

}  // namespace hdcsim
