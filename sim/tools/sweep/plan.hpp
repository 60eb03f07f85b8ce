// What a sweep simulates: workloads or traces, and the machine and parameters of each point.
#pragma once

#include <set>

#include "sim/run/subject.hpp"
#include "sim/tools/sweep/axis.hpp"

namespace hdcsim::sweep {

struct Request {
  std::vector<std::string> suite;  ///< workloads or traces, which each point runs
  std::string architecture = "default";
  std::vector<std::string> architecture_settings;  ///< KEY=VALUE, for every point
  std::vector<std::string> workload_settings;
  std::vector<std::string> varied;  ///< KEY=V1,V2,...
  std::string points;               ///< a file that lists them, in place of that
  std::optional<std::uint64_t> sample;
  std::int64_t sample_seed = 1;
  Fitting fitting;
  Mode mode = Mode::timed;
  std::optional<std::uint64_t> max_cycles;
  std::filesystem::path folder;  ///< where the results go
};

/// A point is known by its row in the results, from 0.
class Plan {
 public:
  /// Throws InputError for a mistake that every point would share.
  explicit Plan(Request request);

  [[nodiscard]] const Request& request() const { return request_; }
  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
  [[nodiscard]] std::size_t size() const { return points_.size(); }

  [[nodiscard]] const Constant& value(std::size_t row, std::size_t axis) const {
    return axes_[axis].values[points_[row][axis]];
  }
  /// "dim=512 shared.banks=8"
  [[nodiscard]] std::string label(std::size_t row) const;
  /// The same for the same values, in whichever grid they stand.
  [[nodiscard]] std::string identity(std::size_t row) const;

  /// Throws InputError if the point's values make no machine.
  [[nodiscard]] Architecture architecture(std::size_t row) const;
  [[nodiscard]] const Technology& technology(const Architecture& architecture) const;
  /// The suite, with the point's settings.
  [[nodiscard]] std::vector<Subject> subjects(std::size_t row) const;
  /// Points for which this is the same differ only in their machine.
  [[nodiscard]] std::vector<std::string> workload_settings(std::size_t row) const;

 private:
  void add_axis(Axis axis);
  void add_base(const std::string& name);

  Request request_;
  std::vector<Subject> subjects_;
  std::vector<std::set<std::string>> keys_;  ///< of the parameters of each of those
  std::map<std::string, Architecture> bases_;
  mutable std::map<std::string, Technology> technologies_;  ///< each is read once
  std::vector<Axis> axes_;
  std::vector<Point> points_;
};

}  // namespace hdcsim::sweep
