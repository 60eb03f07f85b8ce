// Simulates the measurements of real hardware that ship with hdcsim: `hdcsim validate`.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/document.hpp"
#include "sim/report/report.hpp"

namespace hdcsim {

struct ValidationPoint {
  std::string label;
  double measured = 0;
  double simulated = 0;
  bool scored = true;        ///< counts towards its table's error
  bool upper_bound = false;  ///< `measured` is only that, so anything less has no error

  [[nodiscard]] double error() const {
    return upper_bound && simulated < measured ? 0 : simulated / measured - 1;
  }
};

struct ValidationTable {
  std::string name;
  std::string architecture;
  std::string source;
  std::string role;  ///< whether the preset was fitted to it, or predicts it
  std::string unit;
  double target = 0;  ///< for the mean error
  std::vector<ValidationPoint> points;

  /// The mean of the scored points' absolute errors.
  [[nodiscard]] double mean_error() const;
  /// The scored points, the worst first.
  [[nodiscard]] std::vector<ValidationPoint> ranked() const;
};

/// Simulates the tables that `folder`/tables.toml lists: those in `names`, or all.
std::vector<ValidationTable> validate(const std::filesystem::path& folder,
                                      const std::vector<std::string>& names = {});

/// The page and the JSON have every point; the text has only the worst, unless `every_point`.
report::Report validation_report(const std::vector<ValidationTable>& tables, bool every_point);

/// Runs the table's workload with the row's values in its parameters, and works out the figure.
double run_workload_row(const Node& table, const Constants& row,
                        const std::filesystem::path& probes);

/// Composes the block that the row names, as synthesis would leave it, and works out the figure.
double build_circuit_row(const Node& table, const Constants& row);

/// Works out the figure from one unit of the machine's estimate.
double price_unit_row(const Node& table, const Constants& row);

/// Programs and reads many phase-change cells, and gives a statistic of their microsiemens.
double sample_cell_row(const Node& table, const Constants& row);

/// Replays the row's pattern of memory requests, and gives the metric that was measured.
double run_request_row(const Node& table, const Constants& row);

/// The cycles that one more access of the row's pattern takes, over all its threads.
double run_access_row(const Node& table, const Constants& row);

}  // namespace hdcsim
