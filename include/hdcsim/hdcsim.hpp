// hdcsim as a library: runs a workload, or replays a trace, on an architecture. Needs C++17.
// Call it from one thread at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace hdcsim {

/// Has the message that the command line would print.
class Error : public std::runtime_error {
 public:
  enum class Kind {
    bad_input,  ///< a file, parameter or setting is wrong
    fault,      ///< the simulated program faulted, deadlocked or reached the cycle limit
  };

  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  [[nodiscard]] Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

/// A copy of one of a workload's buffers.
struct BufferData {
  std::string name;
  std::string type;  ///< as in a workload file: "i32", "f32", ...
  std::vector<std::size_t> shape;
  std::vector<std::byte> bytes;  ///< row-major

  /// The elements. Throws Error unless T is as wide as they are.
  template <class T>
  [[nodiscard]] std::vector<T> as() const {
    static_assert(std::is_trivially_copyable_v<T>);
    std::size_t count = 1;
    for (const std::size_t extent : shape) count *= extent;
    if (count * sizeof(T) != bytes.size())
      throw Error(Error::Kind::bad_input, "buffer '" + name + "' holds " + type);
    std::vector<T> values(count);
    if (count > 0) std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  }
};

/// The options of `hdcsim run`.
struct Setup {
  enum class Mode { timed, functional, timing };

  std::string architecture = "default";           ///< a shipped name or a path
  std::map<std::string, std::string> settings;    ///< of the architecture, as `--set`
  std::map<std::string, std::string> parameters;  ///< of the workload, as `-p`
  /// What buffers hold at the start, in place of the workload's own values. The sizes must agree.
  std::map<std::string, std::vector<std::byte>> inputs;
  Mode mode = Mode::timed;
  std::optional<std::uint64_t> max_cycles;  ///< in place of the workload's own; 0 for no limit
  std::string technology;                   ///< in place of the architecture's own
  std::string trace;                        ///< a file in which to record the run

  template <class T>
  void set_input(const std::string& buffer, const std::vector<T>& values) {
    static_assert(std::is_trivially_copyable_v<T>);
    const auto* first = reinterpret_cast<const std::byte*>(values.data());
    inputs[buffer].assign(first, first + values.size() * sizeof(T));
  }
};

/// What a run found. The names are those of the JSON. Copies share their data.
class Result {
 public:
  using Metric = std::variant<std::int64_t, double, std::string>;

  [[nodiscard]] std::uint64_t cycles() const;
  [[nodiscard]] std::uint64_t instructions() const;
  [[nodiscard]] std::uint64_t cores() const;
  [[nodiscard]] double seconds() const;
  /// Core-cycles by cause, which sum to cycles() x cores().
  [[nodiscard]] std::map<std::string, std::uint64_t> breakdown() const;
  [[nodiscard]] std::map<std::string, std::uint64_t> counters() const;
  [[nodiscard]] std::map<std::string, Metric> metrics() const;

  /// Whether the outputs equal the reference's; nothing, if nothing was checked.
  [[nodiscard]] std::optional<bool> passed() const;
  /// A sentence for each buffer that differs.
  [[nodiscard]] std::vector<std::string> mismatches() const;
  /// A sentence for each thing that makes the results doubtful.
  [[nodiscard]] std::vector<std::string> warnings() const;
  /// As the run left it. Throws Error after a replay or in timing mode, which have no values.
  [[nodiscard]] BufferData buffer(const std::string& name) const;

  /// What `--json` writes.
  [[nodiscard]] std::string json() const;

  struct Parts;  ///< private to the library
  explicit Result(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

 private:
  std::shared_ptr<const Parts> parts_;
};

// A workload is a shipped name or a path. These throw Error.

Result run(const std::string& workload, const Setup& setup = {});

/// A trace has no parameters, inputs or modes.
Result replay(const std::string& trace, const Setup& setup = {});

/// The workload's buffers as they are before it runs.
std::vector<BufferData> initial_buffers(const std::string& workload, const Setup& setup = {});

}  // namespace hdcsim

// The CMake package says where it found the presets and workloads; this tells the library.
#ifdef HDCSIM_LIBRARY_DATA
extern "C" [[gnu::weak]] const char* hdcsim_library_data() { return HDCSIM_LIBRARY_DATA; }
#endif
