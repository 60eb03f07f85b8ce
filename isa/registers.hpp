// The register files of a thread. Each is one row here, and its storage in Thread.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace hdcsim {

/// A register's number among those of all files.
using RegisterId = std::uint16_t;

struct RegisterFile {
  /// Bytes can be read as any type. Numbers keep the type that they were given.
  enum class Holds : std::uint8_t { bytes, bits, numbers };
  enum Trait : std::uint8_t {
    discardable = 1,  ///< `_` may stand for a result
    sized = 2,        ///< a register is as large as its contents, and counts as the thread's state
    bulk = 4,         ///< timing mode skips the arithmetic on it
  };

  char letter;
  std::uint8_t count;
  std::string_view name;
  std::string_view directive;  ///< the one that names its registers
  Holds holds;
  unsigned traits = 0;
  RegisterId first = 0;

  [[nodiscard]] constexpr bool is(Trait trait) const { return (traits & trait) != 0; }
};

inline constexpr auto kRegisterFiles = [] {
  using enum RegisterFile::Holds;
  using enum RegisterFile::Trait;
  auto files = std::to_array<RegisterFile>({
      {'r', 64, "scalar", ".scalar", bytes, discardable},
      {'v', 64, "vector", ".vector", bytes, discardable | sized},
      {'f', 16, "flag", ".flag", bits},
      {'h', 32, "hypervector", ".hyper", bits, sized | bulk},
      {'c', 16, "counter", ".counter", numbers, sized | bulk},
      {'x', 8, "tile X", ".tile_x", numbers, sized | bulk},
      {'y', 8, "tile Y", ".tile_y", numbers, sized | bulk},
      {'z', 16, "accumulator", ".tile_z", numbers, sized | bulk},
  });
  for (std::size_t i = 1; i < files.size(); ++i)
    files[i].first = static_cast<RegisterId>(files[i - 1].first + files[i - 1].count);
  return files;
}();
inline constexpr RegisterId kRegisterCount =
    kRegisterFiles.back().first + kRegisterFiles.back().count;

/// The row of the file with that letter; past the last if there is none.
constexpr std::uint8_t file_row(char letter) {
  std::uint8_t row = 0;
  while (row < kRegisterFiles.size() && kRegisterFiles[row].letter != letter) ++row;
  return row;
}

/// A row of kRegisterFiles. Only those that code singles out need a name.
// clang-format off
enum class File : std::uint8_t {
  scalar = file_row('r'), vector = file_row('v'), flag = file_row('f'), hyper = file_row('h'),
  counter = file_row('c'), x = file_row('x'), y = file_row('y'), z = file_row('z'),
};
// clang-format on

constexpr const RegisterFile& describe(File file) {
  return kRegisterFiles[static_cast<std::size_t>(file)];
}

struct Register {
  File file = File::scalar;
  std::uint8_t index = 0;

  static constexpr Register with_id(RegisterId id) {
    std::size_t row = kRegisterFiles.size() - 1;
    while (id < kRegisterFiles[row].first) --row;
    return {static_cast<File>(row), static_cast<std::uint8_t>(id - kRegisterFiles[row].first)};
  }
  [[nodiscard]] constexpr RegisterId id() const {
    return static_cast<RegisterId>(describe(file).first + index);
  }
  [[nodiscard]] std::string name() const { return describe(file).letter + std::to_string(index); }
};

}  // namespace hdcsim
