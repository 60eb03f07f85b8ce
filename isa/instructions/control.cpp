#include <algorithm>

#include "isa/instructions/arithmetic.hpp"
#include "isa/instructions/families.hpp"

namespace hdcsim {
namespace {

using namespace arithmetic;

void branch(Thread& t, const Instruction& i, bool taken) {
  t.record.taken = taken;
  if (taken) t.pc = i.target;
}

void jump(Thread& t, const Instruction& i) {
  if (i.endless) fault("endless loop: no path leads from here to a halt");
  branch(t, i, true);
}

template <auto Compare>
struct BranchIf {
  template <Type T>
  static void execute(Thread& t, const Instruction& i) {
    const auto a = Element<T>::from_bits(t.bits(i.operands[0]));
    branch(t, i, Compare(a, Element<T>::from_bits(t.bits(i.operands[1]))));
  }
};

template <auto Compare>
Semantics branch_if() {
  return typed<BranchIf<Compare>, TypeSet{Type::i64, Type::u64, Type::f32, Type::f64}>(Type::i64);
}

template <bool Wanted>
void branch_on_flags(Thread& t, const Instruction& i) {
  const bool any = std::ranges::any_of(t.flag(i.operands[0]), [](auto word) { return word != 0; });
  branch(t, i, any == Wanted);
}

void loop(Thread& t, const Instruction& i) {
  const std::int64_t count = t.integer(i.operands[0]);
  t.loop_counts[i.loop_depth] = count;
  const bool empty = i.target == t.pc + 1;
  branch(t, i, count <= 0 || empty);
}

void end_loop(Thread& t, const Instruction& i) {
  if (--t.loop_counts[i.loop_depth] != 0) t.pc = i.target;
}

void nothing(Thread& /*t*/, const Instruction& /*i*/) {}
void sleep_for(Thread& t, const Instruction& i) {
  t.record.results = t.bounded(i.operands[0], "the number of cycles", 0, INT32_MAX);
}
void halt(Thread& t, const Instruction& /*i*/) { --t.pc; }

template <auto Get>
void identify(Thread& t, const Instruction& i) {
  t.scalar(i.operands[0]) = Get(t);
}

void argument(Thread& t, const Instruction& i) {
  const std::vector<std::int64_t>& given = t.launch.arguments;
  const std::int64_t index = t.integer(i.operands[1]);
  if (index < 0 || index >= std::ssize(given))
    fault("there is no argument {}: the launch has {}", index, given.size());
  t.scalar(i.operands[0]) = given[index];
}

std::uint64_t thread_index(const Thread& t) { return t.index; }
std::uint64_t thread_count(const Thread& t) { return t.launch.threads; }
std::uint64_t group_index(const Thread& t) { return t.group; }
std::uint64_t group_count(const Thread& t) { return t.launch.groups(); }
std::uint64_t group_x(const Thread& t) { return t.group % t.launch.groups_x; }
std::uint64_t group_y(const Thread& t) { return t.group / t.launch.groups_x; }
std::uint64_t grid_index(const Thread& t) { return t.group * t.launch.threads + t.index; }
std::uint64_t grid_count(const Thread& t) { return t.launch.groups() * t.launch.threads; }
std::uint64_t time_stamp(const Thread& t) { return t.now; }

}  // namespace

Family control_family() {
  constexpr Traits kBranch{.timing = "branch", .control = Control::branch};
  // clang-format off
  return {"Control", "Branches, hardware loops, the barrier, and a thread's place in its launch.", {
    {"nop", "", kScalar, plain<nothing>(), "Nothing."},
    {"sleep", "cycles", {.timing = "sleep", .fills = field::kResults}, plain<sleep_for>(), "Issue nothing more for that many cycles, up to 2^31 - 1."},
    {"halt", "", {.timing = "halt", .control = Control::halt}, plain<halt>(), "End the thread."},
    {"barrier", "", {.timing = "barrier", .control = Control::barrier}, plain<nothing>(), "Wait until every thread of the group is at a barrier."},
    {"jump", "label", {.timing = "branch", .control = Control::jump}, plain<jump>(), "Go to the label."},
    {"beq", "ra, rb, label", kBranch, branch_if<kEq>(), "Go to the label if a = b."},
    {"bne", "ra, rb, label", kBranch, branch_if<kNe>(), "Go to the label unless a = b."},
    {"blt", "ra, rb, label", kBranch, branch_if<kLt>(), "Go to the label if a < b."},
    {"ble", "ra, rb, label", kBranch, branch_if<kLe>(), "Go to the label if a <= b."},
    {"bgt", "ra, rb, label", kBranch, branch_if<kGt>(), "Go to the label if a > b."},
    {"bge", "ra, rb, label", kBranch, branch_if<kGe>(), "Go to the label if a >= b."},
    {"bany", "fa, label", kBranch, plain<branch_on_flags<true>>(), "Go to the label if any flag is set."},
    {"bnone", "fa, label", kBranch, plain<branch_on_flags<false>>(), "Go to the label if no flag is set."},
    {"loop", "count", {.timing = "branch", .control = Control::loop}, plain<loop>(), "Run up to the matching `endloop` count times; not at all if count <= 0. Loops nest 16 deep. A branch may leave a loop but not enter one."},
    {"endloop", "", {.timing = "loop_end", .control = Control::loop_end}, plain<end_loop>(), "End a loop's body. It takes no time and is not counted as an instruction."},
    {"id.thread", "rd", kScalar, plain<identify<thread_index>>(), "The thread's index in its group."},
    {"id.threads", "rd", kScalar, plain<identify<thread_count>>(), "Threads in a group."},
    {"id.group", "rd", kScalar, plain<identify<group_index>>(), "The group's linear index, x + y * width."},
    {"id.groups", "rd", kScalar, plain<identify<group_count>>(), "Groups in the launch."},
    {"id.x", "rd", kScalar, plain<identify<group_x>>(), "The group's column in the grid."},
    {"id.y", "rd", kScalar, plain<identify<group_y>>(), "The group's row in the grid."},
    {"id.global", "rd", kScalar, plain<identify<grid_index>>(), "The thread's index in the launch, group * threads + thread."},
    {"id.total", "rd", kScalar, plain<identify<grid_count>>(), "Threads in the launch."},
    {"id.argument", "rd, #index", {.timing = "scalar", .reads_argument = true, .work = WorkCount::one}, plain<argument>(), "One of the launch's `arguments`, counted from 0."},
    {"time", "rd", {.timing = "scalar", .reads_clock = true, .work = WorkCount::one}, plain<identify<time_stamp>>(), "The cycle in which it issues; with no machine, the instructions so far."},
  }};
  // clang-format on
}

}  // namespace hdcsim
