// The race check against the memory model, written out plainly; and the work that the check takes.
#include <bitset>
#include <map>
#include <random>

#include <fmt/format.h>

#include "isa/analysis/race_checker.hpp"
#include "isa/execution/untimed.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/programs.hpp"

namespace hdcsim::test {
namespace {

/// Keeps every access, and for each thread the set of those that come before it.
class RaceOracle : public ExecutionObserver {
 public:
  const Instruction* first_to_race = nullptr;
  const Instruction* last_executed = nullptr;

  void executed(const Thread& thread) override {
    const Record& record = thread.record;
    const Instruction& instruction = *(last_executed = record.instruction);
    const std::uint64_t threads = thread.launch.threads;
    Known& known = known_[thread.group * threads + thread.index];
    Known& in_flight = in_flight_[thread.group * threads + thread.index];
    if (instruction.memory == MemoryUse::transfer) {
      in_flight.set(touch(record, record.access, MemoryUse::load, known));
      in_flight.set(touch(record, record.destination, MemoryUse::store, known));
    } else if (instruction.memory != MemoryUse::none) {
      const bool orders = instruction.operation->traits.orders;
      if (orders && instruction.writes.size() > 0) known |= released_[record.access.address];
      known.set(touch(record, record.access, instruction.memory, known));
      if (orders) released_[record.access.address] |= known;
    }
    if (instruction.control == Control::wait) known |= std::exchange(in_flight, {});
    if (instruction.control == Control::barrier && ++arrivals_[thread.group] % threads == 0) {
      for (std::uint64_t i = 0; i < threads; ++i) known |= known_[thread.group * threads + i];
      for (std::uint64_t i = 0; i < threads; ++i) known_[thread.group * threads + i] = known;
    }
  }

 private:
  using Known = std::bitset<1024>;
  struct Touch {
    std::uint64_t start;
    std::uint64_t end;
    MemoryUse use;
  };

  std::size_t touch(const Record& record, const Access& access, MemoryUse use, const Known& known) {
    const Touch now{access.piece(0), access.piece(0) + access.bytes, use};
    for (std::size_t i = 0; i < touches_.size() && first_to_race == nullptr; ++i) {
      const Touch& earlier = touches_[i];
      if (earlier.start < now.end && now.start < earlier.end &&
          (earlier.use != use || use == MemoryUse::store) && !known[i])
        first_to_race = record.instruction;
    }
    touches_.push_back(now);
    return touches_.size() - 1;
  }

