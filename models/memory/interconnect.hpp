// A cluster's two links to what all clusters share: up for requests, and down for replies.
#pragma once

#include "models/kernel/block.hpp"
#include "models/kernel/interfaces.hpp"
#include "models/memory/busy_times.hpp"
#include "models/memory/calendar.hpp"
#include "models/memory/line_shape.hpp"

namespace hdcsim {

Declarations interconnect_declarations();

class Interconnect : public Block, public MemoryLevel {
 public:
  sc_core::sc_port<MemoryLevel> next{"next"};

  using Block::Block;

  /// Whether it limits or delays anything.
  static bool matters(const Architecture& architecture);

  Cycle transfer(const LineRequest& request, Cycle start) override;

 private:
  class Direction {
   public:
    Direction(const Context& context, const std::string& key);
    /// Returns the cycle in which the last of the message leaves.
    Cycle send(Cycle now, Cycle start, std::uint64_t bytes);

    const Cycle latency;

   private:
    std::uint64_t width_;
    std::uint64_t shortest_;  ///< message, in fractions of a cycle
    BusyTimes link_;          ///< in those fractions. Hundreds of Calendars would take gigabytes
    std::uint64_t work_ = 0;
    std::uint64_t& busy_cycles_;
  };

  [[nodiscard]] std::uint64_t bytes_up(const LineRequest& request) const;

  LineShape shape_{context_.architecture};
  Direction up_{context_, "interconnect.up"};
  Direction down_{context_, "interconnect.down"};
  std::uint64_t mask_bytes_ = integer("interconnect.mask_bytes");
  /// From a cluster's port to here.
  Cycle lead_ = integer("l1.bytes") > 0 ? integer("l1.latency") : 0;
  Queue waiting_{integer("interconnect.queue")};
};

}  // namespace hdcsim
