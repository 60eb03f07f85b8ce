#include "isa/instructions/arithmetic.hpp"
#include "isa/instructions/families.hpp"

namespace hdcsim {
namespace {

using namespace arithmetic;

template <auto Function>
struct Scalar {
  template <Type T>
  static void execute(Thread& t, const Instruction& i) {
    const auto result = apply<Function, typename Element<T>::Value>(
        [&](std::size_t n) { return Element<T>::from_bits(t.bits(i.operands[n + 1])); });
    if constexpr (std::is_same_v<decltype(result), const bool>) {
      t.scalar(i.operands[0]) = result ? 1 : 0;
    } else {
      t.scalar(i.operands[0]) = Element<T>::to_bits(result);
    }
  }
};

template <auto Function, TypeSet Types = kWhole | kReal>
Semantics on() {
  return typed<Scalar<Function>, Types>(Types.contains(Type::i64) ? Type::i64 : Type::none);
}

void move(Thread& t, const Instruction& i) {
  t.scalar(i.operands[0]) = extend(i.type, t.bits(i.operands[1]));
}

void choose(Thread& t, const Instruction& i) {
  t.scalar(i.operands[0]) = extend(i.type, t.bits(i.operands[t.bits(i.operands[1]) != 0 ? 2 : 3]));
}

template <Overflow Rule>
void convert_scalar(Thread& t, const Instruction& i) {
  t.scalar(i.operands[0]) = convert(i.type, i.source_type, t.bits(i.operands[1]), Rule);
}

void check(Thread& t, const Instruction& i) {
  const std::int64_t index = t.integer(i.operands[1]);
  if (!i.skipped) check_index(index, t.integer(i.operands[2]));
  t.scalar(i.operands[0]) = index;
}

void random_word(Thread& t, const Instruction& i) {
  const RandomStream stream(t.bits(i.operands[1]), t.bits(i.operands[2]));
  t.scalar(i.operands[0]) = stream.word(t.bits(i.operands[3]));
}

}  // namespace

Family scalar_family() {
  // clang-format off
  constexpr Traits kMultiply{.timing = "scalar_multiply", .float_timing = "scalar_float", .work = WorkCount::one};
  constexpr Traits kDivide{.timing = "scalar_divide", .work = WorkCount::one};
  constexpr Traits kCompare{.timing = "scalar", .float_timing = "scalar_float", .integer_result = true, .work = WorkCount::one};
  return {"Scalar", "Scalar registers have 64 bits. They hold narrower integers sign- or zero-extended, and floats as bit patterns. Float types take the class `scalar_float`.", {
    {"mov", "rd, ra", kScalar, plain<move>(kStorable, Type::i64), "a."},
    {"add", "rd, ra, rb", kScalar, on<kAdd>(), "a + b."},
    {"sub", "rd, ra, rb", kScalar, on<kSub>(), "a - b."},
    {"mul", "rd, ra, rb", kMultiply, on<kMul>(), "a * b."},
    {"fma", "rd, ra, rb, rc", kMultiply, on<kMultiplyAdd>(), "a * b + c, rounded once."},
    {"div", "rd, ra, rb", kDivide, on<kDiv>(), "a / b. Integers round down (-2 / 3 is -1), and give 0 if b is 0."},
    {"divup", "rd, ra, rb", kDivide, on<kDivUp, kWhole>(), "a / b rounded up; 0 if b is 0."},
    {"mod", "rd, ra, rb", kDivide, on<kMod, kWhole>(), "a modulo b, with the sign of b; a if b is 0."},
    {"sqrt", "rd, ra", kDivide, on<kSqrt, kReal>(), "The square root of a."},
    {"exp", "rd, ra", kDivide, on<kThroughDouble<std::exp>, kReal>(), "e to the power a."},
    {"log", "rd, ra", kDivide, on<kThroughDouble<std::log>, kReal>(), "The natural logarithm of a."},
    {"sin", "rd, ra", kDivide, on<kThroughDouble<std::sin>, kReal>(), "The sine of a, in radians."},
    {"cos", "rd, ra", kDivide, on<kThroughDouble<std::cos>, kReal>(), "Its cosine."},
    {"tanh", "rd, ra", kDivide, on<kThroughDouble<std::tanh>, kReal>(), "Its hyperbolic tangent."},
    {"erf", "rd, ra", kDivide, on<kThroughDouble<std::erf>, kReal>(), "Its error function."},
    {"floor", "rd, ra", kScalar, on<kFloor, kReal>(), "a rounded down to a whole number."},
    {"round", "rd, ra", kScalar, on<kRound, kReal>(), "a rounded to the nearest whole number, ties to even."},
    {"neg", "rd, ra", kScalar, on<kNeg>(), "-a."},
    {"abs", "rd, ra", kScalar, on<kAbs>(), "The magnitude of a."},
    {"min", "rd, ra, rb", kScalar, on<kMin>(), "a < b ? a : b."},
    {"max", "rd, ra, rb", kScalar, on<kMax>(), "a > b ? a : b."},
    {"and", "rd, ra, rb", kScalar, on<kAnd, kWhole>(), "Bitwise and."},
    {"or", "rd, ra, rb", kScalar, on<kOr, kWhole>(), "Bitwise or."},
    {"xor", "rd, ra, rb", kScalar, on<kXor, kWhole>(), "Bitwise exclusive or."},
    {"not", "rd, ra", kScalar, on<kNot, kWhole>(), "Bitwise complement."},
    {"shl", "rd, ra, rb", kScalar, on<kShiftLeft, kWhole>(), "a shifted left by b. A b that is negative or too large shifts everything out."},
    {"shr", "rd, ra, rb", kScalar, on<kShiftRight, kWhole>(), "a shifted right by b, with copies of the sign if the type is signed."},
    {"popcount", "rd, ra", kScalar, on<kPopcount, kWhole>(), "The number of set bits."},
    {"cmp.eq", "rd, ra, rb", kCompare, on<kEq>(), "1 if a = b, else 0."},
    {"cmp.ne", "rd, ra, rb", kCompare, on<kNe>(), "0 if a = b, else 1."},
    {"cmp.lt", "rd, ra, rb", kCompare, on<kLt>(), "1 if a < b, else 0."},
    {"cmp.le", "rd, ra, rb", kCompare, on<kLe>(), "1 if a <= b, else 0."},
    {"cmp.gt", "rd, ra, rb", kCompare, on<kGt>(), "1 if a > b, else 0."},
    {"cmp.ge", "rd, ra, rb", kCompare, on<kGe>(), "1 if a >= b, else 0."},
    {"choose", "rd, ~condition, ra, rb", kScalar, plain<choose>(kStorable, Type::i64), "a if the condition is not 0, else b."},
    {"check", "rd, ra, rb", kScalar, plain<check>({Type::i64}, Type::i64), "a. It is a fault unless 0 <= a < b."},
    {"cvt", "rd, ra", kScalar, plain<convert_scalar<Overflow::ieee>>(kStorable, Type::none, kStorable), "a, of type S, as type T."},
    {"cvt.sat", "rd, ra", kScalar, plain<convert_scalar<Overflow::saturate>>(kStorable, Type::none, kStorable), "The same, clamped to T's finite range."},
    {"rand", "rd, ~seed, ~index, ~word=0", kMultiply, plain<random_word>(), "That 64-bit word of the random stream (seed, index)."},
  }};
  // clang-format on
}

}  // namespace hdcsim
