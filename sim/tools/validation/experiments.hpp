// The two ways in which a row of measurements is repeated on a simulated machine.
#pragma once

#include <filesystem>

#include "base/document.hpp"

namespace hdcsim {

/// Runs the table's workload with the row's values in its parameters, and works out the figure.
double run_workload_row(const Node& table, const Constants& row,
                        const std::filesystem::path& probes);

/// The cycles that one more access of the row's pattern takes, over all its threads.
double run_access_row(const Node& table, const Constants& row);

}  // namespace hdcsim
