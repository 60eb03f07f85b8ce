#include "sim/run/dram_trace.hpp"

#include <algorithm>

#include "models/memory/dram_device.hpp"

namespace hdcsim {
namespace {

/// Requests are told a little out of the order of their cycles. So many are held back and sorted.
constexpr std::size_t kHeldRequests = 1 << 18;

}  // namespace

double cycles_a_dram_clock(const Architecture& architecture) {
  return architecture.real("clock_ghz") *
         static_cast<double>(DramDevice::of(architecture).clock_ps) / 1000;
}

DramTraceWriter::DramTraceWriter(const std::filesystem::path& path, Dialect dialect,
                                 const Architecture& architecture)
    : file_(path), dialect_(dialect), cycles_a_clock_(cycles_a_dram_clock(architecture)) {
  if (architecture.choice("global.model") != "dram")
    throw InputError({path.string()}, "the machine has no DRAM to trace; set global.model=dram");
}

void DramTraceWriter::dram_requested(const DramEvent& event) {
  waiting_.emplace_hint(waiting_.end(), event.cycle,
                        MemoryRequest{.address = event.address, .write = event.write});
  if (waiting_.size() > kHeldRequests) write_earliest();
}

void DramTraceWriter::write_earliest() {
  auto earliest = waiting_.extract(waiting_.begin());
  latest_ = std::max(latest_, earliest.key());
  earliest.mapped().clock =
      static_cast<std::uint64_t>(static_cast<double>(latest_) / cycles_a_clock_);
  file_.write(request_line(earliest.mapped(), dialect_));
}

void DramTraceWriter::finish() {
  while (!waiting_.empty()) write_earliest();
  file_.commit();
}

}  // namespace hdcsim
