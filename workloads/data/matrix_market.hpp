// Matrix Market files: coordinate or array; real, integer or pattern; general, symmetric or
// skew-symmetric; gzipped or not.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "workloads/data/array.hpp"

namespace hdcsim {

struct SparseMatrix {
  struct Entry {
    std::uint32_t row;  ///< from 0
    std::uint32_t column;
    float value;
  };

  std::size_t rows = 0;
  std::size_t columns = 0;
  /// In the file's order, each followed by any mirror image. Entries in one place add up.
  std::vector<Entry> entries;

  /// rows x columns of f32.
  [[nodiscard]] Array dense() const;
};

SparseMatrix read_matrix_market(const std::filesystem::path& path);

bool is_matrix_market(std::string_view text);
/// As f32.
Array parse_dense_matrix(std::string text, const std::string& file);

}  // namespace hdcsim
