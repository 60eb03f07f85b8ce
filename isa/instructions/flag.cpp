#include <algorithm>

#include "isa/instructions/arithmetic.hpp"
#include "isa/instructions/families.hpp"

namespace hdcsim {
namespace {

using namespace arithmetic;

/// Stores flags, less those at or past the vector length.
void set_flags(Thread& t, const Instruction& i, FlagRegister flags) {
  std::fill(flags.begin() + words_for(t.length), flags.end(), 0);
  if (t.length < kMaxVectorLength) clear_tail(flags, t.length);
  t.flag(i.operands[0]) = flags;
  t.works_on(t.length, 1);
}

template <auto Function>
struct Compare {
  template <Type T>
  static void execute(Thread& t, const Instruction& i) {
    constexpr std::uint32_t kBytes = bytes_of(T);
    const std::byte* a = t.lanes(i.operands[1], kBytes, 0);
    const std::byte* b = t.lanes(i.operands[2], kBytes, 1);
    FlagRegister flags{};
    for (std::size_t lane = 0; lane < t.length; ++lane) {
      const bool holds =
          Function(Element<T>::read(a + lane * kBytes), Element<T>::read(b + lane * kBytes));
      flags[lane / 64] |= std::uint64_t{holds && t.active(i, lane)} << lane % 64;
    }
    set_flags(t, i, flags);
    t.works_on(t.length, bits_of(T));
  }
};

template <auto Function>
Semantics compare_by() {
  return typed<Compare<Function>, kNumbers>();
}

void merge(Thread& t, const Instruction& i) {
  const std::uint32_t bytes = bytes_of(i.type);
  const FlagRegister& flags = t.flag(i.operands[1]);
  const std::byte* a = t.lanes(i.operands[2], bytes, 0);
  const std::byte* b = t.lanes(i.operands[3], bytes, 1);
  std::byte* out = t.workbench.result.bytes.data();
  for (std::size_t lane = 0; lane < t.length; ++lane) {
    copy_element(out + lane * bytes, (bit_at(flags, lane) ? a : b) + lane * bytes, bytes);
  }
  t.keep_result(i, bytes);
  t.works_on(t.length, bits_of(i.type));
}

template <auto Function>
void logic(Thread& t, const Instruction& i) {
  FlagRegister flags{};
  for (std::size_t word = 0; word < flags.size(); ++word) {
    flags[word] = apply<Function, std::uint64_t>(
        [&](std::size_t n) { return t.flag(i.operands[n + 1])[word]; });
  }
  set_flags(t, i, flags);
}

void unpack(Thread& t, const Instruction& i) {
  FlagRegister flags{};
  flags.fill(t.bits(i.operands[1]));
  set_flags(t, i, flags);
}

void first_lanes(Thread& t, const Instruction& i) {
  FlagRegister flags{};
  const std::int64_t count = std::min<std::int64_t>(t.integer(i.operands[1]), t.length);
  for (std::int64_t lane = 0; lane < count; ++lane) set_bit(flags, lane, true);
  set_flags(t, i, flags);
}

void pack(Thread& t, const Instruction& i) {
  const FlagRegister& flags = t.flag(i.operands[1]);
  t.scalar(i.operands[0]) = flags[t.bounded(i.operands[2], "the word", 0, std::ssize(flags) - 1)];
}

void count(Thread& t, const Instruction& i) {
  t.scalar(i.operands[0]) = count_ones(t.flag(i.operands[1]));
}

void find(Thread& t, const Instruction& i) {
  const FlagRegister& flags = t.flag(i.operands[1]);
  const auto* word = std::ranges::find_if(flags, [](std::uint64_t bits) { return bits != 0; });
  t.scalar(i.operands[0]) =
      word == flags.end() ? -1 : (word - flags.begin()) * 64 + std::countr_zero(*word);
}

}  // namespace

Family flag_family() {
  constexpr Traits kCompare = elementwise("compare");
  constexpr Traits kFlag = elementwise("flag");
  // clang-format off
  return {"Flags", "A flag register has a bit for each lane. Writing one clears the bits at and past the vector length; a masked compare also clears those of inactive lanes. Any comparison with NaN is false, but for `ne`.", {
    {"vcmp.eq", "fd, va, vb if fa", kCompare, compare_by<kEq>(), "a = b."},
    {"vcmp.ne", "fd, va, vb if fa", kCompare, compare_by<kNe>(), "Not a = b."},
    {"vcmp.lt", "fd, va, vb if fa", kCompare, compare_by<kLt>(), "a < b."},
    {"vcmp.le", "fd, va, vb if fa", kCompare, compare_by<kLe>(), "a <= b."},
    {"vcmp.gt", "fd, va, vb if fa", kCompare, compare_by<kGt>(), "a > b."},
    {"vcmp.ge", "fd, va, vb if fa", kCompare, compare_by<kGe>(), "a >= b."},
    {"vmerge", "vd, fa, va, vb", elementwise("simd_merge"), plain<merge>(kStorable), "a where the flag is set, else b, bit for bit."},
    {"flag.mov", "fd, fa", kFlag, plain<logic<kCopy>>(), "a."},
    {"flag.and", "fd, fa, fb", kFlag, plain<logic<kAnd>>(), "a and b."},
    {"flag.or", "fd, fa, fb", kFlag, plain<logic<kOr>>(), "a or b."},
    {"flag.xor", "fd, fa, fb", kFlag, plain<logic<kXor>>(), "a or b but not both."},
    {"flag.not", "fd, fa", kFlag, plain<logic<kNot>>(), "Not a."},
    {"flag.unpack", "fd, ~bits", kFlag, plain<unpack>(), "Lane i takes bit i modulo 64 of the integer."},
    {"flag.first", "fd, ~count", kFlag, plain<first_lanes>(), "Set the lanes below count."},
    {"flag.pack", "rd, fa, ~word=0", kFlag, plain<pack>(), "64 flags, from lane 64 * word, as an integer."},
    {"flag.count", "rd, fa", kFlag, plain<count>(), "The number of set flags."},
    {"flag.find", "rd, fa", kFlag, plain<find>(), "The lowest lane that is set, or -1."},
  }};
  // clang-format on
}

}  // namespace hdcsim
