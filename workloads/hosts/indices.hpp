// Buffers whose elements a native kernel uses as indices. A caller of the library may have put
// anything in them, and native code has no faults, so a host takes them only through these.
#pragma once

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "workloads/job/job.hpp"

namespace hdcsim {

[[noreturn]] inline void refuse_index(const Job& job, std::string_view name, std::size_t at,
                                      std::string_view rule) {
  job.refuse(fmt::format("'{}' must hold {}, but its element {} is {}", name, rule, at,
                         job.array(name).text(at)));
}

/// Each picks one of `count` things.
template <class Index>
std::span<const Index> indices_in(const Job& job, std::string_view name, std::size_t count) {
  const std::span<const Index> indices = job.array(name).view<Index>();
  const auto bad = std::ranges::find_if(indices, [&](Index index) {
    return std::cmp_less(index, 0) || std::cmp_greater_equal(index, count);
  });
  if (bad == indices.end()) return indices;
  refuse_index(job, name, bad - indices.begin(), fmt::format("numbers from 0 and below {}", count));
}

/// Where each of some lists starts among `count` things, and then where the last one ends.
template <class Index>
std::span<const Index> starts_in(const Job& job, std::string_view name, std::size_t count) {
  const std::span<const Index> starts = job.array(name).view<Index>();
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const bool in_order = i == 0 ? starts[i] == 0 : starts[i] >= starts[i - 1];
    if (!in_order || (i + 1 == starts.size() && std::cmp_not_equal(starts[i], count)))
      refuse_index(job, name, i, fmt::format("numbers that rise from 0 to {}", count));
  }
  return starts;
}

}  // namespace hdcsim
