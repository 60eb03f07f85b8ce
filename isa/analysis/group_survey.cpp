#include "isa/analysis/group_survey.hpp"

#include <bit>

#include "isa/analysis/outliner.hpp"
#include "isa/execution/untimed.hpp"

namespace hdcsim {
namespace {

// A typical machine. It only sets the units of the mix, in which like is compared with like.
constexpr std::uint64_t kLineBytes = 128;
constexpr std::uint64_t kBanks = 32;
constexpr double kBitsInBeat = 512;
constexpr double kMacsInBeat = 256;
constexpr double kGlobalAccess = 32;  // instructions that take about as long

/// The measures of each instruction in a mix.
enum Measure : std::uint8_t {
  times,
  beats,
  traffic,    ///< to global memory
  conflicts,  ///< of lanes in banks
  shape,      ///< a hash of its sizes and strides, since equal sums can hide unequal parts
  shape_too,
  distance,  ///< how long ago its global lines were last used
  measures
};

/// How many groups ago a line was last used.
class Recency {
 public:
  /// On a logarithmic scale, from 0 for this group to 1 for never.
  double use(std::uint64_t address, std::uint64_t group) {
    if (recent_.size() == kLines) older_ = std::exchange(recent_, {});
    const auto [entry, added] = recent_.try_emplace(address / kLineBytes, group);
    std::uint64_t last = std::exchange(entry->second, group);
    if (added) {
      const auto old = older_.find(entry->first);
      if (old == older_.end()) return 1;
      last = old->second;
    }
    return static_cast<double>(std::bit_width(group - last)) / 32;
  }

 private:
  static constexpr std::size_t kLines = 1 << 16;

  std::unordered_map<std::uint64_t, std::uint64_t> recent_;
  std::unordered_map<std::uint64_t, std::uint64_t> older_;
};

class GroupSurvey : public ExecutionObserver {
 public:
  GroupSurvey(const Program& program, const Launch& launch, const std::vector<Buffer>& buffers,
              std::uint64_t limit)
      : executor_(program, launch, buffers, {this}),
        outliner_(executor_, buffers, limit),
        limit_(limit) {}

  void add(std::uint64_t group, Effort& sum) {
    const Outline* outline = outliner_.outline(group);
    outlined_ = outline != nullptr;
    if (!outlined_) {
      sum += run(group);
      return;
    }
    if (known_.size() * effort_.mix.size() > kMostMeasuresKept) known_.clear();
    const auto [known, added] = known_.try_emplace(outline->signature);
    if (added) known->second = run(group);
    sum += known->second;
    for (const auto& [instruction, address] : outline->accesses) {
      if (nearest_segment(address) == kSharedSegment) continue;
      const std::size_t at = place_of(*instruction);
      sum.mix[at + distance] +=
          recency_.use(address, group) * known->second.mix[at + traffic] / executor_.launch.threads;
    }
  }

 private:
  static constexpr std::size_t kMostMeasuresKept = 1 << 22;

  [[nodiscard]] std::size_t place_of(const Instruction& instruction) const {
    return std::size_t{instruction.index - executor_.kernel.first} * measures;
  }

  const Effort& run(std::uint64_t group) {
    effort_ = {.mix = std::vector<double>(
                   std::size_t{executor_.kernel.end - executor_.kernel.first} * measures)};
    by_thread_.assign(executor_.launch.threads, 0);
    UntimedRunner(limit_).run_group(executor_, group);
    for (const std::uint64_t weight : by_thread_) effort_.weight += weight;
    // A group holds its place until its longest thread has ended.
    effort_.heaviest = std::ranges::max(by_thread_) * by_thread_.size();
    effort_.mix.push_back(static_cast<double>(effort_.heaviest));
    return effort_;
  }

  void executed(const Thread& thread) override {
    const Record& record = thread.record;
    const Instruction& instruction = *record.instruction;
    double* const mix = &effort_.mix[place_of(instruction)];
    ++effort_.totals[Effort::instructions];
    ++by_thread_[thread.index];
    ++mix[times];
    if (record.elements == 0 && instruction.memory == MemoryUse::none) return;

    mix[beats] += static_cast<double>(record.total_bits()) / kBitsInBeat;
    std::uint64_t hash = record.total_bits();
    if (instruction.has(field::kResults)) {
      mix[beats] += static_cast<double>(record.total_bits() * record.results) / kBitsInBeat;
    }
    if (instruction.has(field::kTile)) {
      const std::uint64_t macs = record.operations() / 2;
      effort_.totals[Effort::macs] += macs;
      mix[beats] += static_cast<double>(macs) / kMacsInBeat;
      hash = folded(folded(hash, record.tile.m), record.tile.k);
    }
    if (instruction.has(field::kAccess)) hash = folded(hash, note(record.access, thread, mix));
    if (instruction.has(field::kDestination)) {
      hash = folded(hash, note(record.destination, thread, mix));
      effort_.totals[Effort::copied_bytes] += record.access.total_bytes();
    }
    hash = folded(hash, 0);
    mix[shape] += static_cast<double>(hash % 256) / 256;
    mix[shape_too] += static_cast<double>(hash / 256 % 256) / 256;
  }

  /// Returns a hash of its shape.
  std::uint64_t note(const Access& access, const Thread& thread, double* mix) {
    const bool global = access.space == Space::global;
    effort_.totals[global ? Effort::global_bytes : Effort::shared_bytes] += access.total_bytes();
    if (global && access.pieces() > 0) {
      const std::uint64_t lines = lines_of(access);
      by_thread_[thread.index] += lines;
      const double cost = kGlobalAccess + static_cast<double>(lines);
      mix[traffic] += cost;
      if (!outlined_) mix[distance] += cost * recency_.use(access.piece(0), thread.group);
    } else if (access.rows == 0) {
      std::array<std::uint32_t, kBanks> lanes{};
      for (const std::uint64_t address : access.lanes) ++lanes[address / 4 % kBanks];
      mix[conflicts] += std::ranges::max(lanes);
    }
    return access.rows == 0 ? 0 : folded(access.rows, access.stride);
  }

  /// Wherever the access starts, since one group's count stands for others'.
  std::uint64_t lines_of(const Access& access) {
    if (access.rows > 0) return access.rows * ((access.bytes + kLineBytes - 1) / kLineBytes);
    lines_.assign(access.lanes.begin(), access.lanes.end());
    std::ranges::sort(lines_);
    const std::uint64_t lowest = lines_.front();
    for (std::uint64_t& line : lines_) line = (line - lowest) / kLineBytes;
    return std::ranges::unique(lines_).begin() - lines_.begin();
  }

  Executor executor_;
  Outliner outliner_;
  std::uint64_t limit_;
  std::unordered_map<std::uint64_t, Effort> known_;  ///< by signature
  Recency recency_;

  // Of the group that is being run.
  bool outlined_ = false;
  Effort effort_;
  std::vector<std::uint64_t> by_thread_;  ///< weights
  std::vector<std::uint64_t> lines_;
};

}  // namespace

Survey survey_of(const Program& program, const Launch& launch, const std::vector<Buffer>& buffers,
                 std::uint64_t limit) {
  // Most launches are too short to be surveyed, and should not pay for the analysis.
  return [&, limit, survey = std::shared_ptr<GroupSurvey>()](std::uint64_t group,
                                                             Effort& sum) mutable {
    if (!survey) survey = std::make_shared<GroupSurvey>(program, launch, buffers, limit);
    survey->add(group, sum);
  };
}

}  // namespace hdcsim
