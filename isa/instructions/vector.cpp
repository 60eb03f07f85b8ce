#include "isa/instructions/arithmetic.hpp"
#include "isa/instructions/families.hpp"

namespace hdcsim {
namespace {

using namespace arithmetic;

template <auto Function>
struct Lanewise {
  template <Type T>
  static constexpr std::size_t kSources = kArity<Function, typename Element<T>::Value>;

  template <Type T>
  static void compute(std::byte* out, std::array<const std::byte*, kSources<T>> in,
                      std::size_t first, std::size_t count) {
    // The result may be an operand too, but no lane depends on another.
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (std::size_t lane = 0; lane < count; ++lane) {
      const std::size_t at = (first + lane) * bytes_of(T);
      const auto source = [&](std::size_t n) { return Element<T>::read(in[n] + at); };
      Element<T>::write(out + at, apply<Function, typename Element<T>::Value>(source));
    }
  }

  template <Type T>
  static void execute(Thread& t, const Instruction& i) {
    t.works_on(t.length, bits_of(T));
    if (i.skipped) return;
    std::array<const std::byte*, kSources<T>> in{};
#pragma GCC unroll 3
    for (std::size_t n = 0; n < in.size(); ++n) in[n] = t.lanes(i.operands[n + 1], bytes_of(T), n);
    compute<T>(i.masked ? t.workbench.result.bytes.data() : t.vector(i.operands[0]), in, 0,
               t.length);
    if (i.masked) t.keep_result(i, bytes_of(T));
  }
};

constexpr TypeSet kHotTypes = kWords | TypeSet{Type::u64, Type::f64};

/// The same, with a short cut for an instruction on nothing but vectors of whole chunks.
template <auto Function>
struct Chunkwise {
  using Lanes = Lanewise<Function>;
  static constexpr std::size_t kChunk = 16;

  template <Type T>
  [[gnu::noinline]] static void in_general(Thread& t, const Instruction& i) {
    if constexpr (kHotTypes.contains(T)) {
      fastest<&Lanes::template execute<T>>()(t, i);
    } else {
      Lanes::template execute<T>(t, i);
    }
  }

