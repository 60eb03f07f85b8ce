#include "sim/tools/sweep/results.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "isa/assembler/expression.hpp"
#include "sim/tools/summary/figures.hpp"

namespace hdcsim::sweep {
namespace {

using Names = std::vector<std::string>;

/// The status, and the figures that the machine decides: what a sweep is usually for.
Names leading_columns() {
  Names names{"status"};
  for (const RunFigure& figure : run_figures()) {
    if (!figure.column.empty() && figure.source != RunFigure::Source::program)
      names.push_back(figure.column);
  }
  return names;
}

bool holds(const Names& names, const std::string& name) {
  return std::ranges::count(names, name) > 0;
}
void add_once(Names& names, const std::string& name) {
  if (!holds(names, name)) names.push_back(name);
}
bool reserved(const std::string& name) {
  static const Names own{"status",   "feasible", "pareto",  "reason",
                         "warnings", "notes",    "checked", "saturations"};
  return holds(own, name) ||
         (!name.empty() && std::ranges::count(run_figures(), name, &RunFigure::column) > 0);
}

Names varied_columns(const Plan& plan) {
  Names names;
  for (const Axis& axis : plan.axes()) names.push_back(axis.column);
  return names;
}

/// Every number as a float, so that `cycles / tests` does not round down.
Constants operands_of(const Row& row) {
  Constants operands = row.cells;
  for (auto& [name, value] : operands) {
    if (const auto* integer = std::get_if<std::int64_t>(&value)) {
      value = static_cast<double>(*integer);
    } else if (const std::string text = constant_text(value); text == "true" || text == "false") {
      value = std::int64_t{text == "true" ? 1 : 0};
    }
  }
  return operands;
}

/// Calls `use` on each row that ran correctly. Points can differ in their columns, so an error
/// counts only if it comes from all of them.
void for_good_rows(std::vector<Row>& rows, const std::function<void(Row&)>& use) {
  std::string error;
  bool worked = false;
  for (Row& row : rows) {
    if (row.status != Outcome::Status::ok) continue;
    try {
      use(row);
      worked = true;
    } catch (const InputError& refusal) {
      if (error.empty()) error = refusal.what();
    }
  }
  if (!worked && !error.empty()) throw InputError(error);
}

void apply_constraint(std::vector<Row>& rows, const std::string& constraint) {
  const Location where{"--require " + constraint};
  for_good_rows(rows, [&](Row& row) {
    const bool so_far = std::exchange(row.feasible, false);
    const Constant value = evaluate(constraint, operands_of(row), where);
    if (!std::holds_alternative<std::int64_t>(value))
      throw InputError(where, "expected a comparison, such as 'area_mm2 <= 2'");
    row.feasible = so_far && std::get<std::int64_t>(value) != 0;
  });
}

std::vector<Objective> choose_objectives(Results& results, const Question& question) {
  for (const Objective& objective : question.objectives) {
    for_good_rows(results.rows, [&](Row& row) {
      if (row.number(objective.column)) return;
      throw InputError(fmt::format("'{}' is not a column of numbers{}", objective.column,
                                   row.cells.contains(objective.column)
                                       ? ""
                                       : suggestion(objective.column, results.columns)));
    });
  }
  if (!question.objectives.empty()) return question.objectives;
  std::vector<Objective> usual{{"seconds"}, {"energy_j"}, {"area_mm2"}, {"accuracy", true}};
  std::erase_if(usual, [&](const Objective& objective) {
    return std::ranges::none_of(
        results.rows, [&](const Row& row) { return row.number(objective.column).has_value(); });
  });
  return usual;
}

/// In lexical order of their costs, a point can be dominated only by one already on the front.
std::vector<std::size_t> pareto_front(const std::vector<Row>& rows,
                                      const std::vector<Objective>& objectives) {
  using Costs = std::vector<double>;
  std::vector<std::pair<Costs, std::size_t>> candidates;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    Costs costs;
    for (const Objective& objective : objectives) {
      if (const auto number = rows[i].number(objective.column))
        costs.push_back(objective.maximise ? -*number : *number);
    }
    if (rows[i].feasible && costs.size() == objectives.size()) candidates.emplace_back(costs, i);
  }
  std::ranges::sort(candidates);
  std::vector<std::size_t> front;
  std::vector<Costs> best;
  for (const auto& candidate : candidates) {
    const auto dominates = [&](const Costs& other) {
      return other != candidate.first &&
             std::ranges::equal(other, candidate.first, std::less_equal{});
    };
    if (std::ranges::any_of(best, dominates)) continue;
    if (best.empty() || best.back() != candidate.first) best.push_back(candidate.first);
    front.push_back(candidate.second);
  }
  return front;
}

/// Fills the rows, and orders the columns from the most to the least often wanted.
Results lay_out(const Plan& plan, const std::vector<Outcome>& outcomes, const Question& question) {
  const Names varied = varied_columns(plan);
  Names added;
  for (const Assignment& column : question.columns) added.push_back(column.key);
  Names metrics;
  Names details;
  Results results{.headline = varied, .constraints = question.constraints};
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const Outcome& outcome = outcomes[i];
    Row row{{{"status", name_of(outcome.status)}, {"reason", outcome.reason}},
            outcome.status,
            outcome.status == Outcome::Status::ok};
    row.warnings = outcome.warnings;
    row.cells["warnings"] = fmt::format("{}", fmt::join(row.warnings, " | "));
    for (std::size_t axis = 0; axis < varied.size(); ++axis)
      row.cells[varied[axis]] = plan.value(i, axis);
    for (const Figure& figure : outcome.figures) {
      const std::string& own = figure.column;
      const bool taken = reserved(own) || holds(varied, own) || holds(added, own);
      const std::string name = figure.is_metric && taken ? "metrics." + own : own;
      row.cells[name] = figure.value;
      add_once(figure.is_metric ? metrics : details, name);
    }
    for (const char* met : {"estimate.clock_met", "estimate.sample_rate_met"}) {
      if (const auto cell = row.cells.find(met);
          cell != row.cells.end() && constant_text(cell->second) == "false")
        row.feasible = false;
    }
    results.rows.push_back(std::move(row));
  }
  for (const Names& group : {varied, leading_columns(), metrics, added,
                             Names{"feasible", "pareto", "reason", "warnings"}, details}) {
    for (const std::string& name : group) add_once(results.columns, name);
  }
  return results;
}

}  // namespace

