// A value change dump (IEEE 1364) with a scope for each core.
#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "sim/tools/timelines/viewers.hpp"

namespace hdcsim {
namespace {

// A core has a wire for each cause, and then these.
enum class Bus : std::uint8_t { issued, in_flight, instruction, group, thread };
constexpr std::array<std::string_view, 5> kBusNames{"issued", "in_flight", "instruction", "group",
                                                    "thread"};

std::size_t signals_a_core() { return causes().size() + kBusNames.size(); }

struct Change {
  Cycle cycle;
  std::int64_t value;
  std::uint32_t signal;
  bool adds;
  std::uint64_t serial = 0;  ///< of two that set a signal in one cycle, the later wins
};

std::uint32_t signal_of(std::size_t core, Cause cause) {
  return static_cast<std::uint32_t>(core * signals_a_core() + static_cast<std::size_t>(cause));
}

std::uint32_t signal_of(std::size_t core, Bus bus) {
  return static_cast<std::uint32_t>(core * signals_a_core() + causes().size() +
                                    static_cast<std::size_t>(bus));
}

bool is_wire(std::size_t signal) { return signal % signals_a_core() < causes().size(); }

std::string identifier(std::size_t signal) {
  std::string code;
  do {
    code += static_cast<char>('a' + signal % 26);
    signal /= 26;
  } while (signal > 0);
  return code;
}

std::string value_line(std::size_t signal, std::int64_t value) {
  return is_wire(signal) ? fmt::format("{}{}\n", value, identifier(signal))
                         : fmt::format("b{:b} {}\n", value, identifier(signal));
}

std::string definitions(std::size_t cores) {
  std::string text =
      "$version hdcsim $end\n$comment 1 ns is one cycle $end\n$timescale 1 ns $end\n"
      "$scope module machine $end\n";
  for (std::size_t core = 0; core < cores; ++core) {
    text += fmt::format("$scope module core{} $end\n", core);
    for (std::size_t i = 0; i < signals_a_core(); ++i) {
      text += fmt::format("$var wire {} {} {} $end\n", is_wire(i) ? 1 : 64,
                          identifier(core * signals_a_core() + i),
                          is_wire(i) ? causes()[i].name : kBusNames[i - causes().size()]);
    }
    text += "$upscope $end\n";
  }
  return text + "$upscope $end\n$enddefinitions $end\n";
}

std::vector<Change> changes_of(const Timeline& timeline) {
  std::vector<Change> changes;
  const auto raise = [&](std::uint32_t signal, Cycle start, Cycle end) {
    changes.push_back({start, 1, signal, true});
    changes.push_back({end, -1, signal, true});
  };
  for (std::size_t core = 0; core < timeline.spans().size(); ++core) {
    for (const Timeline::Span& span : timeline.spans()[core])
      raise(signal_of(core, span.cause), span.start, span.end);
  }
  for (const Timeline::Operation& operation : timeline.operations()) {
    const auto set = [&](Bus bus, std::uint64_t value) {
      changes.push_back({operation.start, static_cast<std::int64_t>(value),
                         signal_of(operation.core, bus), false, operation.serial});
    };
    raise(signal_of(operation.core, Bus::issued), operation.start, operation.start + 1);
    raise(signal_of(operation.core, Bus::in_flight), operation.start, operation.end);
    set(Bus::instruction, operation.instruction);
    set(Bus::group, operation.group);
    set(Bus::thread, operation.thread);
  }
  std::ranges::sort(changes, {}, [](const Change& change) {
    return std::tuple(change.cycle, change.signal, change.serial);
  });
  return changes;
}

}  // namespace

void write_vcd(const Timeline& timeline, AtomicFile& file) {
  const std::size_t cores = timeline.spans().size();
  std::vector<std::int64_t> values(cores * signals_a_core());
  std::vector<std::int64_t> written = values;
  Cycle now = timeline.window().first;
  file.write(definitions(cores) + fmt::format("#{}\n$dumpvars\n", now));
  for (std::size_t signal = 0; signal < values.size(); ++signal) file.write(value_line(signal, 0));
  file.write("$end\n");

  const std::vector<Change> changes = changes_of(timeline);
  for (auto first = changes.begin(); first != changes.end();) {
    const auto last = std::ranges::upper_bound(changes, first->cycle, {}, &Change::cycle);
    for (const Change& change : std::span(first, last))
      values[change.signal] = change.value + (change.adds ? values[change.signal] : 0);
    if (first->cycle > now) file.write(fmt::format("#{}\n", now = first->cycle));
    for (; first != last; ++first) {
      const std::int64_t value = values[first->signal];
      if (std::exchange(written[first->signal], value) != value)
        file.write(value_line(first->signal, value));
    }
  }
}

}  // namespace hdcsim
