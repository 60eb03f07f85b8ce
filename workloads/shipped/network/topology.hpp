// SCALE-Sim's topology files: the layers of a network, a GEMM or a convolution on each row.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace hdcsim {

/// `products` times, an m x k matrix by a k x n one.
struct Layer {
  std::string name;
  std::size_t line = 0;
  std::uint64_t m = 0;
  std::uint64_t n = 0;
  std::uint64_t k = 0;
  std::uint64_t products = 1;  ///< the channels of a depthwise convolution

  [[nodiscard]] std::uint64_t macs() const { return m * n * k * products; }
};

struct Topology {
  std::vector<Layer> layers;
  std::uint64_t macs = 0;
  std::vector<std::string> ignored;  ///< the columns that have values but no effect
  std::vector<std::size_t> skipped_lines;
};

enum class BadRows : std::uint8_t { refuse, skip };

/// Throws InputError.
Topology read_topology(const std::filesystem::path& path, BadRows bad_rows = BadRows::refuse);

}  // namespace hdcsim
