#include "sim/embedding/platform_memory.hpp"

#include <bit>
#include <cmath>
#include <utility>

#include <fmt/core.h>

namespace hdcsim {

PlatformClock::PlatformClock(double gigahertz)
    : origin_(sc_core::sc_time_stamp()),
      ticks_a_cycle_(1e-9 / gigahertz / sc_core::sc_get_time_resolution().to_seconds()) {}

sc_core::sc_time PlatformClock::time_of(Cycle cycle) const {
  return origin_ +
         sc_core::sc_time::from_value(std::llround(static_cast<double>(cycle) * ticks_a_cycle_));
}

Cycle PlatformClock::cycle_at(const sc_core::sc_time& time, Cycle from) const {
  if (time <= time_of(from)) return from;
  // Rounds up, but not for the error in the length of a cycle.
  const double cycles = (time - time_of(from)).to_double() / ticks_a_cycle_;
  return from + static_cast<Cycle>(std::ceil(cycles - 1e-6));
}

sc_core::sc_time PlatformClock::time_until(Cycle cycle) const {
  return std::max(time_of(cycle), sc_core::sc_time_stamp()) - sc_core::sc_time_stamp();
}

void PlatformClock::wait_until(Cycle cycle) const {
  if (time_until(cycle) != sc_core::SC_ZERO_TIME) sc_core::wait(time_until(cycle));
}

BusError::BusError(const std::string& buffer, const tlm::tlm_generic_payload& refused,
                   std::uint64_t where)
    : std::runtime_error(fmt::format("a {} of {} bytes at {:#x}, in buffer '{}', got {}",
                                     refused.is_write() ? "write" : "read",
                                     refused.get_data_length(), where, buffer,
                                     refused.get_response_string())),
      address(where) {}

PlatformMemory::PlatformMemory(tlm::tlm_fw_transport_if<>& target, const PlatformClock& clock,
                               const Architecture& architecture, const std::vector<Buffer>& buffers,
                               std::vector<std::uint64_t> bases)
    : target_(target),
      clock_(clock),
      shape_(architecture),
      buffers_(buffers),
      bases_(std::move(bases)),
      machine_bases_(physical_addresses(buffers)),
      discarded_(shape_.line.value()) {}

std::vector<PlatformMemory::Burst> PlatformMemory::bursts_of(std::uint64_t line,
                                                             std::uint32_t sectors) const {
  std::vector<Burst> bursts;
  const std::uint64_t line_start = line * shape_.line.value();
  const auto address_of = [&](std::uint64_t sector) {
    return line_start + std::min(sector * shape_.sector.value(), shape_.line.value());
  };
  for (std::uint64_t left = sectors; left != 0;) {
    const int first = std::countr_zero(left);
    const int after = first + std::countr_one(left >> first);
    left = left >> after << after;
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      const std::uint64_t base = machine_bases_[i];
      const std::uint64_t from = std::max(address_of(first), base);
      const std::uint64_t to = std::min(address_of(after), base + buffers_[i].bytes.size());
      if (from < to) bursts.push_back({i, from - base, to - from});
    }
  }
  return bursts;
}

std::byte* PlatformMemory::copy_of(const Burst& burst) const {
  return buffers_[burst.buffer].bytes.data() + burst.offset;
}

void PlatformMemory::describe(tlm::tlm_generic_payload& payload, tlm::tlm_command command,
                              const Burst& burst, std::byte* data) const {
  payload.set_command(command);
  payload.set_address(bases_[burst.buffer] + burst.offset);
  payload.set_data_ptr(reinterpret_cast<unsigned char*>(data));
  payload.set_data_length(static_cast<unsigned>(burst.bytes));
  payload.set_streaming_width(static_cast<unsigned>(burst.bytes));
}

Cycle PlatformMemory::send(tlm::tlm_command command, const Burst& burst, std::byte* data,
                           Cycle start) {
  tlm::tlm_generic_payload payload;
  describe(payload, command, burst, data);
  const std::uint64_t address = payload.get_address();  // an interconnect may change it
  sc_core::sc_time delay = clock_.time_until(start);
  target_.b_transport(payload, delay);
  if (payload.is_response_error()) throw BusError(buffers_[burst.buffer].name, payload, address);
  return std::max(start + 1, clock_.cycle_at(sc_core::sc_time_stamp() + delay, start));
}

Cycle PlatformMemory::load() {
  Cycle next = 0;
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    const std::uint64_t size = buffers_[i].bytes.size();
    for (std::uint64_t offset = 0; offset < size; offset += shape_.line.value()) {
      const Burst burst{i, offset, std::min(shape_.line.value(), size - offset)};
      tlm::tlm_generic_payload peek;
      describe(peek, tlm::TLM_READ_COMMAND, burst, copy_of(burst));
      if (target_.transport_dbg(peek) == burst.bytes) continue;
      clock_.wait_until(next);
      machine_start_ =
          std::max(machine_start_, send(tlm::TLM_READ_COMMAND, burst, copy_of(burst), next++));
    }
  }
  return machine_start_;
}

std::optional<Cycle> PlatformMemory::transfer(const LineRequest& request, Cycle start) {
  const std::vector<Burst> bursts = bursts_of(request.line, request.sectors);
  if (bursts.empty()) return std::nullopt;
  const KernelSwitch in_platform(platform_);
  // No later request starts before this, so the platform may go on to it.
  clock_.wait_until(machine_start_ + request.issued);
  Cycle done = 0;
  for (const Burst& burst : bursts) {
    Cycle cycle = machine_start_ + start;
    // The copy may be newer than memory, so a read must not replace it.
    if (request.kind != AccessKind::store)
      cycle = send(tlm::TLM_READ_COMMAND, burst, discarded_.data(), cycle);
    if (request.kind != AccessKind::load)
      cycle = send(tlm::TLM_WRITE_COMMAND, burst, copy_of(burst), cycle);
    done = std::max(done, cycle);
  }
  const auto found = unwritten_.find(request.line);
  if (request.kind != AccessKind::load && found != unwritten_.end()) {
    found->second &= ~request.sectors;
    if (found->second == 0) unwritten_.erase(found);
  }
  return done - machine_start_;
}

void PlatformMemory::written_in_cache(const LineRequest& request) {
  unwritten_[request.line] |= request.sectors;
}

Cycle PlatformMemory::write_back(Cycle end) {
  Cycle next = end;
  Cycle done = end;
  for (const auto& [line, sectors] : std::exchange(unwritten_, {})) {
    const LineRequest request{line, AccessKind::store, shape_.bytes_in(sectors), sectors, next};
    if (const std::optional<Cycle> written = transfer(request, next)) {
      done = std::max(done, *written);
      ++next;
    }
  }
  return done - end;
}

}  // namespace hdcsim
