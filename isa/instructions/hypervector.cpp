#include <algorithm>
#include <limits>

#include "base/file.hpp"
#include "isa/execution/inexact.hpp"
#include "isa/instructions/arithmetic.hpp"
#include "isa/instructions/families.hpp"

namespace hdcsim {
namespace {

using namespace arithmetic;

constexpr auto kMajority = []<class V>(V a, V b, V c) { return (a & b) | (c & (a | b)); };
constexpr auto kChoose = []<class V>(V a, V b, V c) { return (a & b) | (~a & c); };

/// Space for a result that is built while its operands are still being read.
Bits& scratch(Thread& t) {
  t.workbench.bits.resize(words_for(t.dimension));
  return t.workbench.bits;
}

/// Makes the scratch vector the value of operand 0.
void keep(Thread& t, const Instruction& i) {
  clear_tail(t.workbench.bits, t.dimension);
  t.hyper(i.operands[0]).swap(t.workbench.bits);
  t.works_on(t.dimension, 1);
}

/// Word n of operand 0 becomes word(n), which may read word n of that operand but no other.
template <class Word>
void generate(Thread& t, const Instruction& i, Word word) {
  t.works_on(t.dimension, 1);
  if (i.skipped) return;
  const BitSpan out = t.hyper(i.operands[0]);
  const std::size_t words = out.size();
#ifndef __clang__
#pragma GCC ivdep
#pragma GCC unroll 4
#endif
  for (std::size_t n = 0; n < words; ++n) out[n] = word(n);
  clear_tail(out, t.dimension);
}

void set_dimension(Thread& t, const Instruction& i) {
  t.set_dimension(t.bounded(i.operands[0], "the dimension", 1, kMaxDimension));
}

void zero(Thread& t, const Instruction& i) {
  generate(t, i, [](std::size_t) { return 0; });
}

template <auto Function>
void bitwise(Thread& t, const Instruction& i) {
  std::array<const std::uint64_t*, kArity<Function, std::uint64_t>> in{};
  for (std::size_t n = 0; n < in.size(); ++n) in[n] = t.hyper(i.operands[n + 1]).data();
  generate(t, i, [in](std::size_t word) {
    return apply<Function, std::uint64_t>([&](std::size_t n) { return in[n][word]; });
  });
}

void random(Thread& t, const Instruction& i) {
  const RandomStream stream(t.bits(i.operands[1]), t.bits(i.operands[2]));
  generate(t, i, [stream](std::size_t word) { return stream.word(word); });
}

void biased(Thread& t, const Instruction& i) {
  constexpr std::uint32_t kBitsPerDraw = 16;
  const RandomStream stream(t.bits(i.operands[1]), t.bits(i.operands[2]));
  const std::int64_t chance = t.integer(i.operands[3]);
  generate(t, i, [=](std::size_t word) {
    std::uint64_t bits = 0;
    for (std::size_t n = 0; n < 64; n += 4) {
      std::uint64_t draws = stream.word(word * 16 + n / 4);
      for (std::size_t k = 0; k < 4; ++k, draws >>= kBitsPerDraw) {
        bits |= std::uint64_t{static_cast<std::uint16_t>(draws) < chance} << (n + k);
      }
    }
    return bits;
  });
  t.works_on(t.dimension, kBitsPerDraw);
}

void range(Thread& t, const Instruction& i) {
  const auto below = [&](const Operand& bound, std::size_t word) {
    const std::int64_t end = std::clamp<std::int64_t>(t.integer(bound), 0, t.dimension);
    const std::int64_t count =
        std::max<std::int64_t>(end - static_cast<std::int64_t>(word * 64), 0);
    return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
  };
  generate(t, i, [&](std::size_t word) {
    return below(i.operands[2], word) & ~below(i.operands[1], word);
  });
}

void rotate(Thread& t, const Instruction& i) {
  if (i.skipped) return t.works_on(t.dimension, 1);
  std::int64_t amount = t.integer(i.operands[2]);
  if (amount < 0 || amount >= t.dimension) amount = kMod(amount, std::int64_t{t.dimension});
  Bits& out = t.hyper(i.operands[0]);
  const Bits& in = t.hyper(i.operands[1]);
  rotate_bits(&out == &in ? scratch(t) : out, in, t.dimension, static_cast<std::uint32_t>(amount));
  &out == &in ? keep(t, i) : t.works_on(t.dimension, 1);
}

template <bool Inverse>
void permute(Thread& t, const Instruction& i) {
  constexpr std::size_t kRemembered = 64;
  if (i.skipped) return t.works_on(t.dimension, 1);
  auto& known = t.workbench.permutations;
  if (known.size() > kRemembered) known.clear();
  const std::uint64_t seed = t.bits(i.operands[2]);
  std::vector<std::uint32_t>& order = known[{seed, t.dimension}];
  if (order.empty()) order = seeded_permutation(seed, t.dimension);
  Bits& out = scratch(t);
  const Bits& in = t.hyper(i.operands[1]);
  for (std::size_t n = 0; n < t.dimension; ++n) {
    set_bit(out, Inverse ? n : order[n], bit_at(in, Inverse ? order[n] : n));
  }
  keep(t, i);
}

std::size_t stored_bytes(const Thread& t) { return words_for(t.dimension) * 8; }

void read_stored(const Thread& t, Bits& to, const std::byte* from) {
  std::memcpy(to.data(), from, stored_bytes(t));
  clear_tail(to, t.dimension);
}

void load(Thread& t, const Instruction& i) {
  const std::byte* from =
      t.memory.locate(t.address(i.operands[1]), stored_bytes(t), t.record.access);
  if (!i.skipped) read_stored(t, t.hyper(i.operands[0]), from);
  t.works_on(t.dimension, 1);
}

void store(Thread& t, const Instruction& i) {
  std::byte* to = t.memory.locate(t.address(i.operands[0]), stored_bytes(t), t.record.access);
  if (!i.skipped) std::memcpy(to, t.hyper(i.operands[1]).data(), stored_bytes(t));
  t.works_on(t.dimension, 1);
}

void give(Thread& t, const Instruction& i, std::uint64_t result) {
  t.scalar(i.operands[0]) = result;
  t.works_on(t.dimension, 1);
}

std::uint64_t distance(Thread& t, const Instruction& i) {
  return i.skipped ? 0 : hamming_distance(t.hyper(i.operands[1]), t.hyper(i.operands[2]));
}

void count(Thread& t, const Instruction& i) { give(t, i, count_ones(t.hyper(i.operands[1]))); }
void hamming(Thread& t, const Instruction& i) { give(t, i, distance(t, i)); }
void dot(Thread& t, const Instruction& i) { give(t, i, t.dimension - 2 * distance(t, i)); }

/// The bipolar dot products with each candidate, as an analogue associative memory reads them.
std::vector<std::int64_t> analogue_dots(Thread& t, BitView query,
                                        std::span<const std::byte> table) {
  const auto candidates = static_cast<std::uint32_t>(table.size() / stored_bytes(t));
  const auto matrix = [&] {
    Matrix classes{t.dimension, candidates, 1};
    classes.weights.resize(std::size_t{t.dimension} * candidates);
    for (std::size_t n = 0; n < candidates; ++n) {
      read_stored(t, scratch(t), &table[n * stored_bytes(t)]);
      for (std::size_t at = 0; at < t.dimension; ++at)
        classes.weights[at * candidates + n] = bit_at(t.workbench.bits, at) ? 1 : -1;
    }
    return classes;
  };
  std::vector<std::int32_t> signs(t.dimension);
  for (std::size_t at = 0; at < signs.size(); ++at) signs[at] = bit_at(query, at) ? 1 : -1;
  InexactHardware& hardware = *t.workbench.inexact;
  const std::string key = std::to_string(t.dimension) + " " +
                          content_hash({reinterpret_cast<const char*>(table.data()), table.size()});
  return hardware.programmed(hardware.search.value(), key, matrix).multiply(signs, 1);
}

void search(Thread& t, const Instruction& i) {
  const std::uint32_t candidates =
      t.bounded(i.operands[4], "the number of candidates", 1, kMaxRows);
  const std::size_t bytes = stored_bytes(t);
  const std::byte* first =
      t.memory.locate(t.address(i.operands[3]), candidates * bytes, t.record.access);
  std::uint64_t nearest = 0;
  std::uint64_t least = std::numeric_limits<std::uint64_t>::max();
  const bool analogue = t.workbench.inexact != nullptr && t.workbench.inexact->search && !i.skipped;
  std::vector<std::int64_t> dots;
  if (analogue) dots = analogue_dots(t, t.hyper(i.operands[2]), {first, candidates * bytes});
  for (std::size_t n = 0; n < candidates && !i.skipped; ++n) {
    read_stored(t, scratch(t), first + n * bytes);
    const std::uint64_t apart =
        analogue ? std::clamp<std::int64_t>((t.dimension - dots[n]) / 2, 0, t.dimension)
                 : hamming_distance(t.hyper(i.operands[2]), t.workbench.bits);
    if (apart < least) nearest = n;
    least = std::min(least, apart);
  }
  t.scalar(i.operands[1]) = least;
  give(t, i, nearest);
  t.record.results = candidates;
}

}  // namespace

Family hypervector_family() {
  // clang-format off
  return {"Binary hypervectors", "Each works on all D elements. In memory a hypervector takes D / 64 words of 8 bytes, rounded up; element i is bit i modulo 64 of word i / 64. Bits past D are stored as 0 and ignored when loaded. Read as bipolar, 1 is +1 and 0 is -1.", {
    {"hdim", "dimension", kScalar, plain<set_dimension>(), "Set D, 1 to 1,048,576, and zero the hypervector and counter registers. It starts at 1,024."},
    {"hzero", "hd", kLogic, plain<zero>(), "All zeros."},
    {"hmov", "hd, ha", kLogic, hot<bitwise<kCopy>>(), "a."},
    {"hrand", "hd, ~seed, ~index", elementwise("simd_random"), hot<random>(), "The first D bits of the random stream (seed, index)."},
    {"hrand.biased", "hd, ~seed, ~index, ~chance", elementwise("simd_random"), plain<biased>(), "Element i is 1 if the ith 16 bits of that stream are below chance, which is in 65,536ths."},
    {"hrange", "hd, ~first, ~end", kLogic, plain<range>(), "1 in the elements from first up to but excluding end."},
    {"hbind", "hd, ha, hb", kLogic, hot<bitwise<kXor>>(), "a xor b."},
    {"hand", "hd, ha, hb", kLogic, hot<bitwise<kAnd>>(), "a and b."},
    {"hor", "hd, ha, hb", kLogic, hot<bitwise<kOr>>(), "a or b."},
    {"hnot", "hd, ha", kLogic, hot<bitwise<kNot>>(), "Not a."},
    {"hmajority", "hd, ha, hb, hc", kLogic, hot<bitwise<kMajority>>(), "The majority of a, b and c."},
    {"hchoose", "hd, ha, hb, hc", kLogic, hot<bitwise<kChoose>>(), "b where a is 1, else c."},
    {"hrotate", "hd, ha, ~amount", kPermute, plain<rotate>(), "Element i moves to (i + amount) modulo D."},
    {"hpermute", "hd, ha, ~seed", elementwise("permute_network"), plain<permute<false>>(), "Element i moves to element p[i] of the seeded permutation."},
    {"hunpermute", "hd, ha, ~seed", elementwise("permute_network"), plain<permute<true>>(), "The inverse of `hpermute`."},
    {"hload", "hd, [address]", kLoad, plain<load>(), "Load a hypervector."},
    {"hstore", "[address], ha", kStore, plain<store>(), "Store a hypervector."},
    {"hcount", "rd, ha", reducing("count_bits"), plain<count>(), "The number of ones."},
    {"hhamming", "rd, ha, hb", reducing("count_bits"), plain<hamming>(), "The number of elements that differ."},
    {"hdot", "rd, ha, hb", reducing("count_bits"), plain<dot>(), "The bipolar dot product, D - 2 * Hamming distance."},
    {"hsearch", "rd, rd, ha, [address], count", {.timing = "search", .memory = MemoryUse::load, .fills = field::kSize | field::kResults, .work = WorkCount::each_result}, plain<search>(), "The index and the Hamming distance of the nearest of count consecutive hypervectors. The lowest index wins a tie."},
  }};
  // clang-format on
}

}  // namespace hdcsim
