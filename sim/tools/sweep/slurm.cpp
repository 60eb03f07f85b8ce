#include "sim/tools/sweep/slurm.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <sstream>
#include <thread>
#include <unistd.h>

#include <fmt/core.h>

#include "base/file.hpp"
#include "base/processes.hpp"
#include "base/text.hpp"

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
  // These variables are filters, which would hide our job or show it after its end.
  const Answer answer = run_program(arguments, "SQUEUE_");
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

/// Nothing if the job has left the queue. Otherwise why it is pending, which is empty while any of
/// its tasks runs. It lists all the user's jobs, because asking for one that Slurm has forgotten is
/// an error.
std::optional<std::string> state_in_queue(const SlurmJob& job) {
  std::vector<std::string> arguments{"squeue", "--noheader", "--all", "--format=%F %t %r",
                                     fmt::format("--user={}", getuid())};
  if (!job.cluster.empty()) arguments.push_back("--clusters=" + job.cluster);
  std::istringstream lines(output_of(arguments));
  std::optional<std::string> reason;
  for (std::string line; std::getline(lines, line);) {
    const std::vector<std::string_view> words = words_of(line);
    if (words.size() < 3 || words[0] != job.id) continue;
    if (words[1] == "R" || words[1] == "CG") return "";
    reason = words[2] == "None" ? "" : line.substr(words[2].data() - line.data());
  }
  return reason;
}

/// Every task counts towards MaxJobCount, even for some minutes after its end.
std::size_t count_known_jobs() {
  return std::ranges::count(
      output_of({"squeue", "--noheader", "--all", "--array", "--states=all", "--format=%i"}), '\n');
}

/// Without --quiet and --wait, in any spelling. They keep back the job's number, and hdcsim is
/// quiet and waits in any case. Empty if nothing is left.
std::string without_silence(std::string option) {
  if (option == "--wait" || (option.size() > 3 && std::string_view("--quiet").starts_with(option)))
    return "";
  // Short switches may be run together.
  const auto switches = std::min(option.find_first_not_of("HOQWhsv", 1), option.size());
  const auto end = option.begin() + static_cast<std::ptrdiff_t>(switches);
  option.erase(std::remove_if(option.begin(), end, [](char c) { return c == 'Q' || c == 'W'; }),
               end);
  return option == "-" ? "" : option;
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

std::size_t array_limit(const std::string& configuration, std::size_t known_jobs) {
  // The fallbacks are Slurm's defaults.
  const std::size_t size = number_after(configuration, "MaxArraySize").value_or(1001);
  const std::size_t tasks = number_after(configuration, "max_array_tasks").value_or(size);
  const std::size_t most_jobs = number_after(configuration, "MaxJobCount").value_or(10000);
  if (size == 0 || tasks == 0) throw InputError("this Slurm site allows no job arrays");
  // The other half is left for other users, and for jobs of theirs that squeue does not show.
  const std::size_t room = (most_jobs - std::min(known_jobs, most_jobs)) / 2;
  if (room == 0) {
    throw InputError(
        fmt::format("Slurm is full: it holds {} jobs, lately ended ones included, "
                    "and its MaxJobCount is {}; try again later",
                    known_jobs, most_jobs));
  }
  return std::min({size, tasks, room});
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
  const std::string configuration = output_of({"scontrol", "show", "config"});
  const std::size_t limit = array_limit(configuration, count_known_jobs());
  const std::size_t tasks = std::min({rows.size(), limit, options.max_tasks.value_or(limit)});
  fs::create_directories(folder.slurm());
  const fs::path script = fs::absolute(folder.slurm() / "job.sh");
  write_file(script, batch_script(options.command, rows, tasks));

  // The last of two options wins, so the user may change all but the array. A requeued task
  // adds to its log.
  std::vector<std::string> arguments{"sbatch", "--job-name=hdcsim-sweep", "--open-mode=append",
                                     "--output=" + log_pattern(folder.slurm())};
  for (const std::string& given : options.sbatch) {
    if (std::string option = without_silence(given); !option.empty())
      arguments.push_back(std::move(option));
  }
  const std::string throttle = options.max_running ? fmt::format("%{}", *options.max_running) : "";
  arguments.insert(arguments.end(), {fmt::format("--array=0-{}{}", tasks - 1, throttle),
                                     "--parsable", script.string()});
  // The other SBATCH_ variables are the user's account, partition and the like, and hold.
  const Answer answer = run_program(arguments, "SBATCH_WAIT=");
  const auto says = [&](const char* words) { return answer.text.find(words) != std::string::npos; };
  if (!answer.succeeded && (says("MaxSubmit") || says("GrpSubmit") || says("temporarily"))) {
    refuse("sbatch", fmt::format("{}An array of {} may be too many jobs; --tasks makes it smaller.",
                                 answer.text, tasks));
  }
  if (!answer.succeeded) refuse("sbatch", answer.text);
  const std::optional<SlurmJob> job = parse_job(answer.text);
  if (!job) refuse("sbatch", "it named no job: " + answer.text);
  write_file(folder.slurm() / "job", job->id + ";" + job->cluster + "\n");
  return *job;
}

std::optional<SlurmJob> job_in_queue(const Folder& folder) {
  const fs::path note = folder.slurm() / "job";
  std::optional<SlurmJob> job = fs::exists(note) ? parse_job(read_back(note)) : std::nullopt;
  return job && state_in_queue(*job) ? job : std::nullopt;
}

void wait_for(const SlurmJob& job,
              const std::function<void(const std::string& reason)>& meanwhile) {
  // A shared controller is asked ever less often, and may be too busy to answer for a while.
  constexpr int kMaxFailures = 5;
  std::chrono::milliseconds pause = 250ms;
  for (int failures = 0;; pause = std::min<std::chrono::milliseconds>(pause * 5 / 4, 30s)) {
    std::this_thread::sleep_for(pause);
    std::optional<std::string> reason = "";
    try {
      reason = state_in_queue(job);
      failures = 0;
    } catch (const InputError&) {
      if (++failures == kMaxFailures) throw;
    }
    if (!reason) return;
    meanwhile(*reason);
  }
}

std::string pending_text(const SlurmJob& job, const std::string& reason) {
  // Among squeue's reason codes, these mean that the job asks too much or is held.
  constexpr std::array kLasting{"Partition", "PerJob",         "NeverSatisfied", "Held",
                                "held",      "BadConstraints", "Invalid"};
  const bool lasting = std::ranges::any_of(
      kLasting, [&](const char* part) { return reason.find(part) != std::string::npos; });
  std::string text = fmt::format("Slurm job {} is pending: {}", job.id, reason);
  if (!lasting) return text;
  return fmt::format(
      "{}. It will not start until someone changes that; `scancel {}{}` withdraws it", text,
      job.cluster.empty() ? "" : "--clusters=" + job.cluster + " ", job.id);
}

}  // namespace hdcsim::sweep
