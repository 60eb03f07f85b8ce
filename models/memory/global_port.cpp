#include "models/memory/global_port.hpp"

namespace hdcsim {
GlobalPort::GlobalPort(const sc_core::sc_module_name& name, const Context& context)
    : Block(name, context) {
  if (!has_dram(context_.architecture) || integer("l1.bytes") == 0) return;
  if (integer("l1.banks") > 0) banks_.emplace(integer("l1.banks"));
  if (integer("l1.unified") != 0) shared_.emplace("shared");
}

Declarations global_port_declarations() {
  // clang-format off
  return {.title = "Global port", .place = 600, .parameters = {
    integer_parameter("global.line_bytes", 128, 4, 4096, "bytes", "In a line, the unit in which global memory is accessed."),
    integer_parameter("global.sectors", 2, 1, 32, "sectors", "In a line. Caches fetch and write back only the sectors that are used."),
    integer_parameter("global.lines_per_cycle", 1, 1, 4096, "lines", "That a cluster can ask for."),
  }, .counters = {
    {"global.busy_cycles", "cycles", "In which a cluster asked for lines."},
    {"global.lines", "lines", "Asked for, after the lanes of each access were merged."},
    {"global.bytes", "bytes", "That the accesses wanted from those lines."},
  }, .causes = {
    {"global_memory", "waited for global memory", 75},
  }, .ideals = {
    {.name = "global_memory", .description = "One-cycle latency and no limit on bandwidth", .signs = {"global.lines"},
     .fastest = {"global.ideal_latency"}, .largest = {"global.lines_per_cycle"}, .chosen = {"global.model=ideal"}, .place = 75},
  }};
  // clang-format on
}

[[gnu::noinline]] void GlobalPort::add_run(std::uint64_t address, std::uint64_t bytes,
                                           AccessKind kind) {
  const std::uint64_t line_bytes = shape_.line.value();
  std::uint64_t offset = shape_.line.remainder(address);
  for (std::uint64_t line = shape_.line.down(address); bytes > 0; ++line, offset = 0) {
    const std::uint64_t part = std::min(bytes, line_bytes - offset);
    if (requests_.empty() || requests_.back().line != line) requests_.push_back({line, kind});
    LineRequest& request = requests_.back();
    request.bytes = static_cast<std::uint32_t>(std::min(request.bytes + part, line_bytes));
    request.sectors |= shape_.sectors_of(offset, part);
    bytes -= part;
  }
}

[[gnu::noinline]] void GlobalPort::coalesce_lanes(const Access& access, AccessKind kind) {
  requests_.clear();
  sorted_.assign(access.lanes.begin(), access.lanes.end());
  if (!std::ranges::is_sorted(sorted_)) std::ranges::sort(sorted_);
  for (std::size_t i = 0; i < sorted_.size(); ++i) {
    if (i == 0 || sorted_[i] != sorted_[i - 1]) add_run(sorted_[i], access.bytes, kind);
  }
}

[[gnu::noinline]] void GlobalPort::list_atomics(const Access& access) {
  if (access.rows > 0) {
    // A run is one scalar, or else the 32-bit counters of a counter register.
    const std::uint64_t step = access.bytes <= 8 ? access.bytes : 4;
    sorted_.clear();
    for (std::uint64_t at = 0; at < access.bytes; at += step)
      sorted_.push_back(access.address + at);
  }
  auto first = sorted_.cbegin();
  for (LineRequest& request : requests_) {
    const auto end =
        std::lower_bound(first, sorted_.cend(), (request.line + 1) * shape_.line.value());
    request.atomics = {first, end};
    first = end;
  }
}

// Rows that lie whole lines apart all make the same requests, but for the line.
GlobalPort::Repeat GlobalPort::coalesce_rows(const Access& access, AccessKind kind) {
  const std::uint64_t offset = shape_.line.remainder(access.address);
  if (access.bytes > 0 && offset + access.bytes <= shape_.line.value()) {
    requests_.resize(1);
    requests_[0] = {shape_.line.down(access.address), kind,
                    static_cast<std::uint32_t>(access.bytes),
                    shape_.sectors_of(offset, access.bytes)};
  } else {
    requests_.clear();
    add_run(access.address, access.bytes, kind);
  }
  if (access.rows == 1) return {};
  if (access.stride > 0 && shape_.line.remainder(access.stride) == 0 &&
      shape_.line.down(access.stride) >= requests_.size()) {
    return {access.rows, shape_.line.down(access.stride)};
  }
  for (std::uint64_t row = 1; row < access.rows; ++row)
    add_run(access.piece(row), access.bytes, kind);
  return {};
}

[[gnu::flatten]] Cycle GlobalPort::access(const Access& access, AccessKind kind, Cycle start) {
  Repeat repeat;
  if (access.rows > 0) {
    repeat = coalesce_rows(access, kind);
  } else {
    coalesce_lanes(access, kind);
  }
  if (kind != AccessKind::load && kind != AccessKind::store) list_atomics(access);
  const std::uint64_t lines = requests_.size() * repeat.times;
  lines_ += lines;
  bytes_ += access.total_bytes();
  for (LineRequest& request : requests_) {
    request.issued = start;
    request.sender = &port_;
  }
  LineRequests all{requests_, repeat.times, repeat.lines_apart, lines_a_cycle_.value()};
  Cycle cycles = lines_a_cycle_.up(lines);
  if (banks_ && lines > 0) {
    cycles = cycles_at_banks(access, all);
    all.a_cycle = Divisor(cycles).up(lines);
  }
  if (shared_ && lines > 0) start = (*shared_)->pass(cycles, start) + 1 - cycles;
  const Cycle first = port_.occupy(start, cycles);
  // The lines are through as late as the banks let them be.
  const Cycle late = banks_ ? cycles - Divisor(all.a_cycle).up(lines) : 0;
  return next->transfer_all(all, first + late) + jitter_.delay();
}

// Each bank of tags looks up a line in a cycle, and each bank of data moves a word.
[[gnu::noinline]] Cycle GlobalPort::cycles_at_banks(const Access& access,
                                                    const LineRequests& requests) {
  in_bank_.assign(lines_a_cycle_.value(), 0);
  std::uint32_t most = 0;
  for (std::uint64_t time = 0; time < requests.times; ++time) {
    for (const LineRequest& request : requests.listed) {
      const std::uint64_t line = request.line + time * requests.lines_apart;
      most = std::max(most, ++in_bank_[lines_a_cycle_.remainder(line)]);
    }
  }
  const auto words_in = [&](std::uint64_t address) {
    return std::pair(word_.down(address), word_.up(address + access.bytes));
  };
  if (access.rows == 1) {
    const auto [first, end] = words_in(access.address);
    return std::max<Cycle>(most, banks_->up(end - first));
  }
  in_bank_.assign(banks_->value(), 0);
  std::uint64_t last = ~std::uint64_t{0};
  for (std::uint64_t i = 0; i < access.pieces(); ++i) {
    if (access.rows == 0 && i > 0 && sorted_[i] == sorted_[i - 1]) continue;
    for (auto [word, end] = words_in(access.rows > 0 ? access.piece(i) : sorted_[i]); word < end;
         last = word++) {
      if (word != last) most = std::max(most, ++in_bank_[banks_->remainder(word)]);
    }
  }
  return most;
}

}  // namespace hdcsim
