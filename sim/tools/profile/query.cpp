#include "sim/tools/profile/query.hpp"

#include "base/ratio.hpp"

namespace hdcsim {

Query query_of(const RunResult& result, const Die& die) {
  Statistics tested;
  for (const LaunchResult& launch : result.launches) {
    if (launch.name == "test" || launch.name.starts_with("test/")) tested += launch.statistics;
  }
  if (!tested.counters.empty() && !result.queries) return {.known = false};
  if (tested.counters.empty()) tested = result.total;
  Query query{.counted = result.queries > 0};
  const double count = query.counted ? result.queries.value_or(1) : 1;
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
