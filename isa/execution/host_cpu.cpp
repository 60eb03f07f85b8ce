#include "isa/execution/host_cpu.hpp"

#include <cstdlib>

namespace hdcsim {

bool may_use_avx2() {
#if defined(__x86_64__)
  __builtin_cpu_init();  // this may run before the constructor that would do it
  return std::getenv("HDCSIM_PORTABLE") == nullptr && __builtin_cpu_supports("avx2") &&
         __builtin_cpu_supports("fma") && __builtin_cpu_supports("popcnt") &&
         __builtin_cpu_supports("bmi2");
#else
  return false;
#endif
}

}  // namespace hdcsim
