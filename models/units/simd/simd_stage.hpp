#pragma once

#include "models/units/simd/pipe_group.hpp"

namespace hdcsim {

/// How one kind of work goes through its pipes: a beat of the unit's width at each interval.
class SimdStage {
 public:
  /// The counters are of all the bits that went through any pipe, and of this kind's.
  SimdStage(PipeGroup& pipes, std::uint64_t width_bits, Cycle interval, Cycle latency,
            std::uint64_t& all_bits, std::uint64_t& own_bits)
      : pipes_(pipes),
        width_(width_bits),
        interval_(interval),
        latency_(latency),
        all_bits_(all_bits),
        own_bits_(own_bits) {}

  /// The same stage, doing other work in so many steps, which `counted` counts.
  [[nodiscard]] SimdStage emulating(std::uint64_t steps, std::uint64_t& counted) const {
    SimdStage copy = *this;
    copy.steps_ = steps;
    copy.emulated_ = &counted;
    return copy;
  }

  [[nodiscard]] const Wait& free() const { return pipes_.free(); }
  [[nodiscard]] Cycle latency() const { return latency_; }
  /// Even no bits take one.
  [[nodiscard]] std::uint64_t beats(std::uint64_t bits) const {
    return width_.down(bits - (bits > 0 ? 1 : 0)) + 1;
  }

  /// Runs `bits` bits through so many times, and returns when the result is ready.
  Cycle stream(std::uint64_t bits, std::uint64_t times, Cycle start) {
    if (emulated_ != nullptr) [[unlikely]] {
      times *= steps_;
      *emulated_ += times;
    }
    all_bits_ += bits * times;
    own_bits_ += bits * times;
    return stall(start, beats(bits) * times * interval_) + latency_ - interval_;
  }

  /// Keeps a pipe busy, and returns when it is free again.
  Cycle stall(Cycle start, Cycle cycles) { return pipes_.occupy(start, cycles) + cycles; }

 private:
  PipeGroup& pipes_;
  Divisor width_;
  Cycle interval_;
  Cycle latency_;
  std::uint64_t& all_bits_;
  std::uint64_t& own_bits_;
  std::uint64_t* emulated_ = nullptr;
  std::uint64_t steps_ = 1;
};

}  // namespace hdcsim
