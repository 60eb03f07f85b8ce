#include "tests/support/plain/machine.hpp"

#include <optional>
#include <utility>

#include "tests/support/plain/memory.hpp"

namespace hdcsim::test {
namespace {

struct PlainThread {
  std::uint32_t index = 0;
  const Task* pause = nullptr;
  const Task* access_pause = nullptr;
  std::map<RegisterId, const Task*> writer;
  /// When a multiply may add to an accumulator, or has read an operand.
  std::map<RegisterId, const Task*> multiplied;
  std::vector<const Task*> transfers;  ///< those whose bursts have all been sent
  Count copies = 0;
  std::optional<Count> awaits;  ///< so many transfers
};

struct PlainArray {
  const Task* free = nullptr;
};

struct PlainCore {
  std::list<PlainThread*> line;
  std::map<std::string, const Task*> busy;
  std::vector<const Task*> accesses;
  std::vector<const Task*> multiplies;  ///< each is done once it starts
  PlainArray array;
};

struct Transfer {
  PlainThread* thread;
  const Task* may_start;
  std::deque<std::pair<Access, Access>> bursts;
  std::vector<const Task*> sent;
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
      line_up(threads_[i]);
    }
  }

  PlainRun run() {
    for (; halted_ < threads_.size() || !transfers_.empty() || !tasks_.all_done();
         ++result_.cycles) {
      const Count actors = cores_.size() + 1;
      for (Count slot = 0; slot < actors; ++slot) {
        const Count actor = (slot + actors - result_.cycles % actors) % actors;
        actor < cores_.size() ? step(cores_[actor]) : step_engine();
      }
      tasks_.next_cycle();
    }
    return result_;
  }

 private:
  [[nodiscard]] Count get(const std::string& key) const { return architecture_.integer(key); }
  const Task* timer(Count cycles) { return tasks_.start({wait(cycles)}, false); }
  const Task* work_for(Count cycles) { return tasks_.start({wait(cycles)}); }
  void line_up(PlainThread& thread) {
    cores_[thread.index % cores_.size()].line.push_back(&thread);
  }
  PlainArray& array_of(PlainCore& core) {
    return architecture_.choice("tile.placement") == "core" ? core.array : cores_[0].array;
  }
  static bool is_in(File file, RegisterId id) {
    return id >= describe(file).first && id < describe(file).first + describe(file).count;
  }

