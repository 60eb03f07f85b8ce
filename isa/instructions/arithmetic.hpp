// Arithmetic on one element, shared by the scalar, vector, reduction and atomic instructions.
// Integers wrap. Nothing here is undefined for any input.
#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace hdcsim::arithmetic {

/// The type in which V wraps instead of overflowing.
template <class V>
using Wrapping =
    std::conditional_t<std::floating_point<V>, V,
                       std::conditional_t<sizeof(V) == 8, std::uint64_t, std::uint32_t>>;

// clang-format off
inline constexpr auto kCopy = []<class V>(V a) { return a; };
inline constexpr auto kAdd = []<class V>(V a, V b) { return V(Wrapping<V>(a) + Wrapping<V>(b)); };
inline constexpr auto kSub = []<class V>(V a, V b) { return V(Wrapping<V>(a) - Wrapping<V>(b)); };
inline constexpr auto kMul = []<class V>(V a, V b) { return V(Wrapping<V>(a) * Wrapping<V>(b)); };
inline constexpr auto kNeg = []<class V>(V a) { return V(-Wrapping<V>(a)); };
inline constexpr auto kMax = []<class V>(V a, V b) { return a > b ? a : b; };
inline constexpr auto kMin = []<class V>(V a, V b) { return a < b ? a : b; };
inline constexpr auto kAnd = []<class V>(V a, V b) { return V(a & b); };
inline constexpr auto kOr = []<class V>(V a, V b) { return V(a | b); };
inline constexpr auto kXor = []<class V>(V a, V b) { return V(a ^ b); };
inline constexpr auto kNot = []<class V>(V a) { return V(~a); };
inline constexpr auto kSqrt = []<class V>(V a) { return std::sqrt(a); };
inline constexpr auto kFloor = []<class V>(V a) { return std::floor(a); };
inline constexpr auto kRound = []<class V>(V a) { return std::nearbyint(a); };
// In f64 and then rounded, so that a host's library does not show in an f32.
template <double (*Function)(double)>
inline constexpr auto kThroughDouble = []<class V>(V a) { return V(Function(a)); };
inline constexpr auto kEq = []<class V>(V a, V b) { return a == b; };
inline constexpr auto kNe = []<class V>(V a, V b) { return a != b; };
inline constexpr auto kLt = []<class V>(V a, V b) { return a < b; };
inline constexpr auto kLe = []<class V>(V a, V b) { return a <= b; };
inline constexpr auto kGt = []<class V>(V a, V b) { return a > b; };
inline constexpr auto kGe = []<class V>(V a, V b) { return a >= b; };
// clang-format on

inline constexpr auto kMultiplyAdd = []<class V>(V a, V b, V c) {
  if constexpr (std::floating_point<V>) {
    return std::fma(a, b, c);
  } else {
    return kAdd(kMul(a, b), c);
  }
};

inline constexpr auto kAbs = []<class V>(V a) {
  if constexpr (std::floating_point<V>) {
    return std::fabs(a);
  } else {
    return a > 0 || std::is_unsigned_v<V> ? a : kNeg(a);
  }
};

inline constexpr auto kPopcount = []<class V>(V a) {
  return V(std::popcount(std::make_unsigned_t<V>(a)));
};

inline constexpr auto kShiftLeft = []<class V>(V a, V b) {
  return Wrapping<V>(b) < 8 * sizeof(V) ? V(Wrapping<V>(a) << b) : V(0);
};

inline constexpr auto kShiftRight = []<class V>(V a, V b) {
  return Wrapping<V>(b) < 8 * sizeof(V) ? V(a >> b) : V(a >> (8 * sizeof(V) - 1) >> 1);
};

/// The remainder with the divisor's sign; `a` itself for a divisor of 0.
inline constexpr auto kMod = []<class V>(V a, V b) {
  if (b == 0) return a;
  if (std::is_signed_v<V> && b == V(-1)) return V(0);
  const V rest = V(a % b);
  return rest != 0 && (rest > 0) != (b > 0) ? V(rest + b) : rest;
};

/// Integers round down, and give 0 for a divisor of 0.
inline constexpr auto kDiv = []<class V>(V a, V b) {
  if constexpr (std::floating_point<V>) {
    return a / b;
  } else {
    if (b == 0) return V(0);
    if (std::is_signed_v<V> && b == V(-1)) return kNeg(a);
    return V(a / b - (a % b != 0 && (a > 0) != (b > 0) ? 1 : 0));
  }
};

inline constexpr auto kDivUp = []<class V>(V a, V b) {
  return V(kDiv(a, b) + (b != 0 && kMod(a, b) != 0 ? 1 : 0));
};

/// How many elements `Function` takes.
template <auto Function, class V>
inline constexpr int kArity = std::invocable<decltype(Function), V>      ? 1
                              : std::invocable<decltype(Function), V, V> ? 2
                                                                         : 3;

/// Calls `Function` on source(0), source(1), ..., as many as it takes.
template <auto Function, class V, class Source>
auto apply(Source source) {
  if constexpr (kArity<Function, V> == 1) {
    return Function(source(0));
  } else if constexpr (kArity<Function, V> == 2) {
    return Function(source(0), source(1));
  } else {
    return Function(source(0), source(1), source(2));
  }
}

}  // namespace hdcsim::arithmetic
