// The native side of a shipped workload. A file shipped/NAME/host.cpp that defines NAME_host() is
// found by the build, and a workload file asks for it with `host = "NAME"`.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/constant.hpp"
#include "workloads/data/array.hpp"

namespace hdcsim {

struct Job;

/// What a buffer should hold at the end.
struct Expected {
  Array values;
  std::vector<double> bounds;  ///< for `check = "bound"`: the error allowed in each element
};

using Expectations = std::map<std::string, Expected>;
using Metrics = std::vector<std::pair<std::string, Constant>>;

/// The launches of one name, if they alone touch a stretch of some buffers.
struct Part {
  std::string name;
  std::map<std::string, std::pair<std::size_t, std::size_t>> stretches;  ///< first element, and end
};

class Host {
 public:
  virtual ~Host() = default;

  /// Reads the users' files, and gives the job its input buffers and the constants that follow.
  /// It runs before anything in the workload file is evaluated.
  virtual void prepare(Job& /*job*/) {}

  /// Runs the native reference kernel on the buffers as they are before the first launch.
  virtual Expectations reference(const Job& job) = 0;

  /// If its work falls into parts that share no data, a run need hold only one at a time. Each has
  /// stretches of the same buffers, further on than those of the one before.
  [[nodiscard]] virtual std::vector<Part> parts() const { return {}; }
  /// As `reference`, for the stretches of one part.
  virtual Expectations reference_of_part(const Job& /*job*/, std::size_t /*part*/) { return {}; }

  /// What it has to say about the inputs. These are among the metrics in every mode.
  [[nodiscard]] virtual Metrics remarks() const { return {}; }

  /// The workload's own results, from the buffers as the simulated program left them.
  virtual Metrics score(const Job& /*job*/) { return {}; }

  /// The file that `--dump model=FILE` writes; empty if the workload has no model to save.
  [[nodiscard]] virtual std::string saved_model(const Job& /*job*/) const { return {}; }

  /// All that `reference` leaves for `score`, since a sweep restores this in place of calling it.
  Metrics noted;
};

}  // namespace hdcsim