  template <Type T>
  static void execute(Thread& t, const Instruction& i) {
    const std::uint32_t length = t.length;
    if (!kHotTypes.contains(T) || !i.only_vectors || i.skipped || length % kChunk != 0)
      return in_general<T>(t, i);
    t.works_on(length, bits_of(T));
    const auto vector = [&](std::size_t n) { return t.vectors[i.operands[n].reg.index]; };
    std::byte* out = vector(0);
    std::array<const std::byte*, Lanes::template kSources<T>> in{};
#pragma GCC unroll 3
    for (std::size_t n = 0; n < in.size(); ++n) in[n] = vector(n + 1);
    for (std::size_t first = 0; first < length; first += kChunk)
      Lanes::template compute<T>(out, in, first, kChunk);
  }
};

template <auto Function, TypeSet Types = kNumbers>
Semantics on() {
  return typed<Lanewise<Function>, Types>();
}

/// For what the host's baseline vector instructions lack.
template <auto Function, TypeSet Types = kNumbers>
Semantics on_hot() {
  return typed<Chunkwise<Function>, Types, kHotTypes>();
}

constexpr auto kAddThree = [](auto a, auto b, auto c) { return kAdd(kAdd(a, b), c); };

void three_input_logic(Thread& t, const Instruction& i) {
  const std::uint32_t bytes = bytes_of(i.type);
  const std::int64_t table = t.bounded(i.operands[4], "the truth table", 0, 255);
  std::array<const std::byte*, 3> in{};
  for (std::size_t n = 0; n < in.size(); ++n) in.at(n) = t.lanes(i.operands[n + 1], bytes, n);
  std::byte* out = t.workbench.result.bytes.data();
  const std::size_t size = std::size_t{t.length} * bytes;
  std::fill_n(out, size, std::byte{0});
  for (int row = 0; row < 8; ++row) {
    if ((table >> row & 1) == 0) continue;
    const auto flip = [&](int bit) { return static_cast<std::byte>((row >> bit & 1) - 1); };
    for (std::size_t at = 0; at < size; ++at)
      out[at] |= (in[0][at] ^ flip(2)) & (in[1][at] ^ flip(1)) & (in[2][at] ^ flip(0));
  }
  t.keep_result(i, bytes);
  t.works_on(t.length, bits_of(i.type));
}

void set_length(Thread& t, const Instruction& i) {
  t.length = t.bounded(i.operands[0], "the vector length", 1, kMaxVectorLength);
  t.vectors.make_room(t.length);
}

void move(Thread& t, const Instruction& i) {
  const std::uint32_t bytes = bytes_of(i.type);
  std::memcpy(t.workbench.result.bytes.data(), t.lanes(i.operands[1], bytes, 0),
              std::size_t{t.length} * bytes);
  t.keep_result(i, bytes);
  t.works_on(t.length, bits_of(i.type));
}

void check_lanes(Thread& t, const Instruction& i) {
  move(t, i);
  for (std::size_t lane = 0; lane < t.length && !i.skipped; ++lane) {
    check_index(read_extended(t.vector(i.operands[0]) + lane * bytes_of(i.type), i.type),
                t.integer(i.operands[2]));
  }
}

template <Type To, Type From>
bool cast_lanes_if(Thread& t, const Instruction& i) {
  if (i.type != To || i.source_type != From) return false;
  const std::byte* in = t.vector(i.operands[1]);
  std::byte* __restrict out = t.workbench.result.bytes.data();
  for (std::size_t lane = 0, length = t.length; lane < length; ++lane) {
    const auto value = Element<From>::read(in + lane * bytes_of(From));
    Element<To>::write(out + lane * bytes_of(To), static_cast<typename Element<To>::Value>(value));
  }
  return true;
}

/// The common conversions that cannot overflow, so that the host's own give the same bits.
bool cast_lanes(Thread& t, const Instruction& i) {
  using enum Type;
  return cast_lanes_if<i32, u8>(t, i) || cast_lanes_if<i32, u16>(t, i) ||
         cast_lanes_if<i32, i16>(t, i) || cast_lanes_if<f32, u8>(t, i) ||
         cast_lanes_if<f32, i32>(t, i);
}

template <Overflow Rule>
void convert_lanes(Thread& t, const Instruction& i) {
  const std::uint32_t from_bytes = bytes_of(i.source_type);
  const std::uint32_t to_bytes = bytes_of(i.type);
  if (!i.skipped && !cast_lanes(t, i)) {
    const std::byte* in = t.vector(i.operands[1]);
    for (std::size_t lane = 0; lane < t.length; ++lane) {
      const std::uint64_t bits =
          convert(i.type, i.source_type, read_bits(in + lane * from_bytes, from_bytes), Rule);
      write_bits(&t.workbench.result.bytes[lane * to_bytes], bits, to_bytes);
    }
  }
  t.keep_result(i, to_bytes);
  t.works_on(t.length, 8 * std::max(from_bytes, to_bytes));
}

struct Iota {
  template <Type T>
  static void execute(Thread& t, const Instruction& i) {
    using Value = typename Element<T>::Value;
    const Value start = Element<T>::from_bits(t.bits(i.operands[1]));
    const Value step = Element<T>::from_bits(t.bits(i.operands[2]));
    std::byte* out = t.vector(i.operands[0]);
    for (std::size_t lane = 0; lane < t.length; ++lane) {
      Element<T>::write(out + lane * bytes_of(T), kMultiplyAdd(Value(lane), step, start));
    }
    t.works_on(t.length, bits_of(T));
  }
};

void random_lanes(Thread& t, const Instruction& i) {
  const RandomStream stream(t.bits(i.operands[1]), t.bits(i.operands[2]));
  const std::uint64_t first = t.bits(i.operands[3]);
  const std::uint32_t bytes = bytes_of(i.type);
  for (std::size_t lane = 0; lane < t.length; ++lane) {
    write_bits(t.vector(i.operands[0]) + lane * bytes, stream.word(first + lane), bytes);
  }
  t.works_on(t.length, bits_of(i.type));
}

}  // namespace

Family vector_family() {
  constexpr Traits kProduct = elementwise("simd_multiply", "simd_float_multiply");
  constexpr Traits kSpecial = elementwise("simd_special");
  // clang-format off
  return {"Vector arithmetic", "Each works on the lanes below the vector length, with the rules of its scalar namesake, and leaves the others alone. Float types take the class `simd_float` in place of `simd_integer`, and `simd_float_multiply` in place of `simd_multiply`.", {
    {"vlen", "length", kScalar, plain<set_length>(), "Set the vector length, 1 to 256. It starts at 16."},
    {"vmov", "vd, va if fa", kSimd, plain<move>(kStorable), "a, bit for bit."},
    {"viota", "vd, ra, rb", kSimd, typed<Iota, kNumbers>(), "a + lane * b."},
    {"vadd", "vd, va, vb if fa", kSimd, on_hot<kAdd>(), "a + b."},
    {"vadd3", "vd, va, vb, vc if fa", kSimd, on<kAddThree, kIntegers>(), "a + b + c."},
    {"vsub", "vd, va, vb if fa", kSimd, on<kSub>(), "a - b."},
    {"vmul", "vd, va, vb if fa", kProduct, on_hot<kMul>(), "a * b."},
    {"vfma", "vd, va, vb, vc if fa", kProduct, on_hot<kMultiplyAdd>(), "a * b + c, fused."},
    {"vdiv", "vd, va, vb if fa", kSpecial, on<kDiv>(), "a / b; integers round down."},
    {"vdivup", "vd, va, vb if fa", kSpecial, on<kDivUp, kIntegers>(), "a / b rounded up."},
    {"vmod", "vd, va, vb if fa", kSpecial, on<kMod, kIntegers>(), "a modulo b, with the sign of b."},
    {"vsqrt", "vd, va if fa", kSpecial, on<kSqrt, kFloats>(), "The square root of a."},
    {"vexp", "vd, va if fa", kSpecial, on<kThroughDouble<std::exp>, kReal>(), "e to the power a."},
    {"vlog", "vd, va if fa", kSpecial, on<kThroughDouble<std::log>, kReal>(), "The natural logarithm of a."},
    {"vsin", "vd, va if fa", kSpecial, on<kThroughDouble<std::sin>, kReal>(), "The sine of a, in radians."},
    {"vcos", "vd, va if fa", kSpecial, on<kThroughDouble<std::cos>, kReal>(), "Its cosine."},
    {"vtanh", "vd, va if fa", kSpecial, on<kThroughDouble<std::tanh>, kReal>(), "Its hyperbolic tangent."},
    {"verf", "vd, va if fa", kSpecial, on<kThroughDouble<std::erf>, kReal>(), "Its error function."},
    {"vneg", "vd, va if fa", kSimd, on<kNeg>(), "-a."},
    {"vabs", "vd, va if fa", kSimd, on<kAbs>(), "The magnitude of a."},
    {"vfloor", "vd, va if fa", elementwise("simd_float"), on<kFloor, kFloats>(), "a rounded down to a whole number."},
    {"vround", "vd, va if fa", elementwise("simd_float"), on<kRound, kFloats>(), "a rounded to the nearest whole number, ties to even."},
    {"vmin", "vd, va, vb if fa", kSimd, on<kMin>(), "a < b ? a : b."},
    {"vmax", "vd, va, vb if fa", kSimd, on<kMax>(), "a > b ? a : b."},
    {"vand", "vd, va, vb if fa", kLogic, on<kAnd, kIntegers>(), "Bitwise and."},
    {"vor", "vd, va, vb if fa", kLogic, on<kOr, kIntegers>(), "Bitwise or."},
    {"vxor", "vd, va, vb if fa", kLogic, on<kXor, kIntegers>(), "Bitwise exclusive or."},
    {"vnot", "vd, va if fa", kLogic, on<kNot, kIntegers>(), "Bitwise complement."},
    {"vlogic", "vd, va, vb, vc, #table if fa", kLogic, plain<three_input_logic>(kIntegers), "Each bit is bit 4 a + 2 b + c of the table: 0x96 for exclusive or, 0xe8 for the majority."},
    {"vshl", "vd, va, vb if fa", kSimd, on<kShiftLeft, kIntegers>(), "a shifted left by b."},
    {"vshr", "vd, va, vb if fa", kSimd, on<kShiftRight, kIntegers>(), "a shifted right by b."},
    {"vpopcount", "vd, va if fa", elementwise("simd_popcount"), on_hot<kPopcount, kIntegers>(), "The number of set bits."},
    {"vcheck", "vd, va, rb", kSimd, plain<check_lanes>(kIntegers), "a. It is a fault unless 0 <= a < b in every lane."},
    {"vcvt", "vd, vs if fa", kSimd, plain<convert_lanes<Overflow::ieee>>(kStorable, Type::none, kStorable), "s, of type S, as type T."},
    {"vcvt.sat", "vd, vs if fa", kSimd, plain<convert_lanes<Overflow::saturate>>(kStorable, Type::none, kStorable), "The same, clamped to T's finite range."},
    {"vrand", "vd, ~seed, ~index, #first=0", elementwise("simd_random_lanes"), plain<random_lanes>(kIntegers), "The low bits of word first + lane of the random stream (seed, index)."},
  }};
  // clang-format on
}

}  // namespace hdcsim
