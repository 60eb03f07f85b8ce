// The inputs of the probes: the same files, and the same generator, as hdcsim's.
#pragma once

#include <fstream>
#include <iterator>

#include "tests/probes/timing.cuh"
#include "workloads/job/seeded_random.hpp"

constexpr int seed = 1;

// The path is relative to sim/validation/probes, where the program runs.
inline std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  require(file.good(), "cannot read " + path);
  return {std::istreambuf_iterator<char>(file), {}};
}

inline std::vector<unsigned char> bytes_of(const std::string& text) {
  return {text.begin(), text.end()};
}

// A file with a number on each line.
inline std::vector<unsigned> read_numbers(const std::string& path) {
  std::ifstream file(path);
  require(file.good(), "cannot read " + path);
  return {std::istream_iterator<unsigned>(file), {}};
}

// As a buffer of that name with `random = [0, end - 1]`.
template <class T>
std::vector<T> random_integers(const char* name, size_t count, std::uint64_t end) {
  hdcsim::SeededRandom random(seed, name);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(random.below(end));
  return values;
}

// As a buffer of that name with `random = [-1, 1]`.
template <class T>
std::vector<T> random_floats(const char* name, size_t count) {
  hdcsim::SeededRandom random(seed, name);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(random.uniform(-1, 1));
  return values;
}
