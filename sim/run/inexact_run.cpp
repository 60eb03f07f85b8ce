#include "sim/run/inexact_run.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "sim/run/launches.hpp"

namespace hdcsim {
namespace {

using Contents = std::vector<std::vector<std::byte>>;

void exchange_contents(Job& job, Contents& other) {
  for (std::size_t i = 0; i < other.size(); ++i)
    std::ranges::swap_ranges(job.buffers[i].array.bytes(), other[i]);
}

}  // namespace

std::optional<InexactHardware> inexact_hardware(const Architecture& architecture) {
  const auto size = [&](const char* key) {
    return static_cast<std::uint32_t>(architecture.integer(key));
  };
  const auto arrays = [&](std::uint32_t rows, bool phase_change) {
    return AnalogueArrays{.rows = rows,
                          .adc_bits = size("am.adc_bits"),
                          .noise = phase_change ? architecture.real("am.noise") : 0,
                          .age_seconds = architecture.real("am.age_seconds"),
                          .seed = architecture.integer("am.seed")};
  };
  InexactHardware hardware;
  if (size("encoder.width_bits") > 0) hardware.counter_bits = size("encoder.counter_bits");
  if (architecture.choice("am.kind") == "crossbar")
    hardware.search = arrays(std::min(size("am.array_rows"), size("am.width_bits")), true);
  if (const std::string& kind = architecture.choice("crossbar.kind");
      kind == "sram" || kind == "pcm") {
    hardware.product = arrays(size("crossbar.rows"), kind == "pcm");
    hardware.product->input_bits = size("crossbar.input_bits");
    hardware.product->cell_bits = size("crossbar.cell_bits");
  }
  if (hardware.counter_bits == 0 && !hardware.search && !hardware.product) return std::nullopt;
  return hardware;
}

Metrics run_inexact(Job& job, InexactHardware& hardware, RunOptions options, RunResult& result) {
  Contents other;
  for (const JobBuffer& buffer : job.buffers)
    other.emplace_back(buffer.array.bytes().begin(), buffer.array.bytes().end());
  options.inexact = &hardware;
  try {
    run_launches(job, options, result);
  } catch (const ProgramFault& fault) {
    if (!hardware.changed_values) throw;
    throw ProgramFault(std::string(fault.what()) + "\n  the inexact hardware of '" +
                       result.architecture.name + "' may have changed values that this depends on");
  }
  result.check = check_outputs(job);
  std::int64_t changed = 0;
  for (const Mismatch& mismatch : result.check.mismatches)
    changed += static_cast<std::int64_t>(mismatch.count);

  if (hardware.changed_values) {
    exchange_contents(job, other);
    // Exact values may lead along another path, so it is bounded by the instructions of this one.
    constexpr std::uint64_t kSlack = 100;
    const Cycle limit = std::max(kSlack * result.total.instructions, Job::kDefaultMaxCycles);
    RunResult exact{.architecture = result.architecture, .mode = Mode::functional};
    run_launches(job, {.max_cycles = limit}, exact);
    result.check = check_outputs(job);
  }
  Metrics beside;
  for (const auto& [name, value] : job.host != nullptr ? job.host->score(job) : Metrics{}) {
    if (std::holds_alternative<double>(value)) beside.emplace_back("exact_" + name, value);
  }
  if (hardware.changed_values) exchange_contents(job, other);
  if (!result.check.passed()) return beside;
  if (changed > 0 && beside.empty()) {
    job.warn(
        fmt::format("inexact hardware changed {} elements of the outputs, and no metric is worked "
                    "out from them.",
                    changed));
  }
  beside.emplace_back("inexact_elements", changed);
  return beside;
}

}  // namespace hdcsim
