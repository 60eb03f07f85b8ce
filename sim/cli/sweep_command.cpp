#include <algorithm>
#include <set>
#include <sstream>

#include "base/file.hpp"
#include "base/processes.hpp"
#include "sim/cli/common_options.hpp"
#include "sim/cli/progress_line.hpp"
#include "sim/tools/sweep/results.hpp"
#include "sim/tools/sweep/slurm.hpp"

namespace hdcsim {
namespace {

using namespace sweep;

/// The options that decide what is simulated, which a Slurm task gets too.
std::vector<Option> plan_options() {
  return {
      {"vary", "KEY=V1,V2,...", "a parameter of either kind, or arch; also 1..8, 64..1024x2", true},
      {"points", "FILE",
       "in place of a grid, a CSV file with keys as its header and a point a row"},
      {"out", "DIR", "where the points, results.csv and report.html go"},
      {"sample", "N", "simulate only so many points of the grid, chosen at random"},
      {"sample-seed", "N", "chooses the sample (default: 1)"},
      arch_option(),
      param_option(),
      set_option(),
      fit_option(),
      tune_option(),
      technology_option(),
      {"mode", "MODE", "as for run"},
      {"max-cycles", "N", "give up on a point after so many cycles; 0 for no limit"},
  };
}

std::optional<std::uint64_t> positive_count(const Invocation& call, const std::string& option) {
  if (call.count(option) == 0U) throw InputError(fmt::format("--{} must be at least 1", option));
  return call.count(option);
}

Request request_of(const Invocation& call) {
  const Mode mode = mode_of(call);
  if (call.has("sample-seed") && !call.has("sample"))
    throw InputError("--sample-seed needs --sample");
  return {.suite = call.operands,
          .architecture = call.text("arch", "default"),
          .architecture_settings = settings_of(call),
          .workload_settings = call.all("param"),
          .varied = call.all("vary"),
          .points = call.text("points"),
          .sample = call.count("sample"),
          .sample_seed = static_cast<std::int64_t>(call.count("sample-seed").value_or(1)),
          .fitting = fitting_of(call),
          .mode = mode,
          .max_cycles = call.count("max-cycles"),
          .folder = call.text("out")};
}

Question question_of(const Invocation& call) {
  Question question{.constraints = call.all("require")};
  for (const std::string& text : call.all("column"))
    question.columns.push_back(Assignment::parse("--column", text));
  for (const std::string& column : call.all("minimise")) question.objectives.push_back({column});
  for (const std::string& column : call.all("maximise"))
    question.objectives.push_back({column, true});
  return question;
}

std::optional<SlurmOptions> slurm_options_of(const Invocation& call) {
  if (!call.has("slurm")) {
    for (const char* option : {"partition", "sbatch", "tasks"}) {
      if (call.has(option)) throw InputError(fmt::format("--{} needs --slurm", option));
    }
    return std::nullopt;
  }
  SlurmOptions options{{std::filesystem::read_symlink("/proc/self/exe").string(), "sweep"},
                       call.all("sbatch"),
                       positive_count(call, "tasks"),
                       positive_count(call, "jobs")};
  options.command.insert(options.command.end(), call.operands.begin(), call.operands.end());
  for (const std::string& option : options.sbatch) {
    // sbatch would take any other word for the script to run.
    if (!option.starts_with('-'))
      throw InputError({"--sbatch " + option}, "expected one whole option, such as --time=30");
  }
  if (call.has("partition")) options.sbatch.push_back("--partition=" + call.text("partition"));
  for (const Option& option : plan_options()) {
    for (const std::string& value : call.all(option.long_name()))
      options.command.push_back("--" + option.long_name() +
                                (option.value.empty() ? "" : "=" + value));
  }
  return options;
}

std::string counts_line(const Rows& run, const Rows& all) {
  return fmt::format("Points run: {}. Kept from an earlier run: {}.\n", run.size(),
                     all.size() - run.size());
}

/// What a Slurm task does. Its log says which point it had reached. Slurm starts a requeued task
/// from the top, so it may have finished some of its rows before.
void simulate_listed_rows(const Invocation& call, const Plan& plan, const Folder& folder) {
  Rows rows;
  std::istringstream list(call.text("rows"));
  Parameter row{.key = "--rows", .least = 0, .most = static_cast<double>(plan.size() - 1)};
  for (std::string text; std::getline(list, text, ',');) {
    row.set_from_text(text, {});
    rows.push_back(std::get<std::int64_t>(row.value));
  }
  const std::size_t jobs = positive_count(call, "jobs").value_or(1);
  const bool began =
      std::ranges::any_of(rows, [&](auto listed) { return folder.has(plan.identity(listed)); });
  const Rows unfinished = began ? clear_unfinished(plan, folder, rows, jobs) : rows;
  simulate_rows(plan, folder, unfinished, jobs, [&](std::size_t done, const Outcome& outcome) {
    call.out << plan.label(done) << ": " << name_of(outcome.status) << "\n" << std::flush;
  });
  call.out << counts_line(unfinished, rows);
}

void simulate_here(const Invocation& call, const Plan& plan, const Folder& folder, const Rows& rows,
                   std::size_t jobs) {
  ProgressLine line(call);
  line.show(0, rows.size());
  std::size_t done = 0;
  simulate_rows(plan, folder, rows, jobs,
                [&](std::size_t, const Outcome&) { line.show(++done, rows.size()); });
}

/// Shows how many of the rows are stored, and says once each reason for which the job is pending.
void follow(const Invocation& call, const Plan& plan, const Folder& folder, const Rows& rows,
            const SlurmJob& job) {
  ProgressLine line(call);
  std::set<std::string> said;
  wait_for(job, [&](const std::string& reason) {
    if (!reason.empty() && said.insert(reason).second) line.say(pending_text(job, reason));
    if (!call.interactive || rows.empty()) return;
    line.show(std::ranges::count_if(rows, [&](auto row) { return folder.has(plan.identity(row)); }),
              rows.size());
  });
}

Results answer(const Plan& plan, const std::vector<Outcome>& outcomes, const Question& question) {
  try {
    return Results::tabulate(plan, outcomes, question);
  } catch (const InputError& error) {
    throw InputError(fmt::format(
        "{}\nThe points are kept, so correcting this simulates nothing again.", error.what()));
  }
}

/// Finding that some points make no machine, or fault, is part of a sweep's job.
Status status_of(const Invocation& call, const std::vector<Outcome>& outcomes) {
  const auto any = [&](Outcome::Status status) {
    return std::ranges::count(outcomes, status, &Outcome::status) > 0;
  };
  if (any(Outcome::Status::missing) || any(Outcome::Status::crashed)) {
    call.err << "hdcsim: some points are unfinished; the same command runs just those again\n";
    return Status::fault;
  }
  if (any(Outcome::Status::mismatch)) {
    call.err << "hdcsim: wrong result: some points differ from the reference\n";
    return Status::mismatch;
  }
  if (any(Outcome::Status::ok) || any(Outcome::Status::pruned)) return Status::done;
  call.err << "hdcsim: every point failed; the first: " << outcomes.front().reason << "\n";
  return any(Outcome::Status::fault) ? Status::fault : Status::bad_input;
}

Status run_sweep(const Invocation& call) {
  const Plan plan(request_of(call));
  const Question question = question_of(call);
  check_column_names(plan, question);
  const std::optional<SlurmOptions> slurm = slurm_options_of(call);
  // With Slurm, this is a login node.
  const std::size_t jobs = slurm ? 1 : positive_count(call, "jobs").value_or(usable_processors());
  if (call.has("prune") && plan.request().mode == Mode::functional)
    throw InputError("--prune needs a machine, and --mode functional has none");
  if (call.text("out").empty()) throw InputError("say where the results go, with --out DIR");
  if (call.has("rows")) {
    simulate_listed_rows(call, plan, Folder(plan.request().folder));
    return Status::done;
  }

  require_valid_point(plan);
  Folder folder(plan.request().folder);
  folder.lock();
  if (const std::optional<SlurmJob> job = slurm ? job_in_queue(folder) : std::nullopt) {
    call.err << fmt::format("hdcsim: waiting for Slurm job {}, from an earlier run\n", job->id);
    follow(call, plan, folder, {}, *job);
  }
  std::vector<Outcome> outcomes(plan.size());
  Rows all;
  for (std::size_t row = 0; row < plan.size(); ++row) {
    if (const auto ruled_out = call.has("prune") ? pruned(plan, row, question) : std::nullopt) {
      outcomes[row] = *ruled_out;
    } else {
      all.push_back(row);
    }
  }
  const Rows rows = clear_unfinished(plan, folder, all, jobs);
  if (!rows.empty()) {
    const auto job = slurm ? std::optional(submit(folder, rows, *slurm)) : std::nullopt;
    // Were this run killed, an earlier one's results would pass for its own.
    std::filesystem::remove(folder.results());
    std::filesystem::remove(folder.report());
    if (job) {
      call.err << fmt::format("hdcsim: submitted Slurm job {}, with its logs in {}\n", job->id,
                              folder.slurm().string());
      follow(call, plan, folder, rows, *job);
    } else {
      simulate_here(call, plan, folder, rows, jobs);
    }
  }
  call.out << counts_line(rows, all);

  std::vector<Outcome> gathered = gather(plan, folder, all, jobs);
  for (std::size_t i = 0; i < all.size(); ++i) outcomes[all[i]] = std::move(gathered[i]);
  const report::Report report = sweep_report(plan, answer(plan, outcomes, question));
  write_file(folder.results(), to_csv(report));
  write_file(folder.report(), to_html(report));
  call.out << to_text(report)
           << fmt::format("\nWrote {} and {}\n", folder.results().string(),
                          folder.report().string());
  return status_of(call, outcomes);
}

}  // namespace

Command sweep_command() {
  std::vector<Option> options = plan_options();
  options.insert(
      options.end(),
      {
          {"column", "NAME=EXPR", "add a column, computed from the others", true},
          {"require", "EXPR", "a constraint, such as 'area_mm2 <= 2'", true},
          {"minimise", "COLUMN", "an objective of the Pareto front", true},
          {"maximise", "COLUMN", "an objective of the Pareto front", true},
          {"prune", "", "do not simulate points that their area or clock already rules out"},
          {"jobs", "N", "points at a time (default: one a processor; with --slurm, no limit)"},
          {"slurm", "", "run the points as a Slurm job array, and wait for it"},
          {"partition", "NAME", "the Slurm partition"},
          {"sbatch", "OPTION", "pass an option to sbatch: --sbatch=--time=30", true},
          {"tasks", "N", "the most tasks in the array (default: what the site has room for)"},
          {"rows", "R1,R2,...", "only simulate and store these rows, from 0, as a Slurm task does"},
      });
  return {"WORKLOAD|TRACE...", "Simulate a grid of machines and parameters, and find the best",
          options, run_sweep};
}

}  // namespace hdcsim
