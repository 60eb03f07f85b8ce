#include "workloads/data/npy.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>
#include <unicode/unistr.h>

#include "base/atomic_file.hpp"
#include "base/encoding.hpp"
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
  if (text.starts_with('O')) {
    throw InputError({array.file},
                     "holds pickled Python objects; save it after .astype(float), or for labels "
                     "after .astype(str)");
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

std::string header_for(std::string_view type, const Array::Shape& extents) {
  std::string shape;
  for (const std::size_t extent : extents) shape += fmt::format("{},", extent);
  std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", type, shape);
  // The format aligns the data, which follows 10 fixed bytes and the header, to 64 bytes.
  header.append(63 - (10 + header.size()) % 64, ' ');
  header += '\n';
  const std::string sizes{1, 0, static_cast<char>(header.size()),
                          static_cast<char>(header.size() >> 8)};
  return std::string(kMagic) + sizes + header;
}

std::string header_for(const Array& array) {
  return header_for((bytes_of(array.type()) == 1 ? '|' : '<') + numpy_name(array.type()),
                    array.shape());
}

std::string_view data_of(const Array& array) {
  return {reinterpret_cast<const char*>(array.bytes().data()), array.bytes().size()};
}

void write_plain(const std::filesystem::path& path, const Array& array) {
  AtomicFile file(path);
  file.write(header_for(array));
  file.write(data_of(array));
  file.commit();
}

/// Fills in all of the array but its type, and returns the header from that type on.
std::string_view read_layout(std::string_view bytes, StoredArray& array) {
  const std::string& file = array.file;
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

  const std::string_view order = value_of(header, "fortran_order", file);
  array.column_major = order.starts_with("True");
  if (!array.column_major && !order.starts_with("False")) damaged(file);
  array.shape = read_shape(value_of(header, "shape", file), file);
  array.data = bytes.substr(start + length);
  return value_of(header, "descr", file);
}

}  // namespace

bool is_npy(std::string_view bytes) { return bytes.starts_with(kMagic); }

StoredArray parse_npy(std::string_view bytes, const std::string& file) {
  StoredArray array{.file = file};
  read_type(read_layout(bytes, array), array);
  array.check_size();
  return array;
}

std::optional<std::vector<std::string>> parse_npy_texts(std::string_view bytes,
                                                        const std::string& file) {
  if (!is_npy(bytes)) return std::nullopt;
  StoredArray array{.file = file};
  const std::string_view type = read_layout(bytes, array);
  if (type.size() < 3 || (type[1] != 'U' && type[1] != 'S')) return std::nullopt;
  // Each string is padded with zeros to one length, in UTF-32 or in bytes.
  std::int32_t length = 0;
  std::from_chars(&type[2], type.data() + type.size(), length);
  if (length <= 0) damaged(file);
  array.type = type[1] == 'U' ? Type::u32 : Type::u8;
  array.big_endian = type[0] == '>';
  array.column_major = false;
  array.shape.push_back(length);
  array.check_size();

  const Array characters = array.to_array(array.type);
  std::vector<std::string> texts(characters.size() / length);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (array.type == Type::u8) {
      texts[i] = array.data.substr(i * length, length);
    } else {
      icu::UnicodeString::fromUTF32(&characters.view<UChar32>()[i * length], length)
          .toUTF8String(texts[i]);
    }
    texts[i].resize(texts[i].find_last_not_of('\0') + 1);
  }
  return texts;
}

std::string npy_bytes(const Array& array) { return header_for(array).append(data_of(array)); }

std::string npy_bytes(const std::vector<std::string>& texts, const Array::Shape& shape) {
  std::size_t length = 1;
  for (const std::string& text : texts) length = std::max(length, code_points(text).size());
  Array characters(Type::u32, {texts.size(), length});
  for (std::size_t i = 0; i < texts.size(); ++i)
    std::ranges::copy(code_points(texts[i]), &characters.view<std::uint32_t>()[i * length]);
  return header_for(fmt::format("<U{}", length), shape).append(data_of(characters));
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
