#include "workloads/compiler/compiler.hpp"

#include <set>

#include <fmt/core.h>

#include "base/file.hpp"
#include "workloads/compiler/emit/emitter.hpp"
#include "workloads/compiler/emit/kernel.hpp"
#include "workloads/compiler/language/interpreter.hpp"

namespace hdcsim {
namespace tensor {
namespace {

std::string format_of(const Store& store) {
  return store.planes == 0   ? std::string(name_of(store.type))
         : store.planes == 1 ? "bits"
                             : "ternary";
}

Steps planned(Graph& graph, const Machine& machine) {
  Optimisations& with = graph.with;
  with.encoder = with.encoder && with.hypervectors && machine["encoder.width_bits"] > 0;
  with.generator = !machine.is("encoder.generator", "none");
  with.associative_memory = !machine.is("am.kind", "none");
  with.crossbar = with.crossbar && with.hypervectors && !machine.is("crossbar.kind", "none");
  choose_formats(needed_tensors(graph), graph.with);
  choose_searches(needed_tensors(graph), graph.with, machine);
  Steps steps = needed_tensors(graph);
  if (graph.with.fusion) fuse(steps, machine);
  shape_kernels(steps, graph, machine);
  keep_old_values(steps, graph);
  if (with.fusion && with.associative_memory) join_searches(steps);
  return steps;
}

/// Of the lines that are fused in a kernel, the one with the most operations on data.
std::uint32_t busiest_line(const Tensor& kernel) {
  std::map<std::uint32_t, double> operations{{kernel.line, 0}};
  std::set<Expr> seen;
  const auto count = [&](const auto& self, const Expr& part, std::uint32_t line, double terms) {
    if (!part->reads || !seen.insert(part).second) return;
    if (part->line != 0) line = part->line;
    if (part->op == Op::reduce) terms = static_cast<double>(part->args[1]->range.most);
    if (part->op != Op::load)
      operations[line] += part->op == Op::reduce || part.uses(kReduced) ? terms : 1;
    for (const Expr& arg : part->args) self(self, arg, line, terms);
  };
  count(count, kernel.body, kernel.line, 1);
  return std::ranges::max_element(operations, {}, [](const auto& one) { return one.second; })
      ->first;
}

/// Collects the kernels into one file of assembly. Those with the same text are one.
class Listing {
 public:
  Listing(const Graph& graph, const std::vector<const SourceLine*>& lines)
      : graph_(graph), lines_(lines) {}

  void add(const Tensor& tensor, const Machine& machine) {
    if (compiled_.launches.empty() || compiled_.launches.back().name != tensor.region) {
      region_start_ = compiled_.launches.size();
      made_in_region_.clear();
    }
    if (tensor.body || tensor.replaces != nullptr) made_in_region_.insert(tensor.store);
    for (const Expr& load : tensor.loads()) note_copy(*load->tensor->store);
    if (&tensor == joined_) return;
    if (tensor.call) {
      includes_.insert(tensor.call->file);
      compiled_.launches.push_back(
          {tensor.region, tensor.call->kernel, tensor.call->groups, 1, tensor.call->threads});
    }
    if (!tensor.body || size_of(tensor.domain) == 0) return;
    // A line that keeps making new kernels may differ only in its numbers, as a learning rate does.
    constexpr int kFewKernels = 8;
    Optimisations with = graph_.with;
    with.literals = !with.reuse || kernels_of_line_[tensor.line] < kFewKernels;
    const std::optional<Product> product = product_in(tensor, with, machine);
    const KernelCode code = product ? products_.write(tensor, *product, with, machine)
                                    : loop_kernel(tensor, with, machine);
    if (code.arguments.size() > Launch::kMaxArguments) throw Misuse("this reads too many places");
    if (!graph_.with.reuse) numbers_.clear();
    const auto [entry, added] = numbers_.try_emplace(code.text, compiled_.choices.size());
    if (added) add_kernel(tensor, code);
    KernelChoice& choice = compiled_.choices[entry->second];
    ++choice.launches;
    compiled_.launches.push_back({tensor.region, choice.kernel,
                                  static_cast<std::uint32_t>(code.groups), 1,
                                  static_cast<std::uint32_t>(code.threads), code.arguments});
    if (code.searches) joined_ = tensor.searched_by;
    for (const auto& [table, text] : code.early_loads) {
      if (!made_in_region_.contains(table->store) && loaded_.emplace(table, text).second)
        add_early_load(*table, text, tensor.line, machine);
    }
  }

  Compiled finish() {
    std::string& text = compiled_.assembly;
    text =
        "; Compiled from a tensor program. Each `.at` names one of its lines, counting these from "
        "0.\n.format 1\n";
    for (const std::string& file : includes_)
      text += fmt::format(".include {}\n", quoted_string(file));
    for (const SourceLine* line : lines_) {
      text += fmt::format(".origin {}, {}, {}\n", quoted_string(line->file), line->number,
                          quoted_string(trimmed(*line)));
    }
    text += kernels_;
    compiled_.includes = !includes_.empty();
    return std::move(compiled_);
  }

