#include "traces/memory_trace.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include <fmt/core.h>

#include "isa/assembler/assembler.hpp"
#include "traces/played_launch.hpp"
#include "traces/text_lines.hpp"

namespace hdcsim {
namespace {

constexpr std::uint64_t kAddresses = std::uint64_t{1} << 63;
constexpr std::uint64_t kClocks = std::uint64_t{1} << 36;

struct Verb {
  Dialect dialect;
  std::string_view word;
  bool write;
};

/// The first read and write of a dialect are those that are exported. DRAMsim3 inherited the
/// others.
constexpr std::array<Verb, 11> kVerbs{{
    {Dialect::ramulator1, "R", false},
    {Dialect::ramulator1, "W", true},
    {Dialect::ramulator2, "LD", false},
    {Dialect::ramulator2, "ST", true},
    {Dialect::dramsim3, "READ", false},
    {Dialect::dramsim3, "WRITE", true},
    {Dialect::dramsim3, "IFETCH", false},
    {Dialect::dramsim3, "P_FETCH", false},
    {Dialect::dramsim3, "P_MEM_RD", false},
    {Dialect::dramsim3, "P_MEM_WR", true},
    {Dialect::dramsim3, "BOFF", true},
}};

std::string_view word_for(Dialect dialect, bool write) {
  return std::ranges::find_if(
             kVerbs,
             [&](const Verb& verb) { return verb.dialect == dialect && verb.write == write; })
      ->word;
}

const Verb* find_verb(std::string_view word) {
  const auto* found = std::ranges::find_if(kVerbs, [&](const Verb& verb) {
    return std::ranges::equal(verb.word, word,
                              [](char a, unsigned char b) { return a == std::toupper(b); });
  });
  return found == kVerbs.end() ? nullptr : found;
}

Dialect recognise(TextLines line) {
  const Verb* first = find_verb(line.word());
  const Verb* second = find_verb(line.word());
  if (first != nullptr && first->dialect == Dialect::ramulator2) return first->dialect;
  if (second != nullptr && second->dialect != Dialect::ramulator2) return second->dialect;
  throw InputError({line.where().file, line.where().line},
                   "this is no trace that hdcsim reads: expected `0x40 R` (Ramulator 1), `LD 0x40` "
                   "(Ramulator 2), `0x40 READ 30` (DRAMsim3), a file ending in .access, or a trace "
                   "from `hdcsim run --trace`");
}

bool read_is_write(TextLines& line, Dialect dialect) {
  const std::string_view word = line.word();
  const Verb* verb = find_verb(word);
  if (verb == nullptr || verb->dialect != dialect) {
    line.expected(fmt::format("{} or {} in a {} trace", word_for(dialect, false),
                              word_for(dialect, true), kDialectNames[static_cast<int>(dialect)]),
                  word);
  }
  return verb->write;
}

MemoryRequest read_request(TextLines& line, Dialect dialect) {
  MemoryRequest request;
  if (dialect == Dialect::ramulator2) {
    request.write = read_is_write(line, dialect);
    request.address = line.number_below(kAddresses, line.word(), "an address");
  } else {
    request.address = line.number_below(kAddresses, line.word(), "an address", 16);
    request.write = read_is_write(line, dialect);
  }
  if (dialect == Dialect::dramsim3)
    request.clock = line.number_below(kClocks, line.word(), "a DRAM clock");
  if (const std::string_view more = line.word(); !more.empty())
    line.expected("the end of the line", more);
  return request;
}

constexpr std::string_view kProgram = "load.u64 _, [r0]\nstore.u64 [r0], 0\nsleep 0\nhalt\n";
enum class Step : std::uint8_t { load, store, idle, halt };

class Player : public ThreadSource {
 public:
  Player(const Program& program, std::span<const MemoryRequest> requests, double cycles_a_clock)
      : program_(program), left_(requests), cycles_a_clock_(cycles_a_clock) {
    fetch(0);
  }

  const Record& commit(Cycle now) override {
    record_ = {.instruction = next_};
    if (next_->has(field::kAccess)) {
      constexpr std::uint64_t kBytes = MemoryTrace::kRequestBytes;
      record_.access = {.rows = 1, .bytes = kBytes, .address = left_[0].address / kBytes * kBytes};
      left_ = left_.subspan(1);
    } else if (!left_.empty()) {
      record_.results =
          static_cast<std::uint32_t>(std::min<Cycle>(std::max(due(), now) - now, INT32_MAX));
      now += record_.results;
    }
    fetch(now);
    return record_;
  }

 private:
  [[nodiscard]] Cycle due() const {
    // Not for the error in a ratio of two clocks.
    const double cycle = static_cast<double>(left_[0].clock) * cycles_a_clock_;
    return static_cast<Cycle>(std::ceil(cycle * (1 - 1e-14)));
  }

  void fetch(Cycle now) {
    const Step step = left_.empty()    ? Step::halt
                      : due() > now    ? Step::idle
                      : left_[0].write ? Step::store
                                       : Step::load;
    next_ = &program_.code[static_cast<std::size_t>(step)];
  }

  const Program& program_;
  std::span<const MemoryRequest> left_;
  double cycles_a_clock_;
  Record record_;
};

}  // namespace

std::string request_line(const MemoryRequest& request, Dialect dialect) {
  const std::string_view verb = word_for(dialect, request.write);
  if (dialect == Dialect::ramulator1) return fmt::format("{:#x} {}\n", request.address, verb);
  if (dialect == Dialect::ramulator2) return fmt::format("{} {:#x}\n", verb, request.address);
  return fmt::format("{:#x} {} {}\n", request.address, verb, request.clock);
}

MemoryTrace::MemoryTrace(std::string_view text, const std::string& file)
    : program_(assemble_text(std::string(kProgram), "requests").program) {
  TextLines lines(text, file);
  if (!lines.next_line()) throw InputError({file}, "the trace is empty");
  dialect_ = recognise(lines);
  do {
    requests_.push_back(read_request(lines, dialect_));
  } while (lines.next_line());
}

std::unique_ptr<LaunchSource> MemoryTrace::source(double cycles_a_clock) const {
  const auto fill = [=, this](auto& players, auto&&...) {
    players.emplace_back(program_, requests_, cycles_a_clock);
  };
  return std::make_unique<PlayedLaunch<Player>>(program_, Launch{"requests", "main"}, fill);
}

}  // namespace hdcsim
