// Runs a few lines of assembly, with one zeroed buffer called `data`.
#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "models/machine/machine.hpp"

namespace hdcsim::test {

inline constexpr std::size_t kDataBytes = 1 << 20;

struct Outcome {
  Statistics statistics;
  std::vector<std::byte> data;
  std::uint64_t saturations = 0;

  /// The first `count` elements of `data`, from a byte offset.
  template <class T>
  [[nodiscard]] std::vector<T> read(std::size_t count, std::size_t offset = 0) const {
    std::vector<T> values(count);
    std::memcpy(values.data(), &data.at(offset), count * sizeof(T));
    return values;
  }
};

struct Setup {
  std::vector<std::string> settings;  ///< KEY=VALUE, on top of the default architecture
  std::uint32_t threads = 1;
  std::uint32_t groups = 1;
  MachineOptions options;
  bool ideal_memory = true;  ///< so that a global access has one known latency
};

Architecture architecture_of(const Setup& setup);

Program program_of(const std::string& text);

/// On a machine.
Outcome simulate(const std::string& text, const Setup& setup = {});

/// With no machine.
Outcome execute(const std::string& text, std::uint32_t threads = 1);

/// The value that the program leaves in r1.
std::int64_t result_of(const std::string& text);

/// The cycles that one more repetition of `body` takes, once `prologue` has run and the machine is
/// warm.
double cycles_per_step(const std::string& prologue, const std::string& body,
                       const Setup& setup = {});

}  // namespace hdcsim::test
