// The figures of a run. One row in figures.cpp puts a figure in the text, the JSON and the page of
// `run`, in `compare`, and in a sweep's results.csv, where objectives and constraints can name it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/report/report.hpp"
#include "sim/tools/profile/analysis.hpp"

namespace hdcsim {

struct RunFigure {
  /// What decides it. A run with no machine has only the program's figures.
  enum class Source : std::uint8_t { program, machine, estimate };

  /// What a figure is computed from.
  struct Facts {
    const RunResult& result;
    const Analysis& analysis;
    const Statistics& statistics;  ///< of the whole run, or of one launch
  };

  std::string key;     ///< in the JSON; an estimate's is under `estimate`
  std::string column;  ///< in a sweep; empty for none
  std::string label;   ///< for people; empty if only scripts need it
  std::string unit;    ///< as number_text takes it
  Source source;
  Json (*compute)(const Facts&);
  bool per_launch = false;  ///< each launch has it too

  /// Null if the run has no such figure.
  [[nodiscard]] Json value(const Study& study) const { return value(study, study.result.total); }
  [[nodiscard]] Json value(const Study& study, const Statistics& launch) const;
  /// `at` is the place of the run in the JSON: "" for a run on its own.
  [[nodiscard]] report::Cell cell(const Study& study, const std::string& at = "") const;
  /// The label, marked if it is an estimate's.
  [[nodiscard]] std::string heading() const;
};

/// In the order in which reports give them.
const std::vector<RunFigure>& run_figures();

}  // namespace hdcsim
