#include "workloads/data/files.hpp"

#include <numeric>
#include <utility>

#include "base/atomic_file.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "workloads/data/csv_numbers.hpp"
#include "workloads/data/npy.hpp"

namespace hdcsim {

Array read_array(const std::filesystem::path& path, Type type) {
  std::string bytes = read_decompressed(path);
  if (const auto stored = parse_stored_array(bytes, path.string())) return stored->to_array(type);
  return read_csv_array({std::move(bytes), path.string()}, type);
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
