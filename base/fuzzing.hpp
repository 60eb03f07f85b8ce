#pragma once

namespace hdcsim {

// A fuzzer's build lowers the limits that take seconds or gigabytes to reach.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
constexpr bool kFuzzing = true;
#else
constexpr bool kFuzzing = false;
#endif

}  // namespace hdcsim