std::optional<double> Row::number(const std::string& column) const {
  const auto cell = cells.find(column);
  if (cell == cells.end()) return std::nullopt;
  if (const auto* integer = std::get_if<std::int64_t>(&cell->second))
    return static_cast<double>(*integer);
  const auto* real = std::get_if<double>(&cell->second);
  return real != nullptr && !std::isnan(*real) ? std::optional(*real) : std::nullopt;
}

void check_column_names(const Plan& plan, const Question& question) {
  Names names = varied_columns(plan);
  for (const std::string& name : names) {
    if (reserved(name))
      throw InputError(fmt::format("'{0}' is a column of the results; vary workload.{0}", name));
  }
  for (const Assignment& column : question.columns) {
    require_identifier({.key = column.key, .where = column.where()});
    if (reserved(column.key) || holds(names, column.key))
      throw InputError(column.where(), fmt::format("there is already a column '{}'", column.key));
    names.push_back(column.key);
  }
}

std::optional<Outcome> pruned(const Plan& plan, std::size_t row, const Question& question) {
  Outcome outcome{Outcome::Status::pruned};
  try {
    const Architecture machine = plan.architecture(row);
    const Die die(machine, plan.technology(machine));
    outcome.figures = {{"area_mm2", die.total(&DieUnit::square_mm)},
                       {"estimate.max_clock_ghz", die.max_clock_ghz()},
                       {"estimate.clock_met", die.meets_clock() ? "true" : "false"}};
    if (!die.meets_clock()) outcome.reason = "it misses its clock";
  } catch (const InputError&) {
    return std::nullopt;  // its run says why
  }
  Row known;
  for (const Figure& figure : outcome.figures) known.cells[figure.column] = figure.value;
  for (std::size_t axis = 0; axis < plan.axes().size(); ++axis)
    known.cells[plan.axes()[axis].column] = plan.value(row, axis);
  const auto if_known = [&](const std::string& expression) -> std::optional<Constant> {
    try {
      return evaluate(expression, operands_of(known), {});
    } catch (const InputError&) {
      return std::nullopt;
    }
  };
  for (const Assignment& column : question.columns) {
    if (const auto value = if_known(column.value)) known.cells[column.key] = *value;
  }
  for (const std::string& constraint : question.constraints) {
    if (if_known(constraint) == Constant(std::int64_t{0}))
      outcome.reason = "it fails " + constraint;
  }
  return outcome.reason.empty() ? std::nullopt : std::optional(outcome);
}

Results Results::tabulate(const Plan& plan, const std::vector<Outcome>& outcomes,
                          const Question& question) {
  Results results = lay_out(plan, outcomes, question);
  for (const Assignment& column : question.columns) {
    for_good_rows(results.rows, [&](Row& row) {
      row.cells[column.key] = evaluate(column.value, operands_of(row), column.where());
    });
  }
  for (const std::string& constraint : question.constraints)
    apply_constraint(results.rows, constraint);
  results.objectives = choose_objectives(results, question);
  results.front = pareto_front(results.rows, results.objectives);
  for (const std::size_t row : results.front) results.rows[row].pareto = true;
  for (Row& row : results.rows) {
    row.cells["feasible"] = std::string(row.feasible ? "true" : "false");
    row.cells["pareto"] = std::string(row.pareto ? "true" : "false");
  }
  for (const Objective& objective : results.objectives)
    add_once(results.headline, objective.column);
  if (holds(results.columns, "accuracy")) add_once(results.headline, "accuracy");
  for (const Assignment& column : question.columns) add_once(results.headline, column.key);
  return results;
}

}  // namespace hdcsim::sweep
