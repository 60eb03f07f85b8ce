// An assembled program: its instructions, its entry points, and where each line came from.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "isa/instruction.hpp"

namespace hdcsim {

/// A source line. Inside a macro, `caller` is the origin of the line that used the macro.
struct Origin {
  std::string file;
  std::uint32_t line = 0;
  std::string text;
  std::optional<std::uint32_t> caller;

  /// Without its folders, so that how its path was spelt changes no report.
  [[nodiscard]] std::string file_name() const { return file.substr(file.rfind('/') + 1); }
  [[nodiscard]] std::string cited() const {
    return file_name() + ':' + std::to_string(line) + ": " + text;
  }
};

/// An entry point, and the instructions [first, end) that it can reach.
struct Kernel {
  std::string name;
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  std::uint64_t shared_bytes = 0;
  std::array<std::uint32_t, kRegisterFiles.size()> registers{};

  /// One more than the highest register of `file` that it names.
  [[nodiscard]] std::uint32_t used(File file) const {
    return registers[static_cast<std::size_t>(file)];
  }
};

struct Launch;

struct Program {
  std::vector<Instruction> code;
  std::vector<Kernel> kernels;
  std::map<std::string, std::size_t, std::less<>> kernel_numbers;
  std::vector<Origin> origins;
  std::multimap<std::uint32_t, std::string> labels;  ///< by instruction index
  std::vector<std::string> buffers;                  ///< names, from kFirstBufferSegment up

  /// Returns false if there is one of that name already.
  bool add_kernel(const Kernel& kernel);
  /// Forgets the other kernels.
  void keep_launched(const std::vector<Launch>& launches);

  /// Throws InputError at `asked_at` if there is no such kernel.
  [[nodiscard]] const Kernel& kernel(std::string_view name, const Location& asked_at = {}) const;

  /// "file:line: text", then an indented line for each macro use that led there.
  [[nodiscard]] std::string source_of(const Instruction& instruction) const;
};

/// What a buffer's name stands for.
inline std::int64_t buffer_address(std::size_t buffer) {
  return static_cast<std::int64_t>(segment_address(kFirstBufferSegment + buffer));
}

/// A grid of groups of threads that all start at one kernel.
struct Launch {
  static constexpr std::uint32_t kMaxThreads = 4096;
  static constexpr std::size_t kMaxArguments = 64;
  static constexpr std::uint32_t kMaxGridSide = INT32_MAX;

  std::string name;
  std::string kernel;
  std::uint32_t groups_x = 1;
  std::uint32_t groups_y = 1;
  std::uint32_t threads = 1;            ///< in each group
  std::vector<std::int64_t> arguments;  ///< for `id.argument`: numbers and addresses

  [[nodiscard]] std::uint64_t groups() const { return std::uint64_t{groups_x} * groups_y; }
};

/// "launch 'train', group 2, thread 5", for messages.
std::string describe_thread(const Launch& launch, std::uint64_t group, std::uint32_t thread);

}  // namespace hdcsim
