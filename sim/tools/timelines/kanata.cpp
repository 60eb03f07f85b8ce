// The Kanata log, version 4, which the Konata pipeline viewer reads. Its time only moves forwards.
#include <algorithm>

#include <fmt/core.h>

#include "sim/tools/timelines/viewers.hpp"

namespace hdcsim {
namespace {

enum class Stage : std::uint8_t { appears, issues, retires };

struct Step {
  Cycle cycle;
  std::size_t operation;
  Stage stage;

  auto operator<=>(const Step&) const = default;
};

/// An instruction appears when its core starts to wait for it.
std::vector<Step> steps_of(const Timeline& timeline) {
  std::vector<Step> steps;
  for (std::size_t i = 0; i < timeline.operations().size(); ++i) {
    const Timeline::Operation& operation = timeline.operations()[i];
    steps.push_back({std::max(operation.start - operation.stalled, timeline.window().first), i,
                     Stage::appears});
    steps.push_back({operation.start, i, Stage::issues});
    steps.push_back({operation.end, i, Stage::retires});
  }
  std::ranges::sort(steps);
  return steps;
}

}  // namespace

void write_kanata(const Timeline& timeline, AtomicFile& file) {
  Cycle now = timeline.window().first;
  file.write(fmt::format("Kanata\t0004\nC=\t{}\n", now));
  std::vector<std::size_t> ids(timeline.operations().size());
  std::size_t appeared = 0;
  std::size_t retired = 0;
  for (const Step& step : steps_of(timeline)) {
    if (step.cycle > now) file.write(fmt::format("C\t{}\n", step.cycle - now));
    now = step.cycle;
    const Timeline::Operation& operation = timeline.operations()[step.operation];
    const Timeline::Label& label = timeline.label(operation);
    std::size_t& id = ids[step.operation];
    if (step.stage == Stage::appears) {
      id = appeared++;
      file.write(
          fmt::format("I\t{0}\t{1}\t{2}\nL\t{0}\t0\t{3}\nL\t{0}\t1\t{4}, group {5}, thread {6}\n",
                      id, step.operation, operation.core, label.text, label.source, operation.group,
                      operation.thread));
      if (now < operation.start)
        file.write(fmt::format("S\t{}\t0\t{}\n", id, name_of(operation.cause)));
    } else if (step.stage == Stage::issues) {
      file.write(fmt::format("S\t{}\t0\tX\n", id));
    } else {
      file.write(fmt::format("R\t{}\t{}\t0\n", id, retired++));
    }
  }
}

}  // namespace hdcsim
