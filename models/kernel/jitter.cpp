#include "models/kernel/jitter.hpp"

namespace hdcsim {
namespace {

// The standard fixes both seed_seq and minstd_rand, so every host draws the same delays.
std::minstd_rand stream_of(std::uint64_t seed, std::string_view block) {
  std::vector<std::uint32_t> words{static_cast<std::uint32_t>(seed)};
  for (const char c : block) words.push_back(static_cast<unsigned char>(c));
  std::seed_seq sequence(words.begin(), words.end());
  return std::minstd_rand(sequence);
}

}  // namespace

Declarations jitter_declarations() {
  // clang-format off
  return {.title = "Random latencies", .place = 900, .parameters = {
    cycles_parameter("jitter.cycles", 0, "The most that is added at random to each memory access.", 0),
    integer_parameter("jitter.seed", 1, 0, UINT32_MAX, "", "Chooses those delays."),
  }, .idealisations = {{{"jitter."}, "They test a program, and are no hardware."}}};
  // clang-format on
}

Jitter::Jitter(const Architecture& architecture, std::string_view block)
    : most_(architecture.integer("jitter.cycles")),
      stream_(stream_of(architecture.integer("jitter.seed"), block)) {}

}  // namespace hdcsim
