// DRAM alone, by replaying requests.
#include <set>

#include "models/memory/busy_times.hpp"
#include "sim/run/replay.hpp"
#include "tests/support/catch.hpp"
#include "workloads/job/seeded_random.hpp"

namespace hdcsim::test {
namespace {

using Settings = std::vector<std::string>;
using Requests = std::vector<MemoryRequest>;

// Of `dram-ddr4`.
constexpr std::uint64_t kGroup = 1 << 13;
constexpr std::uint64_t kRank = 1 << 17;
constexpr std::uint64_t kRow = 1 << 18;

RunResult replayed(const Requests& requests, const Settings& settings = {},
                   const std::string& preset = "dram-ddr4") {
  std::string text;
  for (const MemoryRequest& request : requests) text += request_line(request, Dialect::dramsim3);
  return replay(MemoryTrace(text, "test"), load_architecture(preset, settings));
}

Cycle clocks(const Requests& requests, const Settings& settings = {}) {
  return replayed(requests, settings).total.cycles;
}

/// So many requests, which take turns at these places and go along their rows.
Requests in_turn(const Requests& places, std::uint64_t count) {
  Requests all;
  for (std::uint64_t i = 0; i < count; ++i)
    all.emplace_back(places[i % places.size()]).address += i / places.size() * 64;
  return all;
}

TEST_CASE("bursts are t_ccd_l apart in a group, and back to back in two", "[dram]") {
  const auto each = [](const Requests& places) {
    return static_cast<double>(clocks(in_turn(places, 120)) - clocks(in_turn(places, 60))) / 60;
  };
  CHECK(each({{0}}) == 6);
  CHECK(each({{0}, {kGroup}}) == 4);
  CHECK(each({{0}, {4 * kGroup}}) == 6);
}

TEST_CASE("one group has the short times, unless the long ones are set", "[dram]") {
  const auto each = [](const Settings& settings) {
    return (clocks(in_turn({{0}}, 120), settings) - clocks(in_turn({{0}}, 60), settings)) / 60;
  };
  CHECK(each({"dram.groups=1"}) == 4);
  CHECK(each({"dram.groups=1", "dram.t_ccd_l=9"}) == 9);
}

TEST_CASE("banks-first puts the next row in the same group", "[dram]") {
  const Requests two_rows = in_turn({{0}, {kGroup}}, 120);
  CHECK(clocks(two_rows, {"dram.mapping=banks-first"}) > clocks(two_rows) + 200);
  CHECK_THROWS_AS(clocks(two_rows, {"dram.mapping=banks-first", "dram.banks=10"}), InputError);
}

TEST_CASE("a row can always be opened between two refreshes", "[dram]") {
  for (const std::string key : {"t_rrd_s", "t_rrd_l", "t_faw", "t_rcd"}) {
    for (std::uint64_t time = 3800; time < 4300; time += 10)
      CHECK(
          replayed({{0, time}, {kRow, time}}, {"dram." + key + "=3900"}, "dram-hbm2").total.cycles >
          time);
  }
}

TEST_CASE("a second rank opens rows beside the first", "[dram]") {
  Requests rows;
  for (std::uint64_t i = 0; i < 1000; ++i)
    rows.push_back({i / 32 * kRow + i % 16 * kGroup + i / 16 % 2 * kRank});
  CHECK(clocks(rows, {"dram.ranks=1"}) == Catch::Approx(1000 * 26 / 4).epsilon(0.02));
  CHECK(clocks(rows) < 5000);
}

TEST_CASE("a read after a write waits for the bus to turn", "[dram]") {
  const Requests write_then_read{{0}, {64, 100, true}, {128, 101}};
  // With a queue of one, the write is not held back.
  CHECK(clocks(write_then_read, {"dram.queue=1", "dram.t_wtr=50"}) ==
        clocks(write_then_read, {"dram.queue=1", "dram.t_wtr=10"}) + 40);
  const Requests copy = in_turn({{0}, {kGroup, 0, true}}, 256);
  CHECK(clocks(copy) < clocks(copy, {"dram.queue=1", "dram.bank_queue=1"}) - 200);
}

TEST_CASE("a row switch costs the same whenever it was asked for", "[dram]") {
  Requests sorted = in_turn({{0}}, 31);
  std::ranges::copy(in_turn({{kRow}}, 31), std::back_inserter(sorted));
  Requests early = sorted;
  std::rotate(early.begin() + 1, early.begin() + 31, early.begin() + 32);
  const Cycle one_row = clocks(in_turn({{0}}, 62));
  CHECK(clocks(sorted) == one_row + 9 + 17 + 17 - 6);
  CHECK(clocks(early) == Catch::Approx(clocks(sorted)).margin(6));
}

TEST_CASE("a longer queue at a bank finds more hits", "[dram]") {
  const auto hits = [](const char* queue) {
    return replayed(in_turn({{0}, {kRow}}, 256), {queue}).total.count("dram.row_hits");
  };
  CHECK(hits("dram.bank_queue=1") == 0);
  CHECK(hits("dram.bank_queue=8") > 200);
  CHECK(hits("dram.bank_queue=256") == 254);
}

TEST_CASE("a replay passes idle gaps at once, and reports its figures", "[dram]") {
  const RunResult result = replayed({{0}, {64, 30'000'000'000}}, {}, "dram-hbm2");
  CHECK(result.total.instructions < 20);
  const Constants metrics(result.metrics.begin(), result.metrics.end());
  CHECK(std::get<double>(metrics.at("finish_ns")) == 30'000'000'000 + 1 + 14 + 14 + 2);
  CHECK(std::get<double>(metrics.at("mean_read_latency_ns")) == 1 + 14 + 14 + 2);
  CHECK(std::get<double>(metrics.at("row_hit_rate")) == 0);
}

TEST_CASE("more channels serve a stream sooner, if it is offered fast enough", "[dram]") {
  const auto cycles = [](const char* channels) {
    return replayed(in_turn({{0}}, 8192), {"clock_ghz=32", channels}, "dram-hbm2").total.cycles;
  };
  CHECK(cycles("dram.channels=8") < cycles("dram.channels=2") / 3);
  CHECK(cycles("dram.channels=32") < cycles("dram.channels=8") / 2);
}

TEST_CASE("busy times book as a list of every clock would", "[dram]") {
  BusyTimes times;
  std::set<std::uint64_t> taken;
  SeededRandom random(1, "bookings");
  for (std::uint64_t now = 0; now < 20000; now += random.below(12)) {
    std::uint64_t clock = now + random.below(random.below(10) == 0 ? 3000 : 20);
    const std::uint64_t work = 1 + random.below(8);
    const std::uint64_t first = times.first_free(clock);
    const std::uint64_t end = times.book(now, clock, work);
    while (taken.contains(clock)) ++clock;
    REQUIRE(first == clock);
    for (std::uint64_t left = work; left > 0; ++clock) left -= taken.insert(clock).second ? 1 : 0;
    REQUIRE(end == clock);
  }
}

}  // namespace
}  // namespace hdcsim::test
