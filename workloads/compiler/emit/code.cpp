#include "workloads/compiler/emit/code.hpp"

#include <algorithm>
#include <climits>
#include <ranges>
#include <utility>

#include <fmt/core.h>

#include "isa/registers.hpp"

namespace hdcsim::tensor {
namespace {

// Levels come in three bands, ahead of whatever changes state: the loads of scalars, which are
// often indices; what uses those, with the other loads; and the work on hypervectors.
constexpr int kAfterIndices = 500;
constexpr int kAfterLoads = 1000;

/// Calls `visit` with each register's number, and where it stands in the text.
template <class Visit>
void for_each_register(const std::string& text, Visit visit) {
  for (std::size_t at = text.find('%'); at != std::string::npos; at = text.find('%', at + 1)) {
    char* end = nullptr;
    const std::size_t number = std::strtoul(&text[at + 2], &end, 10);
    visit(number, at, static_cast<std::size_t>(end - text.data()));
  }
}

}  // namespace

void Code::append(Loop& loop, Instruction instruction, int level) {
  const int ahead = level < 0               ? 0
                    : level < kAfterIndices ? 2 * loop.ahead
                    : level < kAfterLoads   ? loop.ahead
                                            : std::min(loop.ahead, 1);
  instruction.order = {std::max(loop.term - ahead, 0), level < 0 ? INT_MAX : level};
  loop.waiting.push_back(std::move(instruction));
}

Operand Code::add_register(const Register& made) {
  registers_.push_back(made);
  return fmt::format("%{}{}", made.file, registers_.size() - 1);
}

std::size_t Code::depth_of(const Operand& operand) const {
  std::size_t depth = 0;
  for_each_register(operand,
                    [&](std::size_t n, auto...) { depth = std::max(depth, registers_[n].depth); });
  return depth;
}

Operand Code::value(char file, const std::string& mnemonic, const std::string& operands,
                    Place place) {
  const std::string key = mnemonic + ' ' + operands;
  std::string files(1, file);
  for_each_register(operands, [&](std::size_t n, auto...) { files += registers_[n].file; });
  const bool loads = operands.starts_with('[');
  std::size_t depth = std::max(depth_of(operands), loads ? loops_.back().loads_depth : 0);
  if (files.find_first_of("vf") != std::string::npos)
    depth = std::max(depth, loops_.back().lanes_depth);
  if (files.find_first_of("hc") != std::string::npos)
    depth = std::max(depth, loops_.back().dimension_depth);
  for (std::size_t outer = depth; outer < loops_.size() && place != Place::in_order; ++outer) {
    if (loops_[outer].known.contains(key)) return loops_[outer].known.at(key);
  }
  if (tight_ || place != Place::anywhere) depth = loops_.size() - 1;

  const bool leads_to_load = loads || files.find_first_not_of('r') == std::string::npos;
  int level = leads_to_load ? (file == 'r' ? 0 : kAfterIndices) : file == 'h' ? kAfterLoads : -1;
  if (tight_ || place == Place::in_order) level = -1;
  for_each_register(operands, [&](std::size_t n, auto...) {
    const Register& source = registers_[n];
    if (level >= 0 && source.depth == depth)
      level = source.level < 0 ? -1 : std::max(level, source.level + 1);
  });
  const std::int64_t bytes = file == 'v'   ? 4 * lanes_
                             : file == 'h' ? dimension_ / 8
                             : file == 'c' ? 4 * dimension_
                                           : 0;
  Operand result = add_register(
      {file, depth, loads && level >= 0 ? std::max(level, kAfterIndices) : level, bytes});
  Loop& loop = loops_[depth];
  append(loop,
         {fmt::format("{} {}{}{}", mnemonic, result, operands.empty() ? "" : ", ", operands), line,
          place == Place::this_loop ? -1 : static_cast<int>(registers_.size()) - 1},
         level);
  return loop.known[key] = result;
}

Operand Code::variable(char file, std::int64_t bytes) {
  return add_register({file, loops_.size() - 1, -1, file == 'v' ? 4 * lanes_ : bytes * dimension_});
}

void Code::effect(const std::string& text) { append(loops_.back(), {text, line}); }

void Code::next_term(int ahead) {
  ++loops_.back().term;
  loops_.back().ahead = ahead;
  loops_.back().loads_depth = loops_.size() - 1;
}

void Code::fence() {
  Loop& loop = loops_.back();
  std::ranges::stable_sort(loop.waiting, {}, &Instruction::order);
  std::ranges::move(std::exchange(loop.waiting, {}), std::back_inserter(loop.done));
}

Operand Code::open(const Operand& count, bool may_not_run) {
  loops_.push_back({.count = count,
                    .loads_depth = may_not_run ? loops_.size() : loops_.back().loads_depth,
                    .lanes_depth = loops_.back().lanes_depth,
                    .dimension_depth = loops_.back().dimension_depth});
  return loops_.back().counter = add_register({'r', loops_.size() - 1, 0});
}

void Code::close() {
  fence();
  Loop loop = std::move(loops_.back());
  loops_.pop_back();
  bool counts = false;
  for (const Instruction& instruction : loop.done) {
    for_each_register(instruction.text, [&](std::size_t, std::size_t from, std::size_t to) {
      counts = counts || instruction.text.compare(from, to - from, loop.counter) == 0;
    });
  }
  Loop& outer = loops_.back();
  if (counts) effect(fmt::format("mov {}, 0", loop.counter));
  if (loop.count != "1") append(outer, {.text = "loop " + loop.count, .line = line, .nesting = 1});
  for (Instruction& instruction : loop.done) append(outer, std::move(instruction));
  if (counts) effect(fmt::format("add {0}, {0}, 1", loop.counter));
  if (loop.count != "1") append(outer, {.text = "endloop", .line = line, .nesting = -1});
}

void Code::set_lanes(const Operand& count, std::int64_t most) {
  effect("vlen " + count);
  fence();
  loops_.back().lanes_depth = loops_.size() - 1;
  lanes_ = most;
}

void Code::fix_dimension(std::int64_t dimension) {
  set_dimension(std::to_string(dimension), dimension);
  dimension_fixed_ = true;
}

void Code::set_dimension(const Operand& dimension, std::int64_t most) {
  if (dimension_fixed_) {
    spoiled_ = spoiled_ || dimension != std::to_string(dimension_);
    return;
  }
  effect("hdim " + dimension);
  fence();
  loops_.back().dimension_depth = loops_.size() - 1;
  dimension_ = most;
}

std::vector<Code::Instruction> Code::without_dead(const std::vector<Instruction>& all,
                                                  std::size_t registers) {
  std::vector<Instruction> live;
  std::vector<bool> used(registers);
  for (const Instruction& instruction : all | std::views::reverse) {
    if (instruction.result >= 0 && !used[instruction.result]) continue;
    for_each_register(instruction.text, [&](std::size_t n, auto...) { used[n] = true; });
    live.push_back(instruction);
  }
  std::ranges::reverse(live);
  return live;
}

std::optional<Code::Finished> Code::finish() {
  if (spoiled_) return std::nullopt;
  fence();
  const std::vector<Instruction> code = without_dead(loops_[0].done, registers_.size());
  // A register that is made before a loop and used in it is busy until the loop ends.
  std::vector<std::size_t> first(registers_.size(), code.size());
  std::vector<std::size_t> last(registers_.size());
  std::vector<std::size_t> opened;
  for (std::size_t at = 0; at < code.size(); ++at) {
    for_each_register(code[at].text, [&](std::size_t n, auto...) {
      first[n] = std::min(first[n], at);
      last[n] = at;
    });
    if (code[at].nesting > 0) opened.push_back(at);
    if (code[at].nesting >= 0) continue;
    for (std::size_t n = 0; n < last.size(); ++n) {
      if (first[n] < opened.back() && last[n] > opened.back()) last[n] = at;
    }
    opened.pop_back();
  }

  struct Physical {
    std::size_t busy_until = 0;
    std::int64_t bytes = 0;
  };
  std::map<char, std::vector<Physical>> files;
  std::vector<std::string> names(registers_.size());
  Finished finished;
  int indent = 1;
  std::uint32_t shown = 0;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const Instruction& instruction = code[at];
    indent += std::min(instruction.nesting, 0);
    const std::string margin(std::size_t{4} * indent, ' ');
    if (std::exchange(shown, instruction.line) != instruction.line)
      finished.text += fmt::format("{}.at {}\n", margin, instruction.line - 1);
    finished.text += margin;
    std::size_t copied = 0;
    for_each_register(instruction.text, [&](std::size_t n, std::size_t from, std::size_t to) {
      if (names[n].empty()) {
        std::vector<Physical>& file = files[registers_[n].file];
        auto free =
            std::ranges::find_if(file, [&](const Physical& p) { return p.busy_until < at; });
        if (free == file.end()) free = file.emplace(free);
        *free = {last[n], std::max(free->bytes, registers_[n].bytes)};
        names[n] = registers_[n].file + std::to_string(free - file.begin());
      }
      finished.text += instruction.text.substr(copied, from - copied) + names[n];
      copied = to;
    });
    finished.text += instruction.text.substr(copied) + '\n';
    indent += std::max(instruction.nesting, 0);
  }
  for (const auto& [letter, file] : files) {
    if (file.size() > kRegisterFiles[file_row(letter)].count) return std::nullopt;
    for (const Physical& physical : file) finished.state_bytes += physical.bytes;
  }
  return finished;
}

}  // namespace hdcsim::tensor
