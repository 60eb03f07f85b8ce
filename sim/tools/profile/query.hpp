// What one query costs, and a machine that sleeps between them.
#pragma once

#include "sim/run/run.hpp"

namespace hdcsim {

struct Query {
  bool known = true;     ///< a trace does not say how many there are
  bool counted = false;  ///< by the metric `tests`; otherwise the run is one
  double seconds = 0;
  double joules = 0;
  double watts = 0;  ///< at `power.sample_rate_hz`, or with no pause if that is 0
  bool keeps_up = true;
};

/// The launches named `test`, or all if there are none, over the metric `tests`.
Query query_of(const RunResult& result, const Die& die);

}  // namespace hdcsim
