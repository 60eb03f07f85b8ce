// What hdcsim.hpp declares.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "base/file.hpp"
#include "include/hdcsim/module.hpp"
#include "sim/embedding/loading.hpp"
#include "sim/run/replay.hpp"
#include "sim/tools/summary/check_text.hpp"
#include "sim/tools/summary/run_report.hpp"

namespace hdcsim {
namespace {

std::vector<std::string> assignments(const std::map<std::string, std::string>& values) {
  std::vector<std::string> texts;
  texts.reserve(values.size());
  for (const auto& [key, value] : values) texts.push_back(fmt::format("{}={}", key, value));
  return texts;
}

Mode mode_of(const Setup& setup) {
  if (setup.mode == Setup::Mode::timed) return Mode::timed;
  return setup.mode == Setup::Mode::functional ? Mode::functional : Mode::timing;
}

BufferData copy_of(const std::string& name, const Array& array) {
  return {name,
          std::string(name_of(array.type())),
          array.shape(),
          {array.bytes().begin(), array.bytes().end()}};
}

Study study_of(const Setup& setup, const std::function<RunResult(const RunOptions&)>& simulate) {
  RunOptions options{.mode = mode_of(setup), .max_cycles = setup.max_cycles};
  if (!setup.trace.empty()) options.trace = setup.trace;
  return study({}, options, {}, simulate);
}

template <class Operation>
void require_unit(const custom::Replacement<Operation>& module, const Architecture& architecture,
                  std::string_view key, std::string_view absent) {
  if (module.make && architecture.parameter(key).text() == absent) {
    throw InputError(fmt::format("a module has no unit to replace: '{}' has {} = {}",
                                 architecture.name, key, absent));
  }
  if (!(module.square_mm >= 0) || std::isinf(module.square_mm))
    throw InputError("a module's area must be a number from 0");
}

}  // namespace

Architecture architecture_of(const Setup& setup) {
  std::vector<std::string> settings = assignments(setup.settings);
  if (!setup.technology.empty()) settings.push_back("technology=" + setup.technology);
  return load_architecture(setup.architecture, settings);
}

Job job_of(const std::string& workload, const Setup& setup, bool inputs_known) {
  if (setup.mode == Setup::Mode::timing && !(setup.inputs.empty() && setup.trace.empty()))
    throw InputError("inputs and traces need the values that timing mode skips");
  return load_job(workload, assignments(setup.parameters), mode_of(setup),
                  {.fit = fit_to(architecture_of(setup)),
                   .inputs = setup.inputs,
                   .inputs_known = inputs_known});
}

std::vector<BufferData> buffers_of(const Job& job) {
  std::vector<BufferData> copies;
  copies.reserve(job.buffers.size());
  for (std::size_t i = 0; i < job.own_buffers(); ++i)
    copies.push_back(copy_of(job.buffers[i].name, job.buffers[i].array));
  return copies;
}

Result run(const std::string& workload, const Setup& setup) { return run(workload, setup, {}); }

Result run(const std::string& workload, const Setup& setup, const custom::Modules& modules) {
  return with_public_errors([&] {
    Architecture architecture = architecture_of(setup);
    require_unit(modules.tile, architecture, "tile.placement", "none");
    require_unit(modules.am, architecture, "am.kind", "none");
    require_unit(modules.shared, architecture, "shared.bytes", "0");
    architecture.modules = std::make_shared<custom::Modules>(modules);
    const auto parts = std::make_shared<Result::Parts>();
    Job& job = parts->job.emplace(job_of(workload, setup));
    parts->study =
        study_of(setup, [&](const RunOptions& options) { return run(job, architecture, options); });
    if (setup.mode == Setup::Mode::timing) parts->job.reset();
    return Result(parts);
  });
}

Result replay(const std::string& trace, const Setup& setup) {
  return with_public_errors([&] {
    if (!setup.parameters.empty() || !setup.inputs.empty() || !setup.trace.empty() ||
        setup.mode != Setup::Mode::timed) {
      throw InputError("a replay takes no parameters, inputs, mode or trace to record");
    }
    const auto parts = std::make_shared<Result::Parts>();
    parts->study = study_of(setup, [&](const RunOptions& options) {
      return replay(std::filesystem::path(trace), architecture_of(setup), options);
    });
    return Result(parts);
  });
}

std::vector<BufferData> initial_buffers(const std::string& workload, const Setup& setup) {
  return with_public_errors([&] {
    if (setup.mode == Setup::Mode::timing) throw InputError("timing mode keeps no values");
    return buffers_of(job_of(workload, setup));
  });
}

std::uint64_t Result::cycles() const { return parts_->study.result.total.cycles; }
std::uint64_t Result::instructions() const { return parts_->study.result.total.instructions; }
std::uint64_t Result::cores() const { return parts_->study.result.architecture.cores(); }
double Result::seconds() const { return parts_->study.result.seconds(cycles()); }
std::optional<bool> Result::passed() const { return parts_->study.result.check.passed(); }
std::vector<std::string> Result::warnings() const { return warnings_of(parts_->study); }
std::string Result::json() const { return to_json(run_report(parts_->study)); }

std::map<std::string, std::uint64_t> Result::breakdown() const {
  std::map<std::string, std::uint64_t> by_cause;
  for (std::size_t i = 0; i < causes().size(); ++i)
    by_cause.emplace(causes()[i].name, parts_->study.result.total.breakdown[i]);
  return by_cause;
}

std::map<std::string, std::uint64_t> Result::counters() const {
  const auto& counters = parts_->study.result.total.counters;
  return {counters.begin(), counters.end()};
}

std::map<std::string, Result::Metric> Result::metrics() const {
  const Metrics& metrics = parts_->study.result.metrics;
  return {metrics.begin(), metrics.end()};
}

std::vector<std::string> Result::mismatches() const {
  std::vector<std::string> sentences;
  std::ranges::transform(parts_->study.result.check.mismatches, std::back_inserter(sentences),
                         [](const Mismatch& mismatch) { return describe(mismatch); });
  return sentences;
}

BufferData Result::buffer(const std::string& name) const {
  if (!parts_->job) throw Error(Error::Kind::bad_input, "this result holds no buffers");
  return with_public_errors([&] { return copy_of(name, parts_->job->array(name)); });
}

}  // namespace hdcsim
