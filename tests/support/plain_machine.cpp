#include "tests/support/plain_machine.hpp"

#include <algorithm>
#include <deque>
#include <list>
#include <map>
#include <set>

namespace hdcsim::test {
namespace {

using Count = std::uint64_t;

Count divide_up(Count a, Count b) { return (a + b - 1) / b; }

void tick(Count& count) { count -= count > 0 ? 1 : 0; }

/// An instruction in flight. Its latency runs once its passes are served and its beats are through.
struct Work {
  Count beats = 0;
  Count latency = 1;
  Count passes = 0;
  Count least = 0;

  [[nodiscard]] bool done() const { return latency == 0 && least == 0; }
};

struct PlainThread {
  std::uint32_t index = 0;
  Count pause = 0;
  Count access_pause = 0;
  std::map<RegisterId, const Work*> writer;
};

struct PlainCore {
  std::list<PlainThread*> line;
  std::map<std::string, Count> busy;
  std::vector<const Work*> accesses;
};

class PlainMachine {
 public:
  PlainMachine(const Architecture& architecture, LaunchSource& source)
      : architecture_(architecture),
        source_(source),
        group_(source.open(0)),
        cores_(get("cluster.cores")),
        threads_(source.launch.threads) {
    for (std::uint32_t i = 0; i < threads_.size(); ++i) {
      threads_[i].index = i;
      cores_[i % cores_.size()].line.push_back(&threads_[i]);
    }
  }

  PlainRun run() {
    for (; halted_ < threads_.size() || !in_flight_.empty(); ++result_.cycles) {
      const Count slots = cores_.size() + 1;  // the DMA engine has one
      for (Count slot = 0; slot < slots; ++slot) {
        for (Count core = 0; core < cores_.size(); ++core) {
          if ((core + result_.cycles) % slots == slot) step(cores_[core]);
        }
      }
      end_cycle();
    }
    return result_;
  }

 private:
  [[nodiscard]] Count get(const std::string& key) const { return architecture_.integer(key); }

  static bool accesses(std::string_view timing) {
    return timing == "load" || timing == "store" || timing == "atomic";
  }
  static bool reduces(std::string_view timing) {
    return timing.starts_with("reduce") || timing == "count_bits";
  }
  static bool stays_in_core(std::string_view timing) {
    return timing.starts_with("scalar") || timing == "branch" || timing == "barrier" ||
           timing == "halt";
  }

  [[nodiscard]] std::string unit_of(std::string_view timing) const {
    if (accesses(timing)) return "port";
    if (reduces(timing)) return "reduction";
    if (stays_in_core(timing)) return "none";
    return architecture_.boolean("simd.split_pipes") ? simd_key(timing) : "simd";
  }

  static std::string simd_key(std::string_view timing) {
    if (timing.starts_with("simd_float")) return "simd.float";
    if (timing == "simd_special" || timing == "simd_popcount" || timing == "simd_random_lanes")
      return "simd.special";
    return timing == "permute" ? "simd.permute" : "simd.integer";
  }

  bool can_issue(PlainCore& core, PlainThread& thread) {
    const Instruction& next = group_->thread(thread.index).peek();
    const std::string_view timing = name_of(next.timing);
    const auto pending = [&](RegisterId id) {
      return thread.writer.contains(id) && !thread.writer[id]->done();
    };
    const Count limit = get("load_store.in_flight");
    const bool full = accesses(timing) && core.accesses.size() >= limit &&
                      !core.accesses[core.accesses.size() - limit]->done();
    if (accesses(timing) && thread.access_pause > 0) return false;
    return thread.pause == 0 && !full && core.busy[unit_of(timing)] == 0 &&
           std::ranges::none_of(next.reads, pending) && std::ranges::none_of(next.writes, pending);
  }

  void step(PlainCore& core) {
    for (Count issued = 0; issued < get("core.issue_width"); ++issued) {
      const auto chosen = std::ranges::find_if(
          core.line, [&](PlainThread* thread) { return can_issue(core, *thread); });
      if (chosen == core.line.end()) return;
      PlainThread& thread = **chosen;
      core.line.erase(chosen);
      const Record& record = group_->thread(thread.index).commit(result_.cycles);
      const std::string_view timing = name_of(record.instruction->timing);
      result_.issues.push_back({result_.cycles, thread.index, record.instruction->index});
      Work& work = all_work_.emplace_back();
      in_flight_.push_back(&work);
      for (const RegisterId id : record.instruction->writes) thread.writer[id] = &work;
      if (timing == "halt") {
        ++halted_;
      } else if (timing == "barrier") {
        arrive(thread);
      } else {
        core.line.push_back(&thread);
        accesses(timing) ? access(core, thread, record, work) : compute(core, thread, record, work);
      }
    }
  }

