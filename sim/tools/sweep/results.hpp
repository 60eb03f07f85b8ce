// A sweep as a table: a row a point, with the user's own columns, constraints and Pareto front.
#pragma once

#include "sim/report/report.hpp"
#include "sim/tools/sweep/outcome.hpp"
#include "sim/tools/sweep/plan.hpp"

namespace hdcsim::sweep {

struct Objective {
  std::string column;
  bool maximise = false;
};

/// What the user asks of the points. Changing it simulates nothing again.
struct Question {
  std::vector<Assignment> columns;       ///< names and their expressions
  std::vector<std::string> constraints;  ///< expressions
  std::vector<Objective> objectives;     ///< if none: time, energy, area and accuracy
};

struct Row {
  Constants cells;  ///< by column; a failed point lacks most
  Outcome::Status status = Outcome::Status::ok;
  bool feasible = false;  ///< it ran correctly, and meets its clock and every constraint
  bool pareto = false;    ///< no feasible point is as good in every objective and better in one
  std::vector<std::string> warnings;

  /// Nothing for text, a NaN or an empty cell.
  [[nodiscard]] std::optional<double> number(const std::string& column) const;
};

struct Results {
  /// Throws InputError if the question makes sense for no point that ran.
  static Results tabulate(const Plan& plan, const std::vector<Outcome>& outcomes,
                          const Question& question);

  std::vector<std::string> columns;
  std::vector<std::string> headline;  ///< the few columns that a summary shows
  std::vector<Objective> objectives;
  std::vector<std::string> constraints;
  std::vector<Row> rows;
  std::vector<std::size_t> front;  ///< rows, the best in the first objective first
};

/// Refuses, before anything runs, a varied key or a new column that has another column's name.
void check_column_names(const Plan& plan, const Question& question);

/// The outcome of a point that need not be simulated, because its machine misses its clock or a
/// constraint that no run can change.
std::optional<Outcome> pruned(const Plan& plan, std::size_t row, const Question& question);

/// Its data is the rows of results.csv.
report::Report sweep_report(const Plan& plan, const Results& results);

}  // namespace hdcsim::sweep
