// One line on a terminal that shows how far a long run or a sweep is, and is wiped at the end.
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
  /// With no terminal, it shows nothing.
  explicit ProgressLine(const Invocation& call) : call_(call) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (last_ != start_) replace_with("");
  }

  void show(const Progress& progress) {
    if (Clock::now() - last_ < std::chrono::milliseconds(250)) return;
    replace_with(fmt::format("{}: {} of {} launches, {} of {} groups{}", progress.launch.name,
                             with_commas(progress.launches_finished),
                             with_commas(progress.launches), with_commas(progress.groups_finished),
                             with_commas(progress.launch.groups()),
                             progress.cycle > 0 ? ", cycle " + with_commas(progress.cycle) : ""));
  }

  void show(std::size_t done, std::size_t points) {
    std::string text = fmt::format("{} of {} points", done, points);
    if (done > 0) {
      const std::size_t spent = (Clock::now() - start_) / std::chrono::milliseconds(1);
      const std::size_t left = spent * (points - done) / done / 1000;
      text += fmt::format(", about {}:{:02}:{:02} left", left / 3600, left / 60 % 60, left % 60);
    }
    replace_with(text);
  }

  /// A message that stays, with or without a terminal.
  void say(const std::string& message) {
    replace_with("");
    call_.err << "hdcsim: " << message << "\n" << std::flush;
  }

 private:
  using Clock = std::chrono::steady_clock;

  void replace_with(const std::string& text) {
    if (call_.interactive) call_.err << "\r\033[K" << text << std::flush;
    last_ = Clock::now();
  }

  const Invocation& call_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_ = start_;  ///< when it last showed anything
};

/// Does `work` with options that show its progress, if there is a terminal.
template <class Work>
auto with_progress(const Invocation& call, RunOptions options, Work work) {
  ProgressLine line(call);
  if (call.interactive) options.progress = [&](const Progress& progress) { line.show(progress); };
  return work(options);
}

}  // namespace hdcsim
