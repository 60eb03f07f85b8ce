// Users' matrices, into and out of the dense workloads.
#pragma once

#include <fmt/core.h>

#include "base/file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"
#include "workloads/data/files.hpp"
#include "workloads/job/seeded_random.hpp"

namespace hdcsim::test {

class Matrices {
 public:
  /// `NAME=FILE`, for a file with this text.
  [[nodiscard]] std::string csv(const std::string& name, const std::string& text) const {
    return name + "=" + folder_.write(name + ".csv", text).string();
  }

  /// The same for a .npy file.
  [[nodiscard]] std::string npy(const std::string& name, const Array& array) const {
    write_array(folder_.path() / (name + ".npy"), array);
    return name + "=" + (folder_.path() / (name + ".npy")).string();
  }

  /// Random numbers, among them zeros of both signs and subnormals, and a few that are not finite.
  [[nodiscard]] std::string awkward(const std::string& name, std::size_t rows,
                                    std::size_t columns) const {
    constexpr std::array kTiny{"0", "-0", "1e-40", "-1e-45", "3e-6", "1e-310"};
    constexpr std::array kNotFinite{"nan", "inf", "-inf"};
    SeededRandom random(1, name);
    std::vector<std::string> cells(rows * columns);
    for (std::string& cell : cells) {
      cell = random.below(4) == 0 ? kTiny[random.below(kTiny.size())]
                                  : fmt::format("{:.6f}", random.uniform(-2, 2));
    }
    for (const char* cell : kNotFinite) cells[random.below(cells.size())] = cell;
    std::string text;
    for (std::size_t i = 0; i < cells.size(); ++i)
      text += cells[i] + ((i + 1) % columns == 0 ? "\n" : ",");
    return csv(name, text);
  }

  /// Runs a workload, whose check must pass, and returns the file that `--dump` makes of a buffer.
  [[nodiscard]] std::filesystem::path dump(const std::string& workload, const Arguments& parameters,
                                           const std::string& buffer,
                                           const std::string& extension = ".npy") const {
    std::filesystem::path file = folder_.path() / ("dumped-" + buffer + extension);
    run_checked(workload, parameters, {"--dump", buffer + "=" + file.string()});
    return file;
  }

  [[nodiscard]] std::string text(const std::string& workload, const Arguments& parameters,
                                 const std::string& buffer) const {
    return read_bytes(dump(workload, parameters, buffer, ".csv"));
  }

 private:
  TempDir folder_;
};

/// Requires that the check passes on every shipped architecture.
inline void run_everywhere(const std::string& workload, const Arguments& parameters) {
  for (const auto& file : std::filesystem::directory_iterator(source_dir() / "models/presets")) {
    if (file.path().extension() == ".toml")
      run_checked(workload, parameters, {"--arch", file.path().stem().string()});
  }
}

/// Values do not depend on the machine, so most sizes need none.
inline void run_untimed(const std::string& workload, const Arguments& parameters) {
  run_checked(workload, parameters, {"--mode", "functional"});
}

inline std::string set(const std::string& name, int value) {
  return fmt::format("{}={}", name, value);
}

}  // namespace hdcsim::test
