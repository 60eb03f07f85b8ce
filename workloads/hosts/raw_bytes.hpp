// Files that a workload takes as they are.
#pragma once

#include <algorithm>
#include <filesystem>
#include <string_view>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/file.hpp"
#include "workloads/data/array.hpp"

namespace hdcsim {

inline Array byte_array(std::string_view bytes) {
  Array array(Type::u8, {bytes.size()});
  std::ranges::copy(bytes, array.view<char>().begin());
  return array;
}

inline Array read_byte_array(const std::filesystem::path& path, std::size_t most) {
  const std::string bytes = read_bytes(path);
  if (bytes.size() > most)
    throw InputError({path.string()},
                     fmt::format("it has {} bytes; the most is {}", bytes.size(), most));
  return byte_array(bytes);
}

}  // namespace hdcsim
