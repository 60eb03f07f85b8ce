#include "workloads/data/files.hpp"

#include <utility>

#include <fmt/core.h>

#include "base/atomic_file.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "workloads/data/csv_numbers.hpp"
#include "workloads/data/npy.hpp"

namespace hdcsim {

Array read_array(const std::filesystem::path& path, Type type, const Warn& warn) {
  std::string bytes = read_decompressed(path);
  if (const auto stored = parse_stored_array(bytes, path.string())) return stored->to_array(type);
  return read_csv_array({std::move(bytes), path.string()}, type, warn);
}

Array read_byte_array(const std::filesystem::path& path, std::size_t most) {
  const std::string bytes = read_bytes(path);
  if (bytes.size() <= most) return Array::of(Type::u8, bytes);
  throw InputError({path.string()},
                   fmt::format("it has {} bytes; the most is {}", bytes.size(), most));
}

void write_array(const std::filesystem::path& path, const Array& array) {
  check_array_destination(path);
  if (fold_case(path.extension().string()) == ".npy") {
    write_npy(path, array);
  } else {
    write_csv(path, array);
  }
}

void check_array_destination(const std::filesystem::path& path) {
  check_destination(path);
  const std::string extension = fold_case(path.extension().string());
  if (extension != ".npy" && extension != ".csv") {
    throw InputError({path.string()}, "the name must end in .npy or .csv, which picks the format");
  }
}

}  // namespace hdcsim
