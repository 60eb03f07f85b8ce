// One line on a terminal that shows how far a long run is, and is wiped at the end.
#pragma once

#include <chrono>
#include <ostream>

#include <fmt/core.h>

#include "sim/cli/command.hpp"
#include "sim/report/numbers.hpp"
#include "sim/run/run.hpp"

namespace hdcsim {

class ProgressLine {
 public:
  explicit ProgressLine(std::ostream& terminal) : terminal_(terminal) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (shown_) terminal_ << kWipe << std::flush;
  }

  void show(const Progress& progress) {
    const Clock::time_point now = Clock::now();
    if (now - last_ < std::chrono::milliseconds(250)) return;
    last_ = now;
    shown_ = true;
    terminal_ << fmt::format("{}{}: {} of {} groups", kWipe, progress.launch.name,
                             with_commas(progress.groups_finished),
                             with_commas(progress.launch.groups()))
              << (progress.cycle > 0 ? ", cycle " + with_commas(progress.cycle) : "") << std::flush;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::string_view kWipe = "\r\033[K";

  std::ostream& terminal_;
  Clock::time_point last_ = Clock::now();
  bool shown_ = false;
};

/// Does `work` with options that show its progress, if there is a terminal.
template <class Work>
auto with_progress(const Invocation& call, RunOptions options, Work work) {
  ProgressLine line(call.err);
  if (call.interactive) options.progress = [&](const Progress& progress) { line.show(progress); };
  return work(options);
}

}  // namespace hdcsim
