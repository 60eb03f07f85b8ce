// Runs a launch with no machine: values only.
#pragma once

#include <functional>

#include "isa/record.hpp"

namespace hdcsim {

class UntimedRunner {
 public:
  /// Faults after `limit` instructions in all. `progress` is called now and then with the groups
  /// done.
  explicit UntimedRunner(std::uint64_t limit, std::function<void(std::uint64_t)> progress = {})
      : limit_(limit), progress_(std::move(progress)) {}

  /// Groups run one after another, and a group's threads take turns. Returns their instructions.
  std::uint64_t run(LaunchSource& source);
  void run_group(LaunchSource& source, std::uint64_t group);

 private:
  std::uint64_t limit_;
  std::function<void(std::uint64_t)> progress_;
  std::uint64_t instructions_ = 0;
};

}  // namespace hdcsim
