// A launch whose threads play a trace back.
#pragma once

#include <deque>
#include <functional>

#include "isa/record.hpp"

namespace hdcsim {

template <class Player>
class PlayedLaunch : public LaunchSource {
 public:
  /// Adds the players of a group.
  using Fill = std::function<void(std::deque<Player>&, const LaunchSource&, std::uint64_t group)>;

  PlayedLaunch(const Program& played, Launch grid, Fill fill)
      : LaunchSource(played, std::move(grid)), fill_(std::move(fill)) {}

  std::unique_ptr<GroupSource> open(std::uint64_t group) override {
    auto opened = std::make_unique<GroupOf<Player>>();
    fill_(opened->threads, *this, group);
    return opened;
  }

 private:
  Fill fill_;
};

}  // namespace hdcsim
