// The hardware that both caches are made of.
#pragma once

#include "models/physical/bill.hpp"

namespace hdcsim {

struct CacheArrays {
  /// Of the cache whose keys start with `level`, which moves so many bytes a cycle, of at least so
  /// many lines.
  CacheArrays(Bill& bill, const std::string& level, double bytes_a_cycle, double lines_a_cycle,
              double other_nanoseconds);

  Circuit all;
  // In picojoules.
  double look_up = 0;
  double read_a_byte = 0;
  double write_a_byte = 0;
};

}  // namespace hdcsim
