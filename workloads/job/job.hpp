// A workload made ready to run: its buffers filled, its program assembled, its launches listed.
#pragma once

#include <deque>
#include <optional>

#include "isa/analysis/timing_plan.hpp"
#include "isa/execution/address_space.hpp"
#include "workloads/data/reading.hpp"
#include "workloads/job/fit.hpp"
#include "workloads/job/host.hpp"
#include "workloads/job/workload.hpp"

namespace hdcsim {

/// How an output is compared with what is expected.
struct Comparison {
  enum class Kind : std::uint8_t { none, exact, any_order, bound };

  Kind kind = Kind::none;
  double absolute = 0;
  double relative = 0;
  bool signed_zeros = true;  ///< 0 and -0 differ in an exact check
};

struct JobBuffer {
  std::string name;
  Array array;
  Comparison comparison;
  std::optional<Expected> expected;  ///< from the workload file; otherwise the host gives it
  Location declared_at;
  Array::Shape hollow_shape;
  std::optional<Array>
      random_range;  ///< the least and the most of its random values, if it has those
};

/// What a job is loaded for.
struct Loading {
  Fit fit;
  bool for_timing = false;  ///< it can run in that mode only, and its unneeded buffers stay empty
  bool in_parts = false;    ///< nobody reads its buffers afterwards, so it need not hold them whole
  /// What buffers hold at the start, in place of the workload's own values.
  std::map<std::string, std::vector<std::byte>> inputs;
  bool inputs_known = true;  ///< false if any buffer may hold something else when the run starts
};

struct Job {
  /// An endless program ends here unless the workload or the user sets another limit.
  static constexpr std::uint64_t kDefaultMaxCycles = 1'000'000'000;

  /// `library` is the folder of assembly files that any program may include.
  static Job prepare(const Workload& workload, const std::filesystem::path& library,
                     const Loading& loading);

  // A parameter or constant. These throw InputError if it is absent or of another kind.
  [[nodiscard]] std::int64_t integer(std::string_view name) const;
  [[nodiscard]] std::size_t size(std::string_view name) const;   ///< an integer from 0
  [[nodiscard]] std::size_t count(std::string_view name) const;  ///< from 1
  [[nodiscard]] double real(std::string_view name) const;
  [[nodiscard]] const std::string& text(std::string_view name) const;

  /// Adds a buffer, and the constants NAME.rows, NAME.columns, NAME.size and NAME.bytes.
  JobBuffer& provide(const std::string& name, Array array);
  [[nodiscard]] const JobBuffer* find(std::string_view name) const;
  /// One that is known to be there, to change it.
  JobBuffer& buffer(std::string_view name);
  [[nodiscard]] const Array& array(std::string_view name) const;
  /// The same, if its elements are of that type.
  [[nodiscard]] const Array& array(std::string_view name, Type type) const;

  /// How many buffers are the workload's own. The compiler's come after them.
  [[nodiscard]] std::size_t own_buffers() const;

  /// The buffers as the simulated program addresses them.
  std::vector<Buffer> memory();

  /// Those of the workload file, then those of the host.
  [[nodiscard]] Metrics metrics() const;

  /// Says, once, what makes the results doubtful. Every report of the run repeats it.
  void warn(const std::string& sentence) const;
  /// The same, for a reader to call.
  [[nodiscard]] Warn warner() const { return std::bind_front(&Job::warn, this); }
  /// Throws an InputError that names the workload.
  [[noreturn]] void refuse(std::string_view cause) const;

  Workload workload;
  Loading loading;
  Constants constants;
  std::deque<JobBuffer> buffers;
  std::string more_statements;               ///< from the host, to follow those of a tensor program
  std::shared_ptr<const Compiled> compiled;  ///< if the program is a tensor program
  Program program;
  std::vector<Launch> launches;               ///< neighbours with one name are reported as one
  std::unique_ptr<Host> host;                 ///< null if the workload has none
  mutable std::vector<std::string> warnings;  ///< scoring a finished job may add to them
  DataRead data;                              ///< empty unless the host reads labelled data
  std::vector<Part> parts;                    ///< if it is held a part at a time
  std::optional<TimingPlan> timing_plan;
  std::uint64_t max_cycles = kDefaultMaxCycles;
  std::map<std::string, std::string>
      hashes;  ///< of the workload, its assembly and its input buffers
};

}  // namespace hdcsim