  void arrive(PlainThread& thread) {
    barrier_busy_ += get("barrier.interval");
    arrived_.push_back(&thread);
    if (arrived_.size() < threads_.size()) return;
    for (PlainThread* waiting : arrived_) {
      waiting->pause = barrier_busy_ + get("barrier.latency");
      cores_[waiting->index % cores_.size()].line.push_back(waiting);
    }
    arrived_.clear();
  }

  void compute(PlainCore& core, PlainThread& thread, const Record& record, Work& work) {
    const std::string_view timing = name_of(record.instruction->timing);
    if (timing == "branch") thread.pause = 1 + (record.taken ? get("core.branch_penalty") : 0);
    if (timing == "scalar") work.latency = get("scalar.latency");
    if (timing == "scalar_multiply") work.latency = get("scalar.multiply_latency");
    if (timing == "scalar_divide") work.latency = get("scalar.divide_latency");
    if (stays_in_core(timing)) return;

    const std::string key = reduces(timing) ? "reduction" : simd_key(timing);
    const Count beats = divide_up(record.total_bits(), get("simd.width_bits"));
    core.busy[unit_of(timing)] = beats * get(key + ".interval");
    work = {(beats - 1) * get(key + ".interval"), get(key + ".latency")};
    if (timing == "compare") {
      const Count passes = divide_up(Count{record.elements} * source_.kernel.used(File::flag),
                                     get("flags.count") * get("flags.bits"));
      work.latency = passes * get("flags.latency");
      if (passes > 1) thread.pause = work.beats + work.latency - get("flags.latency") + 1;
    }
    if (!reduces(timing)) return;
    for (Count left = std::min<Count>(record.elements, get("simd.width_bits") / record.bits);
         left > 1; left = divide_up(left, 2)) {
      work.latency += get("reduction.level_latency");
    }
  }

  void access(PlainCore& core, PlainThread& thread, const Record& record, Work& work) {
    const std::string_view timing = name_of(record.instruction->timing);
    const Access& access = record.access;
    const bool shared = access.space == Space::shared;
    const Count unit = get(shared ? "shared.bank_bytes" : "global.line_bytes");
    std::map<Count, std::multiset<Count>> by_bank;
    for (Count piece = 0; piece < access.pieces(); ++piece) {
      for (Count word = access.piece(piece) / unit;
           word * unit < access.piece(piece) + access.bytes; ++word) {
        by_bank[shared ? word % get("shared.banks") : 0].insert(word);
      }
    }
    for (const auto& [bank, words] : by_bank) {
      const bool by_lane = shared && timing == "atomic";
      work.passes = std::max<Count>(
          work.passes, by_lane ? words.size() : std::set(words.begin(), words.end()).size());
    }
    const Count beats =
        divide_up(access.total_bytes(),
                  get(timing == "load" ? "load_store.load_bytes" : "load_store.store_bytes"));
    const std::string key = "shared." + std::string(timing);
    const Count pace = get("load_store.pass_interval");
    core.busy["port"] =
        shared ? std::max({beats, work.passes * pace, get("load_store.shared_interval")}) : beats;
    if (shared)
      thread.access_pause =
          std::max(get(key + ".interval"), work.passes * pace + get(key + ".overhead"));
    work.beats = shared ? std::max(beats - 1, (work.passes - 1) * pace) : 0;
    work.least = shared ? 0 : beats;
    work.latency = get(shared ? key + ".latency" : "global.ideal_latency");
    (shared ? at_banks_ : at_global_port_).push_back(&work);
    core.accesses.push_back(&work);
  }

  void end_cycle() {
    for (std::deque<Work*>* queue : {&at_banks_, &at_global_port_}) {
      if (!queue->empty() && --queue->front()->passes == 0) queue->pop_front();
    }
    for (Work* work : in_flight_) {
      tick(work->passes == 0 && work->beats == 0 ? work->latency : work->beats);
      tick(work->least);
    }
    std::erase_if(in_flight_, [](const Work* work) { return work->done(); });
    for (PlainThread& thread : threads_) {
      tick(thread.pause);
      tick(thread.access_pause);
    }
    for (PlainCore& core : cores_) {
      for (auto& [unit, count] : core.busy) tick(count);
    }
    tick(barrier_busy_);
  }

  const Architecture& architecture_;
  LaunchSource& source_;
  std::unique_ptr<GroupSource> group_;
  std::vector<PlainCore> cores_;
  std::vector<PlainThread> threads_;
  std::deque<Work> all_work_;
  std::vector<Work*> in_flight_;
  std::deque<Work*> at_banks_;
  std::deque<Work*> at_global_port_;
  std::vector<PlainThread*> arrived_;
  Count barrier_busy_ = 0;
  Count halted_ = 0;
  PlainRun result_;
};

}  // namespace

PlainRun run_plainly(const Architecture& architecture, LaunchSource& source) {
  return PlainMachine(architecture, source).run();
}

}  // namespace hdcsim::test
