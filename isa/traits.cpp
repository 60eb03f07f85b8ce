#include "isa/traits.hpp"

#include <array>
#include <mutex>
#include <stdexcept>
#include <string>

namespace hdcsim {
namespace {

std::array<std::string, kMaxTimings>& timing_names() {
  static std::array<std::string, kMaxTimings> names;
  return names;
}

}  // namespace

Timing timing_named(std::string_view name) {
  static std::mutex mutex;  // a user of the library may assemble on several threads
  const std::scoped_lock lock(mutex);
  for (std::size_t i = 0; i < kMaxTimings; ++i) {
    std::string& known = timing_names()[i];
    if (known.empty()) known = name;
    if (known == name) return static_cast<Timing>(i);
  }
  throw std::length_error("there are more timing classes than kMaxTimings");
}

std::string_view name_of(Timing timing) { return timing_names()[static_cast<std::size_t>(timing)]; }

}  // namespace hdcsim
