#include "sim/tools/sweep/sweep.hpp"

#include "base/processes.hpp"
#include "sim/tools/sweep/inputs.hpp"

namespace hdcsim::sweep {

std::vector<Outcome> gather(const Plan& plan, const Folder& folder, std::size_t jobs) {
  const Outcome missing{Outcome::Status::missing,
                        "it did not finish, or its inputs changed while the sweep ran"};
  std::vector<Outcome> outcomes(plan.size(), missing);
  // Points that differ only in their machine share their inputs, which are loaded once.
  std::map<std::vector<std::string>, Rows> sharing;
  for (std::size_t row = 0; row < plan.size(); ++row) {
    std::optional<Outcome> stored = folder.read(plan.identity(row));
    if (!stored) continue;
    if (stored->status != Outcome::Status::crashed)
      sharing[plan.workload_settings(row)].push_back(row);
    outcomes[row] = std::move(*stored);
  }
  Rows firsts;
  for (const auto& [settings, rows] : sharing) firsts.push_back(rows.front());
  run_in_workers(
      firsts, jobs, [&](std::size_t row) { return Inputs::load(plan, row).hash; },
      [&](std::size_t first, const Answer& hash) {
        for (const std::size_t row : sharing.at(plan.workload_settings(first))) {
          if (!hash.succeeded || outcomes[row].fingerprint != fingerprint(plan, row, hash.text))
            outcomes[row] = missing;
        }
      });
  return outcomes;
}

Rows clear_unfinished(const Plan& plan, const Folder& folder, std::size_t jobs) {
  const std::vector<Outcome> outcomes = gather(plan, folder, jobs);
  Rows rows;
  for (std::size_t row = 0; row < plan.size(); ++row) {
    const Outcome::Status status = outcomes[row].status;
    if (status != Outcome::Status::missing && status != Outcome::Status::crashed) continue;
    folder.remove(plan.identity(row));
    rows.push_back(row);
  }
  return rows;
}

void simulate_rows(const Plan& plan, const Folder& folder, const Rows& rows, std::size_t jobs,
                   const std::function<void(std::size_t row, const Outcome&)>& done) {
  build_hash();  // once, rather than in every worker
  run_in_workers(
      rows, jobs, [&](std::size_t row) { return simulate_point(plan, row).to_json(); },
      [&](std::size_t row, const Answer& answer) {
        const Outcome outcome = (answer.succeeded ? Outcome::from_json(answer.text) : std::nullopt)
                                    .value_or(Outcome{Outcome::Status::crashed, answer.text});
        folder.write(plan.identity(row), outcome);
        done(row, outcome);
      });
}

}  // namespace hdcsim::sweep
