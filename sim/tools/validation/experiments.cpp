// The ways in which a row of measurements is repeated on a simulated machine.
#include <cmath>
#include <numeric>
#include <sstream>

#include <fmt/format.h>

#include "base/text.hpp"
#include "isa/assembler/expression.hpp"
#include "isa/execution/crossbar.hpp"
#include "models/physical/parts.hpp"
#include "sim/run/installation.hpp"
#include "sim/run/replay.hpp"
#include "sim/tools/profile/query.hpp"
#include "sim/tools/validation/validation.hpp"
#include "workloads/job/fields.hpp"

namespace hdcsim {
namespace {

namespace fs = std::filesystem;

/// The table's entry, with each {column} replaced by the row's value.
std::string filled(const Node& table, std::string_view key, const Constants& row) {
  std::string text = table.text_or(key, "");
  for (const auto& [column, value] : row) {
    const std::string hole = "{" + column + "}";
    if (const std::size_t at = text.find(hole); at != std::string::npos)
      text.replace(at, hole.size(), constant_text(value));
  }
  return text;
}

/// With the settings that start with @.
Architecture machine_with(const Node& table, const std::string& settings,
                          const Constants& row = {}) {
  std::vector<std::string> own;
  for (const std::string_view word : words_of(settings, " ")) {
    if (word.starts_with('@')) own.emplace_back(word.substr(1));
  }
  return load_architecture(filled(table, "architecture", row), own);
}

RunResult run_with(const Node& table, const std::string& name, const std::string& settings,
                   const fs::path& probes) {
  const Architecture architecture = machine_with(table, settings);
  Workload workload = Workload::load(fs::exists(probes / name) ? (probes / name).string() : name,
                                     workloads_folder());
  std::istringstream words(settings);
  for (std::string word; words >> word;) {
    if (word.starts_with('@')) continue;
    Assignment setting = Assignment::parse(table.where.file, word);
    if (find_parameter(workload.parameters, setting.key, table.where).kind == Parameter::Kind::path)
      setting.value = (probes / setting.value).string();
    workload.set(setting);
  }
  Job job = Job::prepare(workload, library_folder(), {fit_to(architecture)});
  RunResult result = run(job, architecture);
  if (!result.check.mismatches.empty())
    throw std::runtime_error(fmt::format("{} {} gave a wrong result", name, settings));
  return result;
}

/// The word that each of the 32 lanes touches: a column that lists them, or an expression.
std::vector<std::int64_t> lane_words(const Node& pattern, Constants row) {
  std::vector<std::int64_t> words;
  if (const auto column = row.find(pattern.text()); column != row.end()) {
    std::istringstream listed(constant_text(column->second));
    for (std::int64_t word = 0; listed >> word;) words.push_back(word);
    return words;
  }
  for (std::int64_t lane = 0; lane < 32; ++lane) {
    row["lane"] = lane;
    words.push_back(integer_field(pattern, row, 0, INT32_MAX));
  }
  return words;
}

}  // namespace

double run_workload_row(const Node& table, const Constants& row, const fs::path& probes) {
  const std::string workload = filled(table, "workload", row);
  const std::string parameters = filled(table, "parameters", row);
  const std::string baseline = filled(table, "baseline", row);
  const RunResult result = run_with(table, workload, parameters, probes);
  const Statistics before =
      baseline.empty() ? Statistics{}
                       : run_with(table, workload, parameters + " " + baseline, probes).total;
  const double cycles =
      static_cast<double>(result.total.cycles) - static_cast<double>(before.cycles);
  const Die die = die_of(result.architecture);
  const auto active = [&](const Statistics& run) {
    return die.joules(run) - die.leakage_joules(run);
  };
  Constants known = row;
  known["simulated"] = cycles;
  known["first_launch"] = static_cast<double>(result.launches.at(0).statistics.cycles);
  known["active_picojoules"] = 1e12 * (active(result.total) - active(before));
  known["clock_ghz"] = result.architecture.real("clock_ghz");
  const Query query = query_of(result, die);
  known["query_cycles"] = query.seconds * die.clock_ghz * 1e9;
  known["query_joules"] = query.joules;
  const Node* figure = table.find("figure");
  return figure != nullptr ? real_field(*figure, known) : cycles;
}

double build_circuit_row(const Node& table, const Constants& row) {
  const Architecture machine = machine_with(table, filled(table, "parameters", row));
  Technology technology = technology_of(machine);
  technology.figures["layout.energy"] = 1;
  const Parts parts(technology, Supply::of(machine, technology));
  const auto column = [&](const std::string& name) {
    return real_field({.where = table.where, .value = name}, row);
  };
  const std::string name = filled(table, "circuit", row);
  Memory built;
  if (name == "sram") {
    built = parts.sram(column("bytes"), column("word_bits"));
  } else {
    const double size = column("size");
    const Circuit product = parts.multiplier(size, 2 * size);
    const std::map<std::string, Circuit> blocks{
        {"add", parts.adder(size)},
        {"mul", product},
        {"mul_low", parts.multiplier(size, size)},
        {"mac", product + parts.adder(32).taking(parts.multiplier(size, 32).nanoseconds)},
        {"bind", parts.xors(size)},
        {"bundle64", 64 * parts.counter(size)},
        {"hamming", parts.xors(size).then(parts.popcount(size))},
        {"rotate", parts.network(size, 1)}};
    if (!blocks.contains(name))
      table.at("circuit").refuse(fmt::format("unknown circuit '{}'", name));
    built = {blocks.at(name)};
  }
  return real_field(table.at("figure"), {{"square_um", built.square_um},
                                         {"picojoules", built.picojoules},
                                         {"write_picojoules", built.write_picojoules},
                                         {"nanoseconds", built.nanoseconds},
                                         {"microwatts", built.microwatts}});
}

double price_unit_row(const Node& table, const Constants& row) {
  const Architecture machine = machine_with(table, filled(table, "parameters", row));
  const Die die = die_of(machine);
  const auto unit = std::ranges::find(die.units, filled(table, "unit", row), &DieUnit::name);
  if (unit == die.units.end()) table.at("unit").refuse("the estimates have no such unit");
  Constants known = row;
  known["square_mm"] = unit->square_mm;
  known["placed_mm"] = unit->square_mm / technology_of(machine).figure("layout.density");
  known["nanoseconds"] = unit->nanoseconds;
  for (const auto& [counter, joules] : unit->prices) known[counter] = joules * 1e12;
  return real_field(table.at("figure"), known);
}

double sample_cell_row(const Node& table, const Constants& row) {
  constexpr double kMicrosiemens = 25;
  const auto column = [&](const char* name) {
    return real_field({.where = table.where, .value = name}, row);
  };
  const double target = column("target_us") / kMicrosiemens;
  const double age = column("age_seconds");
  const RandomStream random(1, 0);
  std::vector<double> reads(100'000);
  for (std::size_t n = 0; n < reads.size(); ++n) {
    const PhaseChangeCell cell(target, 1, age, normal_pair(random.word(2 * n)));
    const double read = cell.drifted + cell.read_sigma * normal_pair(random.word(2 * n + 1)).first;
    reads[n] = kMicrosiemens * std::max(read, 0.0);
  }
  std::ranges::sort(reads);
  const auto count = static_cast<double>(reads.size());
  const double mean = std::reduce(reads.begin(), reads.end()) / count;
  const double squares = std::inner_product(reads.begin(), reads.end(), reads.begin(), 0.0) / count;
  return real_field({.where = table.where, .value = filled(table, "cell", row)},
                    {{"mean", mean},
                     {"sigma", std::sqrt(squares - mean * mean)},
                     {"p95", reads[reads.size() * 95 / 100]}});
}

double run_request_row(const Node& table, const Constants& row) {
  const Architecture machine = machine_with(table, filled(table, "parameters", row), row);
  const RandomStream random(1, 0);
  Constants known = row;
  const auto column = [&](const char* name) {
    return integer_field({.where = table.where, .value = constant_text(row.at(name))}, known, 0,
                         INT64_MAX);
  };
  std::string text;
  for (std::int64_t i = 0; i < integer_field(table.at("requests"), {}, 1, INT32_MAX); ++i) {
    known["i"] = i;
    known["random"] = static_cast<std::int64_t>(random.word(i / column("run")) >> 1);
    text += request_line({column("block") * MemoryTrace::kRequestBytes,
                          static_cast<std::uint64_t>(i * column("gap")), column("write") != 0},
                         Dialect::dramsim3);
  }
  const Metrics metrics = replay(MemoryTrace(text, table.where.file), machine).metrics;
  return real_field(table.at("measured"), {metrics.begin(), metrics.end()});
}

double run_access_row(const Node& table, const Constants& row) {
  constexpr std::int64_t kWordsApart = 1024;  // of two threads
  constexpr std::int64_t kShort = 24;
  constexpr std::int64_t kLong = 72;
  const Architecture architecture = load_architecture(table.at("architecture").text());
  const auto count = [&](const std::string& column) {
    return std::get<std::int64_t>(evaluate(column, row, table.where));
  };
  const bool chained = count("chained") != 0;
  const std::vector<std::int64_t> words = lane_words(table.at("accesses"), row);
  std::string round;
  for (std::int64_t thread = 0; thread < count("warps"); ++thread) {
    round += fmt::format("{} {}{} shared", thread, constant_text(row.at("op")), chained ? "!" : "");
    for (const std::int64_t word : words)
      round += fmt::format(" {}", 4 * (thread * kWordsApart + word));
    round += '\n';
  }
  const auto cycles = [&](std::int64_t rounds) {
    std::string text;
    for (std::int64_t i = 0; i < rounds; ++i) text += round;
    return static_cast<double>(
        replay(AccessTrace(text, table.where.file), architecture).total.cycles);
  };
  // On the chip, a logic instruction makes each chained address from the last result.
  const double logic =
      chained ? static_cast<double>(architecture.integer("simd.integer.latency")) : 0;
  return ((cycles(kLong) - cycles(kShort)) / (kLong - kShort) + logic) /
         static_cast<double>(count("warps"));
}

}  // namespace hdcsim
