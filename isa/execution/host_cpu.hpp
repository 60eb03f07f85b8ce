// Runs a function with the host's AVX2, FMA and POPCNT instructions, where it has them.
//
// The same source is compiled twice, so both versions give the same bits.
#pragma once

#if defined(__x86_64__)
#define HDCSIM_AVX2 gnu::target("avx2,fma,popcnt,bmi2"), gnu::flatten
#else
#define HDCSIM_AVX2 gnu::flatten
#endif

namespace hdcsim {

/// False on other processors, and when the environment sets HDCSIM_PORTABLE.
bool may_use_avx2();

/// The same, asked once as the program starts. Before that it is false, which is only slower.
inline const bool kUseAvx2 = may_use_avx2();
inline bool use_avx2() { return kUseAvx2; }

template <auto Function, class... Arguments>
[[HDCSIM_AVX2]] auto with_avx2(Arguments... arguments) {
  return Function(arguments...);
}

/// `Function`, as compiled for this host. The arguments are copied: pass spans and pointers.
template <auto Function, class... Arguments>
auto call_fastest(Arguments... arguments) {
  return use_avx2() ? with_avx2<Function>(arguments...) : Function(arguments...);
}

}  // namespace hdcsim
