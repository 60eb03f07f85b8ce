#include "models/memory/calendar.hpp"

#include <algorithm>

namespace hdcsim {

Cycle Calendar::book_in_turn(Cycle now, Cycle start, std::uint64_t work) {
  for (Cycle cycle = start;;) {
    Day& day = open(now, cycle);
    const std::uint32_t room = capacity_ - day.used;
    if (work <= room) {
      day.used += static_cast<std::uint32_t>(work);
      return cycle;
    }
    work -= room;
    day.used = capacity_;
    // Pointing past a full successor keeps the walk through a long backlog short.
    const Day& next = days_[(cycle + day.skip) & mask_];
    if (next.cycle == cycle + day.skip && next.used == capacity_) day.skip += next.skip;
    cycle += day.skip;
  }
}

Calendar::Day& Calendar::open(Cycle now, Cycle cycle) {
  for (;; grow()) {
    Day& day = days_[cycle & mask_];
    if (day.cycle == cycle) return day;
    if (day.cycle < now || day.used == 0) return day = {cycle};
  }
}

void Calendar::grow() {
  std::vector<Day> longer(2 * days_.size());
  for (const Day& day : days_) {
    if (day.used > 0) longer[day.cycle & (longer.size() - 1)] = day;
  }
  days_ = std::move(longer);
  mask_ = days_.size() - 1;
}

// Of the free places it takes the one freed last, which leaves the others to earlier requests.
Cycle Places::take(Cycle start) {
  auto some = std::ranges::upper_bound(freed_, start, {}, &Freed::cycle);
  if (some != freed_.begin()) {
    --some;
  } else if (unused_ > 0) {
    --unused_;
    return start;
  }
  start = std::max(start, some->cycle);
  if (--some->places == 0) freed_.erase(some);
  return start;
}

void Places::hold(Cycle until) {
  auto some = std::ranges::lower_bound(freed_, until, {}, &Freed::cycle);
  if (some == freed_.end() || some->cycle != until) some = freed_.insert(some, {until, 0});
  ++some->places;
}

}  // namespace hdcsim