  std::vector<Touch> touches_;
  std::map<std::uint64_t, Known> known_;
  std::map<std::uint64_t, Known> in_flight_;
  std::map<std::uint64_t, Known> released_;
  std::map<std::uint64_t, std::uint64_t> arrivals_;
};

/// Each thread has its own lines. Most read, or most are atomic, until a few do something else.
std::string crowded_program(std::mt19937& random, std::uint32_t groups, std::uint32_t threads) {
  const auto phases = 1 + random() % 3;
  const auto usual = random() % 2;
  const auto forgetful = 4 + random() % 60;
  std::string text = "vlen 1\nid.global r9\n";
  for (std::uint32_t who = 0; who < groups * threads; ++who) {
    text += fmt::format("bne r9, {0}, after{0}\n", who);
    for (std::uint32_t phase = 0; phase < phases; ++phase) {
      if (phase > 0) text += "barrier\n";
      for (auto left = 1 + random() % 2; left > 0; --left) {
        const auto at = 4 * (random() % 3);
        const std::array accesses{
            fmt::format("load.u{} r1, [data + {}]", 8 << random() % 4, at),
            fmt::format("vatom.add.u32 _, [data + {}], v0, 1", at),
            fmt::format("dma.copy [data + {}], [data + {}], 4", 256 + 4 * who, at),
            fmt::format("store.u32 [data + {}], 1", at)};
        const bool unusual = random() % 8 == 0;
        if (unusual) text += "atom.add.u32 r1, [data + 64], 1\natom.add.u32 r1, [data + 68], 1\n";
        text += accesses[unusual ? random() % accesses.size() : usual] + "\n";
        if (unusual && random() % 4 != 0) text += "dma.wait\n";
      }
      if (random() % forgetful != 0)
        text += fmt::format("atom.add.u32 _, [data + {}], 1\n", 64 + 4 * (random() % 2));
    }
    text += fmt::format("halt\nafter{}:\n", who);
  }
  return text;
}

TEST_CASE("the race check stops exactly where a plain oracle does", "[races]") {
  std::size_t races = 0;
  for (unsigned seed = 0; seed < 120; ++seed) {
    std::mt19937 random(seed);
    const auto groups = static_cast<std::uint32_t>(1 + random() % 8);
    const auto threads = static_cast<std::uint32_t>(1 + random() % 10);
    const std::string text = crowded_program(random, groups, threads);
    CAPTURE(seed, groups, threads, text);
    Program program = program_of(text);
    const Instruction nop = program_of("nop").code[0];
    // Each racing instruction is taken out in turn, so that later races have long histories.
    for (bool raced = true; raced; races += raced ? 1 : 0) {
      std::vector<std::byte> data(1024);
      const std::vector<Buffer> buffers{{"data", data}};
      RaceOracle oracle;
      RaceChecker checker;
      Executor executor(program, {"test", "main", groups, 1, threads}, buffers,
                        {&oracle, &checker});
      const Instruction* stopped_at = nullptr;
      try {
        if (seed % 3 == 0) {
          Machine(architecture_of({})).run(executor);
        } else {
          UntimedRunner(1'000'000).run(executor);
        }
      } catch (const ProgramFault&) {
        stopped_at = oracle.last_executed;
      }
      REQUIRE(stopped_at == oracle.first_to_race);
      raced = stopped_at != nullptr;
      if (raced) {
        const std::uint32_t index = stopped_at->index;
        (program.code[index] = nop).index = index;
      }
    }
  }
  CHECK(races > 500);
}

TEST_CASE("a writer that waits for all its readers but one is caught", "[races]") {
  const int readers = GENERATE(2, 3, 8, 100);
  const auto run_without = [&](int late) {
    const Program program = program_of(
        fmt::format("id.thread r9\nbeq r9, {0}, writer\nload.u32 r1, [data]\nbeq r9, {1}, end\n"
                    "atom.add.u32 _, [data + 4], 1\nend: halt\n"
                    "writer: atom.add.u32 r1, [data + 4], 0\nstore.u32 [data], 0",
                    readers, late));
    std::vector<std::byte> data(8);
    const std::vector<Buffer> buffers{{"data", data}};
    RaceChecker checker;
    Executor executor(program, {"test", "main", 1, 1, readers + 1U}, buffers, {&checker});
    UntimedRunner(1'000'000).run(executor);
  };
  CHECK_NOTHROW(run_without(-1));
  for (int late = 0; late < readers; ++late) {
    CHECK_THROWS_WITH(run_without(late),
                      Catch::Matchers::ContainsSubstring(fmt::format("thread {} reads it", late)));
  }
}

TEST_CASE("the race check's work grows in line with the threads", "[races]") {
  const std::string text = GENERATE(
      "lock data\nload.u32 r1, [data + 4]\nstore.u32 [data + 4], r1\nunlock data",
      "loop 4\nload.u32 r1, [data]\natom.add.u32 _, [data + 4], 1\nendloop",
      // Half of the groups count, in two counters. The rest acquire both and read the sum.
      "bge r9, r8, late\nvatom.add.u32 _, [data], v0, 1\nand r1, r7, 1\nshl r1, r1, 2\n"
      "atom.add.u32 _, [data + 4 + r1], 1\nhalt\n"
      "late: atom.add.u32 r1, [data + 4], 0\natom.add.u32 r1, [data + 8], 0\nload.u32 r1, [data]",
      // The same, but one thread acquires for its group.
      "bge r9, r8, late\nvatom.add.u32 _, [data], v0, 1\natom.add.u32 _, [data + 4], 1\nhalt\n"
      "late: bne r7, 0, wait\natom.add.u32 r1, [data + 4], 0\nwait: barrier\nload.u32 r1, [data]");
  INFO(text);
  const Program program = program_of(
      ".include \"lock.s\"\nid.thread r7\nid.group r9\nid.groups r8\nshr r8, r8, 1\n" + text);
  const auto steps_for = [&](std::uint32_t groups) {
    std::vector<std::byte> data(16);
    const std::vector<Buffer> buffers{{"data", data}};
    RaceChecker checker;
    Executor executor(program, {"test", "main", groups, 1, 4}, buffers, {&checker});
    UntimedRunner(10'000'000).run(executor);
    return checker.steps();
  };
  // Sixteen times the threads make the clocks' trees two levels deeper.
  const std::uint64_t few = steps_for(800);
  CHECK(few > 0);
  CHECK(steps_for(16 * 800) < 16 * few * 3 / 2);
}

}  // namespace
}  // namespace hdcsim::test
