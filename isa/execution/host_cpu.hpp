// Runs a function with the host's AVX2, FMA and POPCNT instructions, where it has them.
//
// The same source is compiled twice, so both versions give the same bits.
#pragma once

#include <cstdlib>

#if defined(__x86_64__)
#define HDCSIM_AVX2 gnu::target("avx2,fma,popcnt,bmi2"), gnu::flatten
#else
#define HDCSIM_AVX2 gnu::flatten
#endif

namespace hdcsim {

/// False on other processors, and when the environment sets HDCSIM_PORTABLE. It is also false
/// until the program's start has set it, which is only slower.
inline const bool kUseAvx2 = [] {
#if defined(__x86_64__)
  __builtin_cpu_init();  // this may run before the constructor that would do it
  return std::getenv("HDCSIM_PORTABLE") == nullptr && __builtin_cpu_supports("avx2") &&
         __builtin_cpu_supports("fma") && __builtin_cpu_supports("popcnt") &&
         __builtin_cpu_supports("bmi2");
#else
  return false;
#endif
}();

template <auto Function, class... Arguments>
[[HDCSIM_AVX2]] auto with_avx2(Arguments... arguments) {
  return Function(arguments...);
}

/// `Function`, as compiled for this host. The arguments are copied: pass spans and pointers.
template <auto Function, class... Arguments>
auto call_fastest(Arguments... arguments) {
  return kUseAvx2 ? with_avx2<Function>(arguments...) : Function(arguments...);
}

}  // namespace hdcsim
