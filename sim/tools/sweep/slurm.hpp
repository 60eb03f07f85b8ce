// Runs a sweep's points as a Slurm job array, whose tasks store them in the sweep's folder.
#pragma once

#include "sim/tools/sweep/sweep.hpp"

namespace hdcsim::sweep {

struct SlurmOptions {
  std::vector<std::string> command;  ///< simulates the rows that follow it as `--rows 1,2,3`
  std::vector<std::string> sbatch;   ///< passed to sbatch as they are
  std::optional<std::uint64_t> max_tasks;
  std::optional<std::uint64_t> max_running;
};

struct SlurmJob {
  std::string id;
  std::string cluster;  ///< empty for the local one
};

/// Submits one array, no larger than the site allows, and notes it in the folder.
SlurmJob submit(const Folder& folder, const Rows& rows, const SlurmOptions& options);

/// The job that a killed sweep left in the queue, if any.
std::optional<SlurmJob> job_in_queue(const Folder& folder);

/// Returns when the job has left the queue, and calls `meanwhile` now and then with Slurm's reason
/// why none of its tasks runs, or with nothing.
void wait_for(const SlurmJob& job, const std::function<void(const std::string& reason)>& meanwhile);

/// That reason as a sentence, with what to do about it.
std::string pending_text(const SlurmJob& job, const std::string& reason);

/// Deals the rows to so many tasks in turn, so that each gets cheap and costly ones.
std::string batch_script(const std::vector<std::string>& command, const Rows& rows,
                         std::size_t tasks);

/// The most tasks that an array may have, from the text of `scontrol show config` and the
/// number of jobs and tasks that Slurm knows. Throws InputError if that is none.
std::size_t array_limit(const std::string& configuration, std::size_t known_jobs);

}  // namespace hdcsim::sweep
