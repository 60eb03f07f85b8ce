#include "workloads/data/files.hpp"

#include <utility>

#include <fmt/core.h>

#include "base/atomic_file.hpp"
#include "base/encoding.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "workloads/data/csv_numbers.hpp"
#include "workloads/data/declared_table.hpp"
#include "workloads/data/matrix_market.hpp"
#include "workloads/data/npy.hpp"

namespace hdcsim {

Array read_array(const std::filesystem::path& path, Type type, const Warn& warn) {
  const std::string file = path.string();
  std::string bytes = read_decompressed(path);
  if (const auto stored = parse_stored_array(bytes, file)) return stored->to_array(type);
  std::string text = decode_text(std::move(bytes), file);
  if (is_matrix_market(text)) {
    if (type == Type::f32) return parse_dense_matrix(std::move(text), file);
    throw InputError({file}, fmt::format("Matrix Market is read only as f32; for {}, save it as "
                                         ".npy or CSV",
                                         name_of(type)));
  }
  if (const auto table = parse_declared_table(text, file)) {
    throw InputError({file}, fmt::format("is {}, which is read only as a classifier's samples; "
                                         "save an array as .npy or CSV",
                                         table->libsvm ? "LIBSVM" : "ARFF"));
  }
  return read_csv_array({std::move(text), file}, type, warn);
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
