#include "sim/run/replay.hpp"

#include "base/file.hpp"
#include "base/ratio.hpp"
#include "base/text.hpp"
#include "models/memory/dram_device.hpp"
#include "sim/run/dram_trace.hpp"
#include "sim/run/installation.hpp"
#include "sim/run/launches.hpp"
#include "traces/recorded/trace_reader.hpp"

namespace hdcsim {
namespace {

/// A trace has an end, so there is no cycle limit unless one is asked for.
RunResult play(const Launches& launches, const Architecture& architecture,
               const RunOptions& options) {
  RunResult result{.architecture = architecture};
  run_launches(launches, options, result);
  return result;
}

RunResult replay_recorded(const std::filesystem::path& path, const Architecture& architecture,
                          const RunOptions& options) {
  TraceReader trace(path);
  const TraceHeader& header = trace.header();
  RunResult result = play({header.launches.size(), [&](std::size_t i) { return trace.source(i); }},
                          architecture, options);
  result.workload = header.workload;
  result.parameters = header.parameters;
  result.hashes = header.hashes;
  result.hashes["trace"] = trace.hash();
  result.saturations = trace.summary().saturations;
  result.timing_dependence = trace.summary().timing_dependence;
  result.replay_exact = result.timing_dependence.empty();
  return result;
}

}  // namespace

RunResult replay(const MemoryTrace& trace, const Architecture& architecture,
                 const RunOptions& options) {
  RunResult result =
      play({1, [&](std::size_t) { return trace.source(cycles_a_dram_clock(architecture)); }},
           architecture, options);
  const Statistics& total = result.total;
  const double ghz = architecture.real("clock_ghz");
  const double nanoseconds = static_cast<double>(total.cycles) / ghz;
  const auto requests = static_cast<std::int64_t>(trace.requests().size());
  result.metrics = {{"requests", requests},
                    {"finish_ns", nanoseconds},
                    {"gigabytes_per_second",
                     static_cast<double>(requests * MemoryTrace::kRequestBytes) / nanoseconds}};
  if (const std::uint64_t read = total.count("dram.read_bytes"); read > 0) {
    const double cycles =
        ratio(total.count("dram.read_cycles"), read / DramDevice::of(architecture).burst_bytes()) +
        static_cast<double>(architecture.integer("dram.latency"));
    result.metrics.emplace_back("mean_read_latency_ns", cycles / ghz);
  }
  const std::uint64_t hits = total.count("dram.row_hits");
  if (const std::uint64_t bursts =
          hits + total.count("dram.row_opens") + total.count("dram.row_conflicts"))
    result.metrics.emplace_back("row_hit_rate", ratio(hits, bursts));
  return result;
}

RunResult replay(const AccessTrace& trace, Architecture architecture, const RunOptions& options) {
  const std::uint64_t needed = trace.source()->kernel.shared_bytes;
  if (needed > architecture.integer("shared.bytes"))
    architecture.set({"shared.bytes", std::to_string(needed)});
  return play({1, [&](std::size_t) { return trace.source(); }}, architecture, options);
}

bool is_trace(const std::filesystem::path& path) {
  const std::string extension = fold_case(path.extension().string());
  if (extension == ".trace" || extension == ".access") return true;
  if (is_shipped_workload(path.string())) return false;
  std::error_code ignored;
  return extension != ".toml" && extension != ".s" &&
         std::filesystem::is_regular_file(path, ignored);
}

RunResult replay(const std::filesystem::path& trace, const Architecture& architecture,
                 const RunOptions& options) {
  if (is_recorded_trace(trace)) return replay_recorded(trace, architecture, options);
  const std::string text = read_text(trace);
  const std::filesystem::path name = trace.extension() == ".gz" ? trace.stem() : trace.filename();
  RunResult result = fold_case(name.extension().string()) == ".access"
                         ? replay(AccessTrace(text, trace.string()), architecture, options)
                         : replay(MemoryTrace(text, trace.string()), architecture, options);
  result.workload = name.stem().string();
  result.hashes["trace"] = content_hash(text);
  return result;
}

}  // namespace hdcsim
