// IDX, the format of MNIST and its relatives.
#include "base/error.hpp"
#include "workloads/data/stored_array.hpp"

namespace hdcsim {
namespace {

Type element_type(char code) {
  // clang-format off
  switch (code) {
    case 0x08: return Type::u8;
    case 0x09: return Type::i8;
    case 0x0B: return Type::i16;
    case 0x0C: return Type::i32;
    case 0x0D: return Type::f32;
    case 0x0E: return Type::f64;
    default:   return Type::none;
  }
  // clang-format on
}

}  // namespace

std::optional<StoredArray> parse_idx(std::string_view bytes, const std::string& file) {
  if (bytes.size() < 4 || bytes[0] != 0 || bytes[1] != 0 || element_type(bytes[2]) == Type::none)
    return std::nullopt;
  const std::size_t header = 4 + std::size_t{4} * static_cast<std::uint8_t>(bytes[3]);
  if (bytes.size() < header) throw InputError({file}, "the IDX header is cut short");
  StoredArray array;
  array.file = file;
  array.type = element_type(bytes[2]);
  array.big_endian = true;
  array.data = bytes.substr(header);
  for (std::size_t offset = 4; offset < header; offset += 4) {
    std::size_t extent = 0;
    for (const char c : bytes.substr(offset, 4))
      extent = extent << 8 | static_cast<std::uint8_t>(c);
    array.shape.push_back(extent);
  }
  array.check_size();
  return array;
}

}  // namespace hdcsim
