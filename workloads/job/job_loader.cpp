// From a workload file to a job.
#include <algorithm>

#include <fmt/core.h>

#include "base/file.hpp"
#include "base/file_ledger.hpp"
#include "isa/assembler/assembler.hpp"
#include "workloads/job/buffer_loader.hpp"
#include "workloads/job/fields.hpp"
#include "workloads/job/hollow_buffers.hpp"
#include "workloads/job/job.hpp"
#include "workloads/job/parts.hpp"
#include "workloads/job/reference_library.hpp"

// The generated list needs Host.
#include "base/fuzzing.hpp"
#include "host_list.hpp"

namespace hdcsim {
namespace {

constexpr std::int64_t kMaxLaunches = kFuzzing ? 1000 : 1'000'000;

std::unique_ptr<Host> make_host(const Node& node) {
  std::vector<std::string> names;
  for (const auto& [name, make] : host_list()) {
    if (name == node.text()) return make();
    names.emplace_back(name);
  }
  node.refuse(fmt::format("unknown host '{}'{}", node.text(), suggestion(node.text(), names)));
}

/// As in assembly, a buffer's name stands for its address.
std::vector<std::int64_t> read_arguments(const Node& list, const Job& job) {
  if (list.list().size() > Launch::kMaxArguments)
    list.refuse(fmt::format("a launch has at most {} arguments", Launch::kMaxArguments));
  Constants names = job.constants;
  for (std::size_t i = 0; i < job.buffers.size(); ++i)
    names[job.buffers[i].name] = buffer_address(i);
  std::vector<std::int64_t> arguments;
  for (const Node& node : list.list())
    arguments.push_back(integer_field(node, names, INT64_MIN, INT64_MAX));
  return arguments;
}

/// A grid with no groups is allowed, and is left out.
void add_launch(const Node& node, const std::string& name, const Job& job,
                std::vector<Launch>& round) {
  const auto count = [&](const Node& field) {
    return static_cast<std::uint32_t>(integer_field(field, job.constants, 0, Launch::kMaxGridSide));
  };
  Launch launch{.name = name, .kernel = node.text_or("kernel", name)};
  static_cast<void>(job.program.kernel(launch.kernel, node.where));
  if (const Node* groups = node.find("groups")) {
    const bool grid = groups->kind == Node::Kind::list;
    if (grid && groups->children.size() != 2)
      groups->refuse("'groups' must be a count or [width, height]");
    launch.groups_x = count(grid ? groups->children[0] : *groups);
    launch.groups_y = grid ? count(groups->children[1]) : 1;
  }
  if (const Node* threads = node.find("threads")) {
    launch.threads =
        static_cast<std::uint32_t>(integer_field(*threads, job.constants, 1, Launch::kMaxThreads));
  }
  if (const Node* arguments = node.find("arguments"))
    launch.arguments = read_arguments(*arguments, job);
  if (launch.groups() > 0) round.push_back(launch);
}

void read_launches(const Node& launches, Job& job) {
  for (const Node& node : launches.list()) {
    const Node* steps = node.find("steps");
    node.allow_only(steps != nullptr
                        ? std::vector<std::string>{"name", "repeat", "steps"}
                        : std::vector<std::string>{"name", "repeat", "kernel", "groups", "threads",
                                                   "arguments", "steps"});
    const std::string name = node.find("kernel") != nullptr
                                 ? node.text_or("name", node.at("kernel").text())
                                 : node.at("name").text();
    const Node* repeat = node.find("repeat");
    const std::int64_t times =
        repeat != nullptr ? integer_field(*repeat, job.constants, 0, kMaxLaunches) : 1;
    if (times == 0) continue;
    std::vector<Launch> round;
    if (steps == nullptr) {
      add_launch(node, name, job, round);
    } else {
      for (const Node& step : steps->list()) {
        step.allow_only({"kernel", "groups", "threads", "arguments"});
        add_launch(step, name, job, round);
      }
    }
    if (std::ssize(job.launches) + times * std::ssize(round) > kMaxLaunches)
      node.refuse(fmt::format("a workload has at most {} launches", kMaxLaunches));
    for (std::int64_t i = 0; i < times && !round.empty(); ++i)
      job.launches.insert(job.launches.end(), round.begin(), round.end());
  }
}

/// As with `check`, text that has a quote in it is an expression.
bool is_chosen(const Node& program) { return program.text().find('\'') != std::string::npos; }

void assemble(Job& job, const std::filesystem::path& library) {
  const Node& named = job.workload.document.root.at("program");
  const std::filesystem::path file =
      job.workload.folder /
      (is_chosen(named) && !std::filesystem::exists(job.workload.folder / named.text())
           ? constant_text(evaluate_field(named, job.constants))
           : named.text());
  if (file.extension() == kTensorExtension) {
    const Node* launches = job.workload.document.root.find("launches");
    if (launches != nullptr && !is_chosen(named))
      launches->refuse("a tensor program makes its own launches");
    return compile_program(job, file, library);
  }
  AssemblyOptions options{.constants = job.constants, .include_folders = {library}};
  for (const JobBuffer& buffer : job.buffers) options.buffers.push_back(buffer.name);
  Assembly assembly = assemble_file(file, options);
  job.program = std::move(assembly.program);
  for (const auto& [name, hash] : assembly.file_hashes) job.hashes["program:" + name] = hash;
  if (const Node* launches = job.workload.document.root.find("launches")) {
    read_launches(*launches, job);
  } else {
    for (const Kernel& kernel : job.program.kernels)
      job.launches.push_back({kernel.name, kernel.name});
  }
}

Metrics declared_metrics(const Job& job) {
  Metrics metrics;
  if (const Node* table = job.workload.document.root.find("metrics")) {
    for (const Node& node : table->table())
      metrics.emplace_back(node.key, evaluate_field(node, job.constants));
  }
  return metrics;
}

void give_input(Job& job, const std::string& name, const std::vector<std::byte>& bytes) {
  const Array& array = job.array(name);
  if (bytes.size() != array.bytes().size()) {
    job.refuse(fmt::format("buffer '{}' is {} of {}, or {} bytes, but its input has {}", name,
                           to_string(array.shape()), name_of(array.type()), array.bytes().size(),
                           bytes.size()));
  }
  JobBuffer& buffer = job.buffer(name);
  std::ranges::copy(bytes, buffer.array.bytes().begin());
  buffer.random_range.reset();
}

/// Gives the buffers that the run needs now their first values, and hashes the workload's own.
void fill_buffers(Job& job) {
  for (std::size_t i = 0; i < job.buffers.size(); ++i) {
    JobBuffer& buffer = job.buffers[i];
    const bool unneeded = job.timing_plan && !job.timing_plan->buffer_needed[i];
    const bool later = !job.parts.empty() && job.parts[0].stretches.contains(buffer.name);
    if (!unneeded && !later) {
      if (is_hollow(job, buffer)) {
        make_solid(job, buffer);
        check_total_bytes(job, {job.workload.name});
      }
      fill_randomly(buffer, job.integer("seed"));
      fill_narrow_copy(job, buffer);
    }
    if (i >= job.own_buffers()) continue;
    const std::span<const std::byte> bytes = buffer.array.bytes();
    job.hashes["buffer:" + buffer.name] =
        unneeded || later
            ? content_hash(to_string(Array::Shape{job.size(buffer.name + ".rows"),
                                                  job.size(buffer.name + ".columns")}))
            : content_hash({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }
}

void load(Job& job, const std::filesystem::path& library) {
  const Workload& workload = job.workload;
  const Node& root = job.workload.document.root;
  for (const Parameter& parameter : workload.parameters) {
    job.constants[parameter.key] = parameter.value;
    job.constants[parameter.key + ".given"] = std::int64_t{workload.given.contains(parameter.key)};
    // It is an input even if this run has no use for it.
    if (parameter.kind == Parameter::Kind::path) FileLedger::note_input(parameter.text());
  }
  if (const Node* host = root.find("host")) job.host = make_host(*host);
  if (const Node* reference = root.find("reference"))
    job.host = std::make_unique<ReferenceLibrary>(*reference, std::move(job.host));
  if (job.host != nullptr) job.host->prepare(job);
  const Node* buffers = root.find("buffers");
  if (buffers != nullptr) read_buffer_files(*buffers, job);
  if (const Node* constants = root.find("constants")) {
    for (const Node& node : constants->table()) {
      require_identifier(node);
      job.constants[node.key] = evaluate_field(node, job.constants);
    }
  }
  if (buffers != nullptr) complete_buffers(*buffers, job);
  for (const auto& [name, bytes] : job.loading.inputs) give_input(job, name, bytes);
  assemble(job, library);
  if (const Node* limit = root.find("max_cycles"))
    job.max_cycles = integer_field(*limit, job.constants, 0, INT64_MAX);
  declared_metrics(job);  // so that a mistake in one is found before the run

  job.hashes["workload"] = workload.document.hash;
  if (job.timing_plan) {
    job.program.keep_launched(job.launches);  // a kernel that never runs is no reason to refuse
    job.timing_plan = plan_timing(job.program, job.launches);
  } else if (job.loading.in_parts) {
    job.parts = separable_parts(job);
  }
  fill_buffers(job);
}

}  // namespace

Job Job::prepare(const Workload& workload, const std::filesystem::path& library,
                 const Loading& loading) {
  Job job{.workload = workload, .loading = loading, .constants = loading.fit.sizes};
  if (loading.for_timing) job.timing_plan.emplace();
  try {
    load(job, library);
  } catch (const InputError& error) {
    // What was doubtful in a file is often why it does not fit.
    std::string message = error.what();
    for (const std::string& sentence : job.warnings) message += "\nNote: " + sentence;
    throw InputError(message);
  }
  return job;
}

Metrics Job::metrics() const {
  Metrics all = declared_metrics(*this);
  if (host != nullptr) std::ranges::move(host->remarks(), std::back_inserter(all));
  if (host != nullptr && !timing_plan)
    std::ranges::move(host->score(*this), std::back_inserter(all));
  return all;
}

}  // namespace hdcsim