 private:
  static std::string trimmed(const SourceLine& line) {
    return line.text.substr(std::min(line.text.find_first_not_of(" \t"), line.text.size()));
  }

  void note_copy(const Store& store) {
    if (store.original.empty()) return;
    compiled_.copies[symbol_of(store)] = store;
    compiled_.buffers[symbol_of(store)] = {store.planes > 0 ? Type::u64 : store.type,
                                           static_cast<std::uint64_t>(store.bytes())};
  }

  /// In a launch of its own before the region's, so that no query is charged for it.
  void add_early_load(const Tensor& table, const std::string& text, std::uint32_t line,
                      const Machine& machine) {
    Tensor loading = table;
    loading.body = 0;
    loading.line = line;
    loading.domain = table.store->shape;
    add_kernel(loading, {fmt::format("    .at {}\n{}", line - 1, text),
                         machine["clusters"],
                         machine["cluster.cores"],
                         {},
                         "loading into its unit"});
    KernelChoice& choice = compiled_.choices.back();
    choice.launches = 1;
    compiled_.launches.insert(
        compiled_.launches.begin() + static_cast<std::ptrdiff_t>(region_start_++),
        {"load", choice.kernel, static_cast<std::uint32_t>(choice.groups), 1, choice.threads});
  }

  void add_kernel(const Tensor& tensor, const KernelCode& code) {
    const SourceLine& line = *lines_[busiest_line(tensor) - 1];
    ++kernels_of_line_[tensor.line];
    const KernelChoice& choice = compiled_.choices.emplace_back(KernelChoice{
        fmt::format("{}.{}", tensor.name.empty() ? "part" : tensor.name,
                    compiled_.choices.size() + 1),
        fmt::format("{}:{}", std::filesystem::path(line.file).filename().string(), line.number),
        trimmed(line), fmt::format("{} {}", to_string(tensor.domain), format_of(*tensor.store)),
        code.choices, static_cast<std::uint64_t>(code.groups),
        static_cast<std::uint32_t>(code.threads)});
    kernels_ += fmt::format("\n; {}\n; {}: {}\n.kernel {}\n{}.end\n",
                            choice.text.substr(0, choice.text.find('\n')), choice.result,
                            choice.method, choice.kernel, code.text);
  }

  const Graph& graph_;
  const std::vector<const SourceLine*>& lines_;
  ProductKernels products_;
  Compiled compiled_;
  std::map<std::string, std::size_t> numbers_;  ///< of each kernel, by its text
  std::map<std::uint32_t, int> kernels_of_line_;
  std::set<std::string> includes_;
  std::string kernels_;
  std::size_t region_start_ = 0;  ///< among the launches
  std::set<const Store*> made_in_region_;
  EarlyLoads loaded_;
  const Tensor* joined_ = nullptr;  ///< a search that the kernel before it has done
};

}  // namespace
}  // namespace tensor

Compiled compile(const TensorProgram& program) {
  using namespace tensor;
  const std::filesystem::path prelude_file = program.library / "prelude.tensor";
  const std::string text = read_source_text(program.file);
  const Source prelude(read_source_text(prelude_file), prelude_file.string());
  const Source source(text, program.file.string());
  const Source more(program.more, "(from the host)");
  Graph graph;
  Interpreter interpreter(graph, program.constants, program.buffers);
  interpreter.run(prelude, true);
  interpreter.run(source);
  interpreter.run(more);

  std::uint32_t line = 0;
  try {
    const Steps steps = planned(graph, Machine(program.constants, 0));
    const std::array<std::uint64_t, 2> scratch_bytes = place_stores(steps, graph.with);
    tensor::Listing listing(graph, interpreter.lines);
    for (const Tensor* step : steps) {
      line = step->line;
      const auto variant = program.variants.find(step->region);
      listing.add(*step,
                  {program.constants, variant == program.variants.end() ? 0 : variant->second});
    }
    Compiled compiled = listing.finish();
    if (compiled.launches.empty())
      throw InputError(
          {program.file.string()},
          "the program computes nothing: it must assign to one of the workload's buffers");
    for (std::size_t n = 0; n < scratch_bytes.size(); ++n) {
      if (scratch_bytes.at(n) > 0)
        compiled.buffers[kScratchBuffers.at(n)] = {Type::u8, scratch_bytes.at(n)};
    }
    compiled.signed_zeros = !graph.with.narrowing;
    compiled.hash = content_hash(text);
    return compiled;
  } catch (const Misuse& misuse) {
    const SourceLine& at = *interpreter.lines.at((line != 0 ? line : graph.line) - 1);
    throw InputError({at.file, at.number}, misuse.what());
  }
}

}  // namespace hdcsim
