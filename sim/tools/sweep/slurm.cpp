#include "sim/tools/sweep/slurm.hpp"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <sstream>
#include <thread>
#include <unistd.h>

#include <fmt/core.h>

#include "base/file.hpp"
#include "base/processes.hpp"

namespace hdcsim::sweep {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::string_view kDigits = "0123456789";

/// In sbatch's name for a log, '%' starts a placeholder, and a backslash turns them all off.
std::string log_pattern(const fs::path& folder) {
  const std::string path = fs::absolute(folder).string();
  if (path.find('\\') != std::string::npos)
    throw InputError({path}, "Slurm cannot write logs to a path that has a backslash");
  std::string pattern;
  for (const char c : path) pattern.append(c == '%' ? 2 : 1, c);
  return pattern + "/%A_%a.log";
}

[[noreturn]] void refuse(std::string_view program, std::string said) {
  said.erase(said.find_last_not_of('\n') + 1);
  throw InputError(fmt::format("--slurm needs {}, which failed: {}", program, said));
}

std::string output_of(const std::vector<std::string>& arguments) {
  const Answer answer = run_program(arguments);
  if (!answer.succeeded) refuse(arguments[0], answer.text);
  return answer.text;
}

/// `sbatch --parsable` prints a line "ID" or "ID;CLUSTER", and sites add notices around it.
std::optional<SlurmJob> parse_job(const std::string& text) {
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const std::string id = line.substr(0, line.find(';'));
    if (!id.empty() && id.find_first_not_of(kDigits) == std::string::npos)
      return SlurmJob{id, line.substr(std::min(line.size(), id.size() + 1))};
  }
  return std::nullopt;
}

/// It lists all the user's jobs, because asking for one that Slurm has forgotten is an error.
bool in_queue(const SlurmJob& job) {
  std::vector<std::string> arguments{"squeue", "--noheader", "--all", "--format=%F",
                                     fmt::format("--user={}", getuid())};
  if (!job.cluster.empty()) arguments.push_back("--clusters=" + job.cluster);
  return ("\n" + output_of(arguments)).find("\n" + job.id + "\n") != std::string::npos;
}

std::optional<std::size_t> number_after(const std::string& text, std::string_view key) {
  const std::size_t at = text.find(key);
  if (at == std::string::npos) return std::nullopt;
  const std::size_t start = std::min(text.find_first_not_of(" =", at + key.size()), text.size());
  std::size_t number = 0;
  const auto read = std::from_chars(text.data() + start, text.data() + text.size(), number);
  return read.ec == std::errc{} ? std::optional(number) : std::nullopt;
}

}  // namespace

std::size_t array_limit(const std::string& configuration) {
  constexpr std::size_t kSlurmDefault = 1001;
  const std::size_t size = number_after(configuration, "MaxArraySize").value_or(kSlurmDefault);
  return std::min(size, number_after(configuration, "max_array_tasks").value_or(size));
}

std::string batch_script(const std::vector<std::string>& command, const Rows& rows,
                         std::size_t tasks) {
  std::string script = "#!/bin/sh\ncase $SLURM_ARRAY_TASK_ID in\n";
  for (std::size_t task = 0; task < tasks; ++task) {
    script += fmt::format("  {}) rows={}", task, rows[task]);
    for (std::size_t i = task + tasks; i < rows.size(); i += tasks)
      script += fmt::format(",{}", rows[i]);
    script += " ;;\n";
  }
  return script + fmt::format("esac\ncd {} || exit\nexec {} --rows \"$rows\"\n",
                              shell_line({fs::current_path().string()}), shell_line(command));
}

SlurmJob submit(const Folder& folder, const Rows& rows, const SlurmOptions& options) {
  const std::size_t limit = array_limit(output_of({"scontrol", "show", "config"}));
  if (limit == 0) throw InputError("this Slurm site allows no job arrays");
  const std::size_t tasks = std::min({rows.size(), limit, options.max_tasks.value_or(limit)});
  fs::create_directories(folder.slurm());
  const fs::path script = fs::absolute(folder.slurm() / "job.sh");
  write_file(script, batch_script(options.command, rows, tasks));

  // The last of two options wins, so the user may change all but the array.
  std::vector<std::string> arguments{"sbatch", "--job-name=hdcsim-sweep",
                                     "--output=" + log_pattern(folder.slurm())};
  arguments.insert(arguments.end(), options.sbatch.begin(), options.sbatch.end());
  const std::string throttle = options.max_running ? fmt::format("%{}", *options.max_running) : "";
  arguments.insert(arguments.end(), {fmt::format("--array=0-{}{}", tasks - 1, throttle),
                                     "--parsable", script.string()});
  const std::string said = output_of(arguments);
  const std::optional<SlurmJob> job = parse_job(said);
  if (!job) refuse("sbatch", "it named no job: " + said);
  write_file(folder.slurm() / "job", job->id + ";" + job->cluster + "\n");
  return *job;
}

std::optional<SlurmJob> job_in_queue(const Folder& folder) {
  const fs::path note = folder.slurm() / "job";
  std::optional<SlurmJob> job = fs::exists(note) ? parse_job(read_bytes(note)) : std::nullopt;
  return job && in_queue(*job) ? job : std::nullopt;
}

void wait_for(const SlurmJob& job, const std::function<void()>& meanwhile) {
  // A shared controller is asked ever less often, and may be too busy to answer for a while.
  constexpr int kMaxFailures = 5;
  std::chrono::milliseconds pause = 250ms;
  for (int failures = 0;; pause = std::min<std::chrono::milliseconds>(pause * 5 / 4, 30s)) {
    std::this_thread::sleep_for(pause);
    try {
      if (!in_queue(job)) return;
      failures = 0;
    } catch (const InputError&) {
      if (++failures == kMaxFailures) throw;
    }
    meanwhile();
  }
}

}  // namespace hdcsim::sweep
