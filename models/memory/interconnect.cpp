#include "models/memory/interconnect.hpp"

#include <cmath>

#include "models/memory/l1_cache.hpp"
#include "models/physical/bill.hpp"

namespace hdcsim {
namespace {

constexpr std::array kDirections{"interconnect.up", "interconnect.down"};

void describe_chip_wires(Bill& bill) {
  constexpr double kRequestBytes = 8;
  const Circuit byte =
      bill.wires(8, bill.chip_mm) + bill.flip_flops(8) + bill.muxes(8, bill.clusters);
  // The two directions share their wires, which are as wide as the cluster's port if not limited.
  const double widest = l1_bytes_a_cycle(bill.architecture);
  for (const std::string key : kDirections) {
    const double width = bill.size(key + ".bytes") > 0 ? bill.size(key + ".bytes") : widest;
    bill.in_each_cluster(width / 2 * byte);
    if (!Interconnect::matters(bill.architecture)) continue;
    const double messages =
        1 / std::max(bill.size(key + ".interval"), 1 / bill.size("global.lines_per_cycle"));
    bill.in_each_cluster(messages * kRequestBytes * byte +
                         bill.within(key + ".latency", bill.gates(200, 4), 0));
  }
  if (Interconnect::matters(bill.architecture)) {
    bill.in_each_cluster(bill.memory(bill.size("interconnect.queue") * kRequestBytes, 64) +
                         bill.size("global.line_bytes") /
                             (8 + bill.size("interconnect.mask_bytes")) * byte);
  }
  if (!has_dram(bill.architecture)) return bill.charge("global.bytes", byte.picojoules);
  bill.charge("llc.bytes", byte.picojoules);
  for (const char* request : {"llc.hits", "llc.misses"})
    bill.charge(request, kRequestBytes * byte.picojoules);
  // The pins lie around the edge.
  for (const char* bytes : {"dram.read_bytes", "dram.written_bytes"})
    bill.charge(bytes, byte.picojoules / 2);
}

}  // namespace

Declarations interconnect_declarations() {
  // clang-format off
  Declarations block{.title = "Interconnect", .place = 625, .parameters = {
    integer_parameter("interconnect.queue", 64, 1, 1 << 16, "requests", "That may wait for a cluster's link up. One more holds the cluster's port."),
    integer_parameter("interconnect.mask_bytes", 0, 0, 4096, "bytes", "That also go up with a store that leaves part of a sector, or an atomic of several lanes."),
  }, .costs = {{"chip_wires", describe_chip_wires}}};
  for (const std::string key : kDirections) {
    const std::string what = key.ends_with("up") ? "requests" : "replies";
    block.parameters.insert(block.parameters.end(), {
      cycles_parameter(key + ".latency", 0, "Of each cluster's link for " + what + ".", 0),
      integer_parameter(key + ".bytes", 0, 0, 1 << 16, "bytes a cycle", "That it carries; 0 for no limit."),
      real_parameter(key + ".interval", 0, 0, 1000, "cycles", "The least between two " + what + "."),
    });
    block.counters.push_back({key + ".busy_cycles", "cycles", "In which a link carried " + what + "."});
  }
  // clang-format on
  return block;
}

bool Interconnect::matters(const Architecture& architecture) {
  return has_dram(architecture) && std::ranges::any_of(kDirections, [&](const std::string& key) {
           return architecture.integer(key + ".latency") + architecture.integer(key + ".bytes") >
                      0 ||
                  architecture.real(key + ".interval") > 0;
         });
}

Interconnect::Direction::Direction(const Context& context, const std::string& key)
    : latency(context.architecture.integer(key + ".latency")),
      width_(context.architecture.integer(key + ".bytes")),
      shortest_(Calendar::fine(context.architecture.real(key + ".interval"))),
      busy_cycles_(context.statistics.add_unit(key)) {}

Cycle Interconnect::Direction::send(Cycle now, Cycle start, std::uint64_t bytes) {
  const std::uint64_t work =
      std::max(shortest_, width_ == 0 ? 0 : bytes * Calendar::kFine / width_);
  if (work == 0) return start;
  work_ += work;
  busy_cycles_ += work_ / Calendar::kFine;
  work_ %= Calendar::kFine;
  return (link_.book(now * Calendar::kFine, start * Calendar::kFine, work) - 1) / Calendar::kFine;
}

std::uint64_t Interconnect::bytes_up(const LineRequest& request) const {
  if (request.kind == AccessKind::load) return 0;
  if (request.kind != AccessKind::store) {
    return shape_.sector_passes(request.atomics) * shape_.sector.value() +
           (request.atomics.size() > 1 ? mask_bytes_ : 0);
  }
  const std::uint32_t whole = shape_.bytes_in(request.sectors);
  return whole + (request.bytes < whole ? mask_bytes_ : 0);
}

Cycle Interconnect::transfer(const LineRequest& request, Cycle start) {
  if (const Cycle room = waiting_.room().until; room > start) {
    request.hold_sender(room - lead_);
    start = room;
  }
  const Cycle sent = up_.send(request.issued, start, bytes_up(request));
  waiting_.push({sent});
  LineRequest onward = request;
  onward.sender = nullptr;
  const Cycle served = next->transfer(onward, sent + up_.latency);
  // Only a load's reply is more than a receipt that rides with others.
  if (request.kind != AccessKind::load) return served + down_.latency;
  return down_.send(request.issued, served, shape_.bytes_in(request.sectors)) + down_.latency;
}

}  // namespace hdcsim
