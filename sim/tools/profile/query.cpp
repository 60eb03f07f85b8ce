#include "sim/tools/profile/query.hpp"

#include "base/ratio.hpp"

namespace hdcsim {

Query query_of(const RunResult& result, const Die& die) {
  Statistics tested;
  for (const LaunchResult& launch : result.launches) {
    if (launch.name == "test" || launch.name.starts_with("test/")) tested += launch.statistics;
  }
  if (tested.counters.empty()) tested = result.total;
  double count = 0;
  for (const auto& [name, value] : result.metrics) {
    if (name != "tests") continue;
    if (const auto* whole = std::get_if<std::int64_t>(&value)) count = static_cast<double>(*whole);
    if (const auto* real = std::get_if<double>(&value)) count = *real;
  }
  Query query{.counted = count > 0};
  if (!query.counted) count = 1;
  query.seconds = die.seconds(tested) / count;
  query.joules = die.joules(tested) / count;

  const double rate = result.architecture.real("power.sample_rate_hz");
  const double awake = rate * query.seconds;
  query.keeps_up = awake <= 1;
  query.watts = rate == 0 || !query.keeps_up
                    ? ratio(query.joules, query.seconds)
                    : rate * (query.joules + die.wake_joules) +
                          (1 - awake) * die.total(&DieUnit::sleeping_watts);
  return query;
}

}  // namespace hdcsim
