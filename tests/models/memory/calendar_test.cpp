#include "models/memory/calendar.hpp"

#include <map>

#include "tests/support/catch.hpp"
#include "workloads/job/seeded_random.hpp"

namespace hdcsim::test {
namespace {

TEST_CASE("a calendar books as a list of every cycle would", "[memory]") {
  const std::uint32_t capacity = GENERATE(1, 3, 64);
  Calendar calendar(capacity);
  std::map<Cycle, std::uint64_t> used;
  SeededRandom random(capacity, "bookings");
  for (Cycle now = 0; now < 5000; now += random.below(5)) {
    const Cycle start = now + random.below(random.below(10) == 0 ? 3000 : 20);
    const std::uint64_t work = 1 + random.below(std::uint64_t{3} * capacity);
    Cycle last = start;
    for (std::uint64_t unit = 0; unit < work; ++unit) {
      while (used[last] == capacity) ++last;
      ++used[last];
    }
    REQUIRE(calendar.book(now, start, work) == last);
  }
}

TEST_CASE("a chain of late holders uses one place, and leaves the others free", "[memory]") {
  Places places(2);
  const auto use = [&](Cycle start) {
    const Cycle granted = places.take(start);
    places.hold(granted + 10);
    return granted;
  };
  for (Cycle start = 1000; start < 2000; start += 10) CHECK(use(start) == start);
  CHECK(use(5) == 5);
  CHECK(use(6) == 15);
}

}  // namespace
}  // namespace hdcsim::test
