#include "sim/tools/sweep/sweep.hpp"

#include "base/file_ledger.hpp"
#include "base/processes.hpp"
#include "sim/tools/sweep/inputs.hpp"

namespace hdcsim::sweep {

void require_valid_point(const Plan& plan) {
  const auto search = [&](std::size_t /*task*/) -> std::string {
    std::string first;
    for (std::size_t row = 0; row < plan.size(); ++row) {
      const std::string refusal = Inputs::load(plan, row).refusal;
      if (refusal.empty()) return "";
      if (first.empty()) first = refusal;
    }
    throw InputError("every point failed to load, so nothing was changed; the first: " + first);
  };
  // A worker that dies refuses nothing: a Slurm node may have the memory that this one lacks.
  run_in_workers({0}, 1, search, [](std::size_t, const Answer&) {});
}

std::vector<Outcome> gather(const Plan& plan, const Folder& folder, const Rows& rows,
                            std::size_t jobs) {
  const Outcome missing{Outcome::Status::missing,
                        "it did not finish, or its inputs changed while the sweep ran"};
  std::vector<Outcome> outcomes(rows.size());
  const auto read = [&](std::size_t i, const std::string& hash) {
    outcomes[i] =
        folder.read(plan.identity(rows[i]), fingerprint(plan, rows[i], hash)).value_or(missing);
  };
  // Points that differ only in their machine usually share their inputs, which are loaded once.
  std::map<std::vector<std::string>, Rows> sharing;
  for (std::size_t i = 0; i < rows.size(); ++i)
    sharing[plan.workload_settings(rows[i])].push_back(i);
  Rows firsts;
  for (const auto& [settings, places] : sharing) firsts.push_back(places.front());
  const auto hash_inputs = [&](std::size_t i) {
    std::string hash = Inputs::load(plan, rows[i]).hash;
    // Only this worker's ledger knows what the point reads.
    for (const auto& output : {folder.results(), folder.report()})
      FileLedger::refuse_input(output, "the sweep's output");
    return hash;
  };
  Rows unmatched;
  run_in_workers(firsts, jobs, hash_inputs, [&](std::size_t first, const Answer& hash) {
    for (const std::size_t i : sharing.at(plan.workload_settings(rows[first]))) {
      read(i, hash.text);
      if (i != first && outcomes[i].status == missing.status && folder.has(plan.identity(rows[i])))
        unmatched.push_back(i);
    }
  });
  run_in_workers(unmatched, jobs, hash_inputs,
                 [&](std::size_t i, const Answer& hash) { read(i, hash.text); });
  return outcomes;
}

Rows clear_unfinished(const Plan& plan, const Folder& folder, const Rows& rows, std::size_t jobs) {
  if (folder.is_new()) return rows;
  const std::vector<Outcome> outcomes = gather(plan, folder, rows, jobs);
  Rows unfinished;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Outcome::Status status = outcomes[i].status;
    if (status != Outcome::Status::missing && status != Outcome::Status::crashed) continue;
    folder.set_aside(plan.identity(rows[i]));
    unfinished.push_back(rows[i]);
  }
  return unfinished;
}

void simulate_rows(const Plan& plan, const Folder& folder, const Rows& rows, std::size_t jobs,
                   const std::function<void(std::size_t row, const Outcome&)>& done) {
  build_hash();  // once, rather than in every worker
  run_in_workers(
      rows, jobs, [&](std::size_t row) { return simulate_point(plan, folder, row).to_json(); },
      [&](std::size_t row, const Answer& answer) {
        const Outcome outcome = (answer.succeeded ? Outcome::from_json(answer.text) : std::nullopt)
                                    .value_or(Outcome{Outcome::Status::crashed, answer.text});
        folder.write(plan.identity(row), outcome);
        done(row, outcome);
      });
}

}  // namespace hdcsim::sweep
