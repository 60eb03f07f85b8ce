#include "models/units/simd/simd_work.hpp"

namespace hdcsim {

std::uint64_t emulated_steps(SimdWork work, const Architecture& architecture) {
  const auto unless = [&](const char* part, std::uint64_t steps) {
    return architecture.boolean(part) ? 0 : steps;
  };
  const std::uint64_t product = unless("core.has_multiplier", 32);  // a shift and add for each bit
  switch (work) {
    case SimdWork::multiply:
      return product;
    case SimdWork::floating:
      return unless("core.has_floats", 40);
    case SimdWork::float_multiply:
      return unless("core.has_floats", 60 + 2 * product);
    case SimdWork::special:
      return unless("core.has_special", 100);
    case SimdWork::popcount:
      return unless("core.has_special", 12);
    case SimdWork::random:
    case SimdWork::random_lanes:
      return unless("core.has_generator", 8 + 3 * product);
    default:
      return 0;
  }
}

}  // namespace hdcsim
