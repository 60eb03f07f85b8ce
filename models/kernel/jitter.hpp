// Seeded random delays, which show whether a program's results depend on its timing.
#pragma once

#include <random>
#include <string_view>

#include "models/kernel/architecture.hpp"
#include "models/kernel/declarations.hpp"

namespace hdcsim {

Declarations jitter_declarations();

class Jitter {
 public:
  /// Each `block` name has a stream of its own.
  Jitter(const Architecture& architecture, std::string_view block);

  /// From 0 to `jitter.cycles`.
  std::uint64_t delay() { return most_ == 0 ? 0 : stream_() % (most_ + 1); }

 private:
  std::uint64_t most_;
  std::minstd_rand stream_;
};

}  // namespace hdcsim
