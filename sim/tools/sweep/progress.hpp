// One line on a terminal that shows how far a sweep is, and is wiped at the end.
#pragma once

#include <chrono>
#include <ostream>

#include <fmt/core.h>

namespace hdcsim::sweep {

class PointsLine {
 public:
  /// With no terminal, it shows nothing.
  PointsLine(std::ostream* terminal, std::size_t total) : terminal_(terminal), total_(total) {
    show(0);
  }
  PointsLine(const PointsLine&) = delete;
  PointsLine& operator=(const PointsLine&) = delete;
  ~PointsLine() {
    if (terminal_ != nullptr) *terminal_ << kWipe << std::flush;
  }

  void show(std::size_t done) {
    if (terminal_ == nullptr) return;
    *terminal_ << fmt::format("{}{} of {} points", kWipe, done, total_);
    if (done > 0) {
      const auto spent =
          std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start_);
      const std::size_t left = spent.count() * (total_ - done) / done / 1000;
      *terminal_ << fmt::format(", about {}:{:02}:{:02} left", left / 3600, left / 60 % 60,
                                left % 60);
    }
    terminal_->flush();
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::string_view kWipe = "\r\033[K";

  std::ostream* terminal_;
  std::size_t total_;
  Clock::time_point start_ = Clock::now();
};

}  // namespace hdcsim::sweep
