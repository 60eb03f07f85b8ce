#include "isa/analysis/write_history.hpp"

#include <algorithm>

namespace hdcsim {
namespace {

/// What is known of bytes that get `next` on top of `old`.
Write overwritten(const Write& old, Write next) {
  if (next.atomic && old.varies) next.varies = true;
  if (old.phase.closed_before(next.phase)) return next;
  if (old.commutes != next.commutes) next.commutes = 0;
  if (old.phase.races_with(next.phase)) {
    next.varies = next.varies || next.commutes == 0;
    next.phase = next.phase.joined(old.phase);
  }
  return next;
}

}  // namespace

bool WriteHistory::varies(const Access& access, const Phase& reader) const {
  for (std::uint64_t i = 0; !runs_.empty() && i < access.pieces(); ++i) {
    const std::uint64_t start = access.piece(i);
    for (auto run = runs_.upper_bound(start);
         run != runs_.end() && run->second.start < start + access.bytes; ++run) {
      const Write& write = run->second.write;
      if (write.varies || write.phase.races_with(reader)) return true;
    }
  }
  return false;
}

void WriteHistory::write(const Access& access, const Write& write) {
  for (std::uint64_t i = 0; i < access.pieces(); ++i)
    write_range(access.piece(i), access.piece(i) + access.bytes, write);
}

void WriteHistory::write_range(std::uint64_t start, std::uint64_t end, const Write& write) {
  auto next = runs_.upper_bound(start);
  while (start < end) {
    const bool fresh = next == runs_.end() || next->second.start > start;
    const std::uint64_t stop =
        next == runs_.end() ? end : std::min(end, fresh ? next->second.start : next->first);
    Run run{start, fresh ? write : overwritten(next->second.write, write)};
    start = stop;
    if (!fresh) {
      Run& old = next->second;
      if (old.write == run.write) {
        ++next;
        continue;
      }
      if (old.start < run.start) runs_.emplace_hint(next, run.start, old);
      old.start = stop;
      if (stop == next->first) next = runs_.erase(next);
    }
    // Joining equal neighbours keeps a thread's consecutive stores in one run.
    if (next != runs_.begin()) {
      const auto before = std::prev(next);
      if (before->first == run.start && before->second.write == run.write) {
        run.start = before->second.start;
        runs_.erase(before);
      }
    }
    runs_.emplace_hint(next, stop, run);
  }
}

}  // namespace hdcsim
