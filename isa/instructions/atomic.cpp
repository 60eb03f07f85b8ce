#include "isa/instructions/arithmetic.hpp"
#include "isa/instructions/families.hpp"
#include "isa/instructions/lane_access.hpp"

namespace hdcsim {
namespace {

using namespace arithmetic;

// Each takes the old value and the operands, and gives the value to store.
constexpr auto kExchange = []<class V>(V /*old*/, V a) { return a; };
constexpr auto kIncrement = []<class V>(V old, V bound) {
  return old >= bound ? V(0) : V(old + 1);
};
constexpr auto kDecrement = []<class V>(V old, V bound) {
  return old == 0 || old > bound ? bound : V(old - 1);
};
constexpr auto kCompareSwap = []<class V>(V old, V expected, V next) {
  return old == expected ? next : old;
};

void require_alignment(std::uint64_t address, Type type) {
  if (address % bytes_of(type) != 0) {
    fault("atomic address {:#x} is not a multiple of {}", address, bytes_of(type));
  }
}

template <auto Function>
struct Atomic {
  template <Type T>
  static void execute(Thread& t, const Instruction& i) {
    using E = Element<T>;
    const std::array<std::uint64_t, 2> given{t.bits(i.operands[2]), t.bits(i.operands[3])};
    const std::uint64_t address = t.address(i.operands[1]);
    std::byte* word = t.memory.locate(address, bytes_of(T), t.record.access);
    require_alignment(address, T);
    const std::uint64_t old = read_extended(word, T);
    E::write(word, apply<Function, typename E::Value>(
                       [&](std::size_t n) { return E::from_bits(n == 0 ? old : given[n - 1]); }));
    t.scalar(i.operands[0]) = old;
  }
};

template <auto Function>
struct LaneAtomic {
  template <Type T>
  static void execute(Thread& t, const Instruction& i) {
    using E = Element<T>;
    constexpr std::uint32_t kBytes = bytes_of(T);
    std::array<const std::byte*, kArity<Function, typename E::Value> - 1> given{};
    for (std::size_t n = 0; n < given.size(); ++n) given[n] = t.lanes(i.operands[n + 3], kBytes, n);
    const std::uint64_t address = t.address(i.operands[1]);
    require_alignment(address, T);
    std::byte* old = t.workbench.result.bytes.data();
    for_each_indexed(t, i, address, i.operands[2], [&](std::size_t lane, std::byte* word) {
      std::memcpy(old + lane * kBytes, word, kBytes);
      E::write(word, apply<Function, typename E::Value>([&](std::size_t n) {
                 return E::read(n == 0 ? word : given[n - 1] + lane * kBytes);
               }));
    });
    t.keep_result(i, kBytes);
  }
};

void count(Thread& t, const Instruction& i) {
  const std::uint64_t address = t.address(i.operands[0]);
  require_alignment(address, i.type);
  for_each_indexed(t, i, address, i.operands[1], [](std::size_t /*lane*/, std::byte* word) {
    write_bits(word, read_bits(word, 4) + 1, 4);
  });
}

constexpr TypeSet kSummable = kWhole | TypeSet{Type::f32, Type::f64};
constexpr TypeSet kUnsigned{Type::u32, Type::u64};

template <auto Function, TypeSet Types = kWhole>
Semantics one() {
  return typed<Atomic<Function>, Types>();
}

template <auto Function, TypeSet Types = kWhole>
Semantics each() {
  return typed<LaneAtomic<Function>, Types>();
}

/// It orders nothing but other atomics.
constexpr Traits accumulating(Commutes commutes) {
  return {"atomic", "atomic_float", Control::none, MemoryUse::atomic, commutes};
}

constexpr Traits ordering(Commutes commutes) {
  Traits traits = accumulating(commutes);
  traits.orders = true;
  return traits;
}

}  // namespace

Family atomic_family() {
  using enum Commutes;
  constexpr Traits kSwap{.timing = "atomic_swap", .memory = MemoryUse::atomic, .orders = true};
  // clang-format off
  return {"Atomics", "Each returns the old value; write `_` to drop it. The address must be a multiple of the element's size. A `vatom` lane works on the element that its i32 index names, and lanes take effect in ascending order. Float types take the class `atomic_float`.", {
    {"atom.add", "rd, [address], ra", ordering(sum), one<kAdd, kSummable>(), "Store old + a."},
    {"atom.sub", "rd, [address], ra", ordering(sum), one<kSub>(), "Store old - a."},
    {"atom.inc", "rd, [address], ra", ordering(up), one<kIncrement, kUnsigned>(), "Store old >= a ? 0 : old + 1."},
    {"atom.dec", "rd, [address], ra", ordering(down), one<kDecrement, kUnsigned>(), "Store a if old is 0 or above a, else old - 1."},
    {"atom.min", "rd, [address], ra", ordering(min), one<kMin>(), "Store the smaller of old and a."},
    {"atom.max", "rd, [address], ra", ordering(max), one<kMax>(), "Store the larger of old and a."},
    {"atom.and", "rd, [address], ra", ordering(all), one<kAnd>(), "Store old and a, bitwise."},
    {"atom.or", "rd, [address], ra", ordering(any), one<kOr>(), "Store old or a, bitwise."},
    {"atom.xor", "rd, [address], ra", ordering(parity), one<kXor>(), "Store old xor a, bitwise."},
    {"atom.exch", "rd, [address], ra", ordering(never), one<kExchange>(), "Store a."},
    {"atom.cas", "rd, [address], ra, rb", kSwap, one<kCompareSwap>(), "Store b if old = a."},
    {"vatom.add", "vd, [address], vi, va if fa", accumulating(sum), each<kAdd, kSummable>(), "`atom.add` in each lane."},
    {"vatom.sub", "vd, [address], vi, va if fa", accumulating(sum), each<kSub>(), "`atom.sub` in each lane."},
    {"vatom.inc", "vd, [address], vi, va if fa", accumulating(up), each<kIncrement, kUnsigned>(), "`atom.inc` in each lane."},
    {"vatom.dec", "vd, [address], vi, va if fa", accumulating(down), each<kDecrement, kUnsigned>(), "`atom.dec` in each lane."},
    {"vatom.min", "vd, [address], vi, va if fa", accumulating(min), each<kMin>(), "`atom.min` in each lane."},
    {"vatom.max", "vd, [address], vi, va if fa", accumulating(max), each<kMax>(), "`atom.max` in each lane."},
    {"vatom.and", "vd, [address], vi, va if fa", accumulating(all), each<kAnd>(), "`atom.and` in each lane."},
    {"vatom.or", "vd, [address], vi, va if fa", accumulating(any), each<kOr>(), "`atom.or` in each lane."},
    {"vatom.xor", "vd, [address], vi, va if fa", accumulating(parity), each<kXor>(), "`atom.xor` in each lane."},
    {"vatom.exch", "vd, [address], vi, va if fa", ordering(never), each<kExchange>(), "`atom.exch` in each lane."},
    {"vatom.cas", "vd, [address], vi, va, vb if fa", kSwap, each<kCompareSwap>(), "`atom.cas` in each lane."},
    {"vatom.count", "[address], vi if fa", {.timing = "atomic_count", .memory = MemoryUse::atomic, .commutes = sum}, plain<count>({Type::u32}, Type::u32), "Add 1 in each lane and return nothing, so that a machine may merge lanes on one word."},
  }};
  // clang-format on
}

}  // namespace hdcsim
