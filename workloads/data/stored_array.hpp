// An array as it lies in a binary file, converted only as far as it is used.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "workloads/data/array.hpp"
#include "workloads/data/number.hpp"

namespace hdcsim {

struct StoredArray {
  std::string file;
  Type type = Type::u8;
  Array::Shape shape;
  bool big_endian = false;
  bool column_major = false;
  std::string_view data;  ///< points into the caller's bytes

  /// Throws unless `data` is exactly as long as the header claims.
  void check_size() const;
  [[nodiscard]] std::size_t rows() const { return shape.empty() ? 1 : shape.front(); }
  /// An element, by its row-major index.
  [[nodiscard]] FileNumber at(std::size_t index) const;
  [[nodiscard]] Array to_array(Type wanted) const;
};

/// The array in a .npy or IDX file, or nothing if the bytes are neither.
std::optional<StoredArray> parse_stored_array(std::string_view bytes, const std::string& file);
std::optional<StoredArray> parse_idx(std::string_view bytes, const std::string& file);

}  // namespace hdcsim