  static bool accesses(std::string_view timing) {
    return timing.ends_with("load") || timing.ends_with("store") || timing == "atomic";
  }
  static bool reduces(std::string_view timing) {
    return timing.starts_with("reduce") || timing == "count_bits";
  }
  static bool stays_in_core(std::string_view timing) {
    return timing.starts_with("scalar") || timing == "branch" || timing == "barrier" ||
           timing == "halt" || timing.starts_with("dma") || timing.starts_with("tile");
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

  static std::vector<const Task*> factors(PlainThread& thread, const Instruction& multiply) {
    std::vector<const Task*> all;
    for (const RegisterId id : multiply.reads)
      all.push_back((is_in(File::z, id) ? thread.multiplied : thread.writer)[id]);
    return all;
  }

  bool can_issue(PlainCore& core, PlainThread& thread) {
    const Instruction& next = group_->thread(thread.index).peek();
    const std::string_view timing = name_of(next.timing);
    std::vector<const Task*> needs{thread.pause, core.busy[unit_of(timing)]};
    if (timing == "tile_multiply") {
      const Count queue = get("tile.queue");
      return after(needs)() &&
             (queue > 0 ? done(holder(core.multiplies, queue))
                        : done(array_of(core).free) && after(factors(thread, next))());
    }
    if (accesses(timing))
      needs.insert(needs.end(),
                   {thread.access_pause, holder(core.accesses, get("load_store.in_flight"))});
    for (const RegisterId id : next.reads) needs.push_back(thread.writer[id]);
    for (const RegisterId id : next.writes) {
      if (!is_in(File::x, id) && !is_in(File::y, id)) needs.push_back(thread.writer[id]);
    }
    return after(needs)();
  }

  void step(PlainCore& core) {
    for (Count issued = 0; issued < get("core.issue_width"); ++issued) {
      const auto chosen = std::ranges::find_if(
          core.line, [&](PlainThread* thread) { return can_issue(core, *thread); });
      if (chosen == core.line.end()) return;
      PlainThread& thread = **chosen;
      core.line.erase(chosen);
      const Record& record = group_->thread(thread.index).commit(result_.cycles);
      result_.issues.push_back({result_.cycles, thread.index, record.instruction->index});
      work_for(1);
      issue(core, thread, record);
    }
  }

  void issue(PlainCore& core, PlainThread& thread, const Record& record) {
    const std::string_view timing = name_of(record.instruction->timing);
    if (timing == "halt") return void(++halted_);
    if (timing == "barrier") return arrive(thread);
    if (timing == "dma_wait") {
      thread.awaits = thread.copies - std::min<Count>(record.results, thread.copies);
      return resume(thread);
    }
    line_up(thread);
    if (timing == "dma") return copy(thread, record);
    if (timing == "tile_multiply") return multiply(core, thread, record);
    if (timing == "tile_control") {
      for (RegisterId id = describe(File::z).first; is_in(File::z, id); ++id)
        thread.writer[id] = thread.multiplied[id] = work_for(get("tile.enable_latency"));
      return;
    }
    const Task* result =
        accesses(timing) ? access(core, thread, record) : compute(core, thread, record);
    for (const RegisterId id : record.instruction->writes) {
      if (is_in(File::z, id)) thread.multiplied[id] = result;
      thread.writer[id] = tasks_.start({after({result, thread.writer[id], thread.multiplied[id]})});
    }
  }

  void arrive(PlainThread& thread) {
    counted_ = tasks_.start({after({counted_}), wait(get("barrier.interval"))});
    arrived_.push_back(&thread);
    if (arrived_.size() < threads_.size()) return;
    for (PlainThread* waiting : std::exchange(arrived_, {})) {
      waiting->pause = tasks_.start({after({counted_}), wait(get("barrier.latency"))});
      line_up(*waiting);
    }
  }

  const Task* compute(PlainCore& core, PlainThread& thread, const Record& record) {
    const std::string_view timing = name_of(record.instruction->timing);
    if (timing == "branch")
      thread.pause = timer(1 + (record.taken ? get("core.branch_penalty") : 0));
    if (timing == "scalar") return work_for(get("scalar.latency"));
    if (timing == "scalar_multiply") return work_for(get("scalar.multiply_latency"));
    if (timing == "scalar_divide") return work_for(get("scalar.divide_latency"));
    if (stays_in_core(timing)) return work_for(1);

    const std::string key = reduces(timing) ? "reduction" : simd_key(timing);
    const Count beats = divide_up(record.total_bits(), get("simd.width_bits"));
    core.busy[unit_of(timing)] = timer(beats * get(key + ".interval"));
    const Count last_beat = (beats - 1) * get(key + ".interval");
    Count latency = get(key + ".latency");
    if (timing == "compare") {
      const Count passes = divide_up(Count{record.elements} * source_.kernel.used(File::flag),
                                     get("flags.count") * get("flags.bits"));
      latency = passes * get("flags.latency");
      if (passes > 1) thread.pause = timer(last_beat + latency - get("flags.latency") + 1);
    }
    for (Count left = std::min<Count>(record.elements, get("simd.width_bits") / record.bits);
         left > 1 && reduces(timing); left = divide_up(left, 2)) {
      latency += get("reduction.level_latency");
    }
    return work_for(last_beat + latency);
  }

  const Task* access(PlainCore& core, PlainThread& thread, const Record& record) {
    const std::string_view timing = name_of(record.instruction->timing);
    const bool of_tile = timing.starts_with("tile_");
    const std::string kind(timing.substr(of_tile ? 5 : 0));
    const std::string width = kind == "load" ? ".load_bytes" : ".store_bytes";
    const Access& access = record.access;
    const Count beats = divide_up(
        access.total_bytes(),
        std::min(get("load_store" + width), get((of_tile ? "tile" : "load_store") + width)));
    if (access.space == Space::global) {
      core.busy["port"] = timer(std::max(beats, get("load_store.global_interval")));
      return core.accesses.emplace_back(
          tasks_.start({after({timer(beats), memory_.global(access, kind)})}));
    }
    const std::string key = "shared." + kind;
    const Count passes = memory_.passes(access, kind);
    const Count pace = get("load_store.pass_interval");
    core.busy["port"] = timer(std::max({beats, passes * pace, get("load_store.shared_interval")}));
    thread.access_pause =
        timer(std::max(get(key + ".interval"), passes * pace + get(key + ".overhead")));
    const Task* paced = timer(std::max(beats - 1, (passes - 1) * pace));
    return core.accesses.emplace_back(
        tasks_.start({after({paced, memory_.take_passes(passes)}), wait(get(key + ".latency"))}));
  }

  void multiply(PlainCore& core, PlainThread& thread, const Record& record) {
    const Instruction& instruction = *record.instruction;
    const auto [m, n, k] = record.tile;
    const Count rows = get("tile.rows");
    const Count columns = get("tile.columns");
    const auto rate = static_cast<Count>(architecture_.real("tile.rate.f32"));
    const Count blocks = divide_up(m, rows) * divide_up(n, columns);
    const std::map<std::string, Count> steps_by_dataflow{
        {"broadcast", divide_up(blocks * k, rate)},
        {"output-stationary", blocks * (divide_up(k, rate) + rows + columns - 2)},
        {"weight-stationary", divide_up(divide_up(k, rate), rows) * divide_up(n, columns) *
                                  (m + 2 * rows + columns - 2)}};
    const Count steps = steps_by_dataflow.at(architecture_.choice("tile.dataflow"));
    const Count chain = std::max(
        steps, get("tile.chain_latency") * (architecture_.boolean("tile.serial_floats") ? k : 1));

    PlainArray& array = array_of(core);
    const Task* starts = tasks_.start({after(factors(thread, instruction)), after({array.free})});
    const auto later = [&](Count cycles) { return tasks_.start({after({starts}), wait(cycles)}); };
    core.multiplies.push_back(starts);
    array.free = later(steps);
    for (const RegisterId id : instruction.reads)
      thread.multiplied[id] = is_in(File::z, id) ? later(chain) : array.free;
    thread.writer[*instruction.writes.begin()] =
        later(std::max(chain, steps - 1 + get("tile.result_latency")));
  }

  void copy(PlainThread& thread, const Record& record) {
    ++thread.copies;
    Transfer& transfer = transfers_.emplace_back(Transfer{&thread, timer(get("dma.latency"))});
    const Access& from = record.access;
    const Access& to = record.destination;
    for (Count row = 0; row < from.rows; ++row) {
      for (Count at = 0; at < from.bytes; at += get("dma.burst_bytes")) {
        const Count bytes = std::min(get("dma.burst_bytes"), from.bytes - at);
        transfer.bursts.emplace_back(Access{from.space, 1, bytes, from.piece(row) + at},
                                     Access{to.space, 1, bytes, to.piece(row) + at});
      }
    }
  }

  const Task* touch(const Access& access, const std::string& kind) {
    if (access.space == Space::global) return memory_.global(access, kind);
    return tasks_.start({after({memory_.take_passes(memory_.passes(access, kind))}),
                         wait(get("shared." + kind + ".latency"))});
  }

  void step_engine() {
    if (transfers_.empty()) return;
    Transfer& transfer = transfers_.front();
    if (!after({transfer.may_start, engine_free_, holder(bursts_, get("dma.in_flight"))})()) return;
    const auto [from, to] = transfer.bursts.front();
    transfer.bursts.pop_front();
    const Task* read = touch(from, "load");
    const Task* write = touch(to, "store");
    // It takes as long as both together, so a cycle that they share is owed.
    bursts_.push_back(tasks_.start({[=, owed = Count{0}]() mutable {
      if (!done(read) && !done(write)) ++owed;
      return done(read) && done(write) && owed-- == 0;
    }}));
    engine_free_ = work_for(divide_up(from.bytes, get("dma.bytes_per_cycle")));
    transfer.sent.insert(transfer.sent.end(), {bursts_.back(), engine_free_});
    if (!transfer.bursts.empty()) return;
    PlainThread& thread = *transfer.thread;
    thread.transfers.push_back(tasks_.start({after(transfer.sent)}));
    transfers_.pop_front();
    resume(thread);
  }

  /// A thread is back in line once the last burst that it waits for has been sent.
  void resume(PlainThread& thread) {
    if (!thread.awaits || *thread.awaits > thread.transfers.size()) return;
    std::vector<const Task*> awaited = thread.transfers;
    awaited.resize(*std::exchange(thread.awaits, {}));
    thread.pause = tasks_.start({wait(1), after(awaited)});
    line_up(thread);
  }

  const Architecture& architecture_;
  LaunchSource& source_;
  std::unique_ptr<GroupSource> group_;
  Tasks tasks_;
  PlainMemory memory_{architecture_, tasks_};
  std::vector<PlainCore> cores_;
  std::vector<PlainThread> threads_;
  std::vector<PlainThread*> arrived_;
  const Task* counted_ = nullptr;  ///< the last arrival at the barrier
  std::deque<Transfer> transfers_;
  std::vector<const Task*> bursts_;
  const Task* engine_free_ = nullptr;
  Count halted_ = 0;
  PlainRun result_;
};

}  // namespace

PlainRun run_plainly(const Architecture& architecture, LaunchSource& source) {
  return PlainMachine(architecture, source).run();
}

}  // namespace hdcsim::test
