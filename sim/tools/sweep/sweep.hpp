// Brings a sweep's folder up to date: the library behind `hdcsim sweep`.
#pragma once

#include "sim/tools/sweep/folder.hpp"
#include "sim/tools/sweep/plan.hpp"

namespace hdcsim::sweep {

using Rows = std::vector<std::size_t>;

/// Throws InputError if no point has both a machine and inputs that load, as after a slip in a
/// path.
void require_valid_point(const Plan& plan);

/// Each row's stored outcome if it holds for the inputs as they are now, and otherwise one with
/// the status `missing`. Throws InputError if the results would replace an input.
std::vector<Outcome> gather(const Plan& plan, const Folder& folder, const Rows& rows,
                            std::size_t jobs);

/// Those of the rows that have to be simulated, with whatever was stored for them set aside.
Rows clear_unfinished(const Plan& plan, const Folder& folder, const Rows& rows, std::size_t jobs);

/// Simulates the rows in worker processes, and stores each outcome before `done` hears of it.
void simulate_rows(const Plan& plan, const Folder& folder, const Rows& rows, std::size_t jobs,
                   const std::function<void(std::size_t row, const Outcome&)>& done);

/// Bad input and a fault of the program become the outcome's status and reason.
Outcome simulate_point(const Plan& plan, const Folder& folder, std::size_t row);

}  // namespace hdcsim::sweep
