#include "workloads/data/npy.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>

#include "base/atomic_file.hpp"
#include "base/error.hpp"

namespace hdcsim {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr TypeSet kNumpyTypes = kIntegers | TypeSet{Type::f16, Type::f32, Type::f64};
constexpr std::size_t kMaxAxes = 64;

/// "f4" for f32.
std::string numpy_name(Type type) { return fmt::format("{}{}", name_of(type)[0], bytes_of(type)); }

[[noreturn]] void damaged(const std::string& file) {
  throw InputError({file}, "the .npy header is damaged or cut short");
}

void skip(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

/// The header, a Python dictionary, from the value of `key` on.
std::string_view value_of(std::string_view header, std::string_view key, const std::string& file) {
  const std::size_t start = header.find(key);
  if (start == std::string_view::npos) damaged(file);
  header.remove_prefix(start + key.size());
  skip(header, "'\": ");
  return header;
}

void read_type(std::string_view text, StoredArray& array) {
  if (text.starts_with('[')) {
    throw InputError({array.file}, "holds a structured array; save a plain array of numbers");
  }
  text = text.substr(0, std::min<std::size_t>(text.find_first_of("'\""), 16));
  array.big_endian = text.starts_with('>');
  skip(text, "<>|=");
  for (std::size_t i = 0; i < kTypeCount; ++i) {
    array.type = static_cast<Type>(i);
    if (kNumpyTypes.contains(array.type) &&
        numpy_name(array.type) == (text == "b1" ? "u1" : text)) {
      return;
    }
  }
  throw InputError({array.file}, fmt::format("holds elements of NumPy type '{}'; only booleans, "
                                             "integers and floats of up to 64 bits are read",
                                             text));
}

Array::Shape read_shape(std::string_view text, const std::string& file) {
  if (!text.starts_with('(')) damaged(file);
  Array::Shape shape;
  for (skip(text, "( "); !text.starts_with(')'); skip(text, "L, ")) {
    std::size_t extent = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), extent);
    if (error != std::errc() || shape.size() == kMaxAxes) damaged(file);
    text.remove_prefix(stop - text.data());
    shape.push_back(extent);
  }
  return shape;
}

void write_plain(const std::filesystem::path& path, const Array& array) {
  std::string shape;
  for (const std::size_t extent : array.shape()) shape += fmt::format("{},", extent);
  std::string header =
      fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}), }}",
                  bytes_of(array.type()) == 1 ? '|' : '<', numpy_name(array.type()), shape);
  // The format aligns the data, which follows 10 fixed bytes and the header, to 64 bytes.
  header.append(63 - (10 + header.size()) % 64, ' ');
  header += '\n';
  AtomicFile file(path);
  file.write(kMagic);
  file.write(
      std::string{1, 0, static_cast<char>(header.size()), static_cast<char>(header.size() >> 8)});
  file.write(header);
  file.write({reinterpret_cast<const char*>(array.bytes().data()), array.bytes().size()});
  file.commit();
}

}  // namespace

bool is_npy(std::string_view bytes) { return bytes.starts_with(kMagic); }

StoredArray parse_npy(std::string_view bytes, const std::string& file) {
  if (bytes.size() < 12) damaged(file);
  const int version = static_cast<std::uint8_t>(bytes[6]);
  if (version < 1 || version > 3) {
    throw InputError({file}, fmt::format("is .npy version {}; 1 to 3 are read", version));
  }
  const std::size_t start = version == 1 ? 10 : 12;
  std::size_t length = 0;
  for (std::size_t i = start; i-- > 8;) length = length << 8 | static_cast<std::uint8_t>(bytes[i]);
  if (length > bytes.size() - start) damaged(file);
  const std::string_view header = bytes.substr(start, length);

  StoredArray array;
  array.file = file;
  read_type(value_of(header, "descr", file), array);
  const std::string_view order = value_of(header, "fortran_order", file);
  array.column_major = order.starts_with("True");
  if (!array.column_major && !order.starts_with("False")) damaged(file);
  array.shape = read_shape(value_of(header, "shape", file), file);
  array.data = bytes.substr(start + length);
  array.check_size();
  return array;
}

void write_npy(const std::filesystem::path& path, const Array& array) {
  if (kNumpyTypes.contains(array.type())) {
    write_plain(path, array);
    return;
  }
  Array wide(Type::f32, array.shape());
  for (std::size_t i = 0; i < array.size(); ++i) wide.set_value(i, array.value(i));
  write_plain(path, wide);
}

}  // namespace hdcsim
