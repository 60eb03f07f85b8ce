// The platform's memory and time, as one run of the accelerator sees them.
//
// The machine runs in a kernel of its own, called from a thread of the platform's. Each of its
// requests switches back to that thread, which may wait there while the machine stands still.
// The program computes on a copy of the buffers, which is read at the start and written back by
// the machine's own stores.
#pragma once

#include <map>

#include <tlm>

#include "isa/execution/address_space.hpp"
#include "models/kernel/simulation.hpp"
#include "models/memory/external_memory.hpp"
#include "models/memory/line_shape.hpp"

namespace hdcsim {

/// Counts cycles from the platform's present time, at whatever resolution that has.
class PlatformClock {
 public:
  explicit PlatformClock(double gigahertz);

  [[nodiscard]] sc_core::sc_time time_of(Cycle cycle) const;
  /// The first cycle from `from` that does not begin before `time`.
  [[nodiscard]] Cycle cycle_at(const sc_core::sc_time& time, Cycle from = 0) const;
  /// Zero if the cycle has begun already.
  [[nodiscard]] sc_core::sc_time time_until(Cycle cycle) const;
  void wait_until(Cycle cycle) const;

 private:
  sc_core::sc_time origin_;
  double ticks_a_cycle_;
};

/// The platform's memory answered with an error.
class BusError : public std::runtime_error {
 public:
  BusError(const std::string& buffer, const tlm::tlm_generic_payload& refused, std::uint64_t where);
  std::uint64_t address;
};

class PlatformMemory : public ExternalMemory {
 public:
  /// `bases` are the addresses of the buffers in the platform.
  PlatformMemory(tlm::tlm_fw_transport_if<>& target, const PlatformClock& clock,
                 const Architecture& architecture, const std::vector<Buffer>& buffers,
                 std::vector<std::uint64_t> bases);

  /// Copies the buffers in, and returns the cycles that this took. The machine counts from there.
  Cycle load();
  /// Writes what is still only in the cache, from the machine's last cycle. Returns the cycles
  /// taken.
  Cycle write_back(Cycle end);

  std::optional<Cycle> transfer(const LineRequest& request, Cycle start) override;
  void written_in_cache(const LineRequest& request) override;

 private:
  /// Bytes of one buffer that go in one transaction.
  struct Burst {
    std::size_t buffer;
    std::uint64_t offset;
    std::uint64_t bytes;
  };

  [[nodiscard]] std::vector<Burst> bursts_of(std::uint64_t line, std::uint32_t sectors) const;
  [[nodiscard]] std::byte* copy_of(const Burst& burst) const;
  void describe(tlm::tlm_generic_payload& payload, tlm::tlm_command command, const Burst& burst,
                std::byte* data) const;
  /// Returns the cycle in which it is complete. Throws BusError.
  Cycle send(tlm::tlm_command command, const Burst& burst, std::byte* data, Cycle start);

  tlm::tlm_fw_transport_if<>& target_;
  const PlatformClock& clock_;
  KernelSwitch::State platform_ = KernelSwitch::current();
  LineShape shape_;
  const std::vector<Buffer>& buffers_;
  std::vector<std::uint64_t> bases_;
  std::vector<std::uint64_t> machine_bases_;
  std::map<std::uint64_t, std::uint32_t> unwritten_;  ///< sectors, by line
  std::vector<std::byte> discarded_;
  Cycle machine_start_ = 0;
};

}  // namespace hdcsim
