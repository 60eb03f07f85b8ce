#include "sim/tools/profile/profiler.hpp"

#include <utility>

#include "base/ratio.hpp"

namespace hdcsim {
namespace {

// The channels of the time bins: the causes, then these.
constexpr std::size_t kDramChannel = kMaxCauses;
constexpr std::size_t kFirstUnitChannel = kDramChannel + 1;

/// An access trace can have millions of lines, each of which would need two counts for each bank.
constexpr std::size_t kMostLinesWithBanks = 1024;

}  // namespace

Profiler::Profiler(RunOptions& options) {
  options.machine_observers.push_back(this);
  options.machine_built = [this](const Machine& machine) { attach(machine); };
}

void Profiler::attach(const Machine& machine) {
  statistics_ = &machine.statistics();
  accounted_.resize(machine.architecture().cores());
  bank_use_.emplace(machine.architecture());
  for (const auto& [name, count] : statistics_->units) {
    if (work_of(name) == Work::between_issues) continue;
    units_.push_back(
        {name, &statistics_->counters.at(name + ".busy_cycles"), 0, std::vector<Cycle>(count)});
  }
  const Die die = die_of(machine.architecture());
  std::map<std::string, double> prices;
  for (const DieUnit& unit : die.units) {
    for (const auto& [key, joules] : unit.prices) prices[key] += joules;
  }
  for (const auto& [key, joules] : prices) prices_.push_back({&statistics_->count(key), joules});
  joules_a_cycle_ = die.joules({.cycles = 1});
  bins_ = TimeBins(kFirstUnitChannel + units_.size());
}

void Profiler::launch_started(const LaunchSource& source, Cycle /*cycle*/) {
  source_.begin_launch(source.program);
}

void Profiler::issued(const IssueEvent& event) {
  ProfiledLine& line = source_.line_of(*event.record.instruction);
  if (event.cycle >= accounted_[event.core]) {
    accounted_[event.core] = event.cycle + 1;
    const auto charge = [&](Cause cause, Cycle first, Cycle cycles) {
      line.breakdown[static_cast<std::size_t>(cause)] += cycles;
      bins_.add_span(static_cast<std::size_t>(cause), first, cycles);
    };
    // A core that waited for a group was not held up by that group's first line.
    if (event.cause != idle_) charge(event.cause, event.cycle - event.stalled, event.stalled);
    charge(issue_, event.cycle, 1);
  }
  count_busy_units(event);
  worked_for(*event.record.instruction);

  // An atomic that retries issues again, but is still one instruction and one access.
  if (statistics_->instructions == instructions_) return;
  instructions_ = statistics_->instructions;
  ++line.instructions;
  profile_.operations += event.record.operations();
  if (BankUse::reaches_banks(event.record)) count_banks(event.record, line);
}

void Profiler::worked_for(const Instruction& instruction) {
  double joules = 0;
  for (Price& price : prices_) {
    const std::uint64_t gained = *price.count - std::exchange(price.counted, *price.count);
    if (gained != 0) joules += price.joules * static_cast<double>(gained);
  }
  source_.line_of(instruction).joules += joules;
}

void Profiler::count_busy_units(const IssueEvent& event) {
  for (std::size_t kind = 0; kind < units_.size(); ++kind) {
    Units& units = units_[kind];
    const Cycle busy = *units.busy_cycles - units.counted;
    if (busy == 0) continue;
    units.counted += busy;
    // A core has several units of a kind, one, or a share in one.
    const auto first = units.free.begin() + static_cast<std::ptrdiff_t>(
                                                event.core * units.free.size() / accounted_.size());
    const auto owned = std::max<std::ptrdiff_t>(std::ssize(units.free) / std::ssize(accounted_), 1);
    Cycle& free = *std::min_element(first, first + owned);
    const Cycle start = std::max(free, event.cycle);
    bins_.add_span(kFirstUnitChannel + kind, start, busy);
    free = start + busy;
  }
}

void Profiler::count_banks(const Record& record, ProfiledLine& line) {
  line.conflict_passes += bank_use_->measure(record);
  bank_use_->add_to(profile_.banks);
  if (line.banks.words.empty() && ++lines_with_banks_ > kMostLinesWithBanks) return;
  bank_use_->add_to(line.banks);
}

void Profiler::dram_requested(const DramEvent& event) {
  bins_.add_at(kDramChannel, event.cycle, event.bytes);
}

Profile Profiler::finish(Cycle cycles) {
  profile_.lines = source_.lines();
  std::uint64_t placed = 0;
  for (const ProfiledLine& line : profile_.lines)
    placed += line.depth == 0 ? sum(line.breakdown) : 0;
  for (ProfiledLine& line : profile_.lines)
    line.joules +=
        joules_a_cycle_ * static_cast<double>(cycles) * ratio(sum(line.breakdown), placed);
  bins_.cover(cycles);
  for (Cycle first = 0; first < cycles; first += bins_.width()) {
    Interval interval{first, std::min(bins_.width(), cycles - first)};
    for (std::size_t cause = 0; cause < causes().size(); ++cause)
      interval.breakdown[cause] = bins_.at(cause, first);
    interval.breakdown[static_cast<std::size_t>(idle_)] +=
        interval.cycles * accounted_.size() - sum(interval.breakdown);
    for (std::size_t kind = 0; kind < units_.size(); ++kind) {
      const Cycle most = interval.cycles * units_[kind].free.size();
      interval.utilisation[units_[kind].name] =
          static_cast<double>(std::min(bins_.at(kFirstUnitChannel + kind, first), most)) /
          static_cast<double>(most);
    }
    interval.dram_bytes = bins_.at(kDramChannel, first);
    profile_.intervals.push_back(std::move(interval));
  }
  return std::move(profile_);
}

}  // namespace hdcsim
