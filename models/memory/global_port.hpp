// A cluster's way into global memory: it merges the lanes of an access into lines.
#pragma once

#include <optional>

#include "models/kernel/interfaces.hpp"
#include "models/kernel/jitter.hpp"
#include "models/kernel/unit.hpp"
#include "models/memory/line_shape.hpp"

namespace hdcsim {

Declarations global_port_declarations();

class GlobalPort : public Block, public GlobalInterface {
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
  Cycle cycles_at_banks(const Access& access, const LineRequests& requests);

  Pipe port_{add_unit("global")};
  LineShape shape_{context_.architecture};
  Divisor lines_a_cycle_{integer("global.lines_per_cycle")};
  std::optional<Link<SharedInterface>> shared_;
  std::optional<Divisor> banks_;
  Divisor word_{integer("l1.bank_bytes")};
  std::vector<std::uint32_t> in_bank_;
  Jitter jitter_{context_.architecture, this->name()};
  std::vector<std::uint64_t> sorted_;
  std::vector<LineRequest> requests_;
  std::uint64_t& lines_ = counter("global.lines");
  std::uint64_t& bytes_ = counter("global.bytes");
};

}  // namespace hdcsim
