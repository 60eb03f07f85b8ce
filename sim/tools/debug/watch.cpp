#include "sim/tools/debug/watch.hpp"

#include <utility>

#include <fmt/core.h>

#include "sim/run/writes.hpp"

namespace hdcsim::debug {

Watch::Watch(Selection selection, const FollowedRun& run)
    : part_(std::move(selection)), first_(part_.rows.first * part_.width + part_.columns.first) {
  if (part_.copy) throw InputError("only memory can be watched, and this is a register");
  if (part_.rows.size() > 1 && part_.columns.size() < part_.width)
    throw InputError("a watch takes whole rows, or a part of one row");
  const std::uint64_t segment = nearest_segment(part_.address);
  physical_ = part_.address - segment_address(segment) + first_ * bytes_of(part_.type);
  if (!part_.shared()) physical_ += run.physical_address(segment - kFirstBufferSegment);
  seen_ = part_.read(run);
}

std::string Watch::text() const {
  return part_.shared() ? fmt::format("{} of group {}", part_.name, part_.group) : part_.name;
}

std::string Watch::changes(const FollowedRun& run, const FollowedThread& thread,
                           const Record& record) {
  constexpr std::size_t kListed = 4;
  const Space space = part_.shared() ? Space::shared : Space::global;
  if (part_.shared() && thread.id.group != part_.group) return "";
  if (!writes_to(record, space, physical_, seen_.bytes().size())) return "";
  const Array old = std::exchange(seen_, part_.read(run));
  if (old.size() == 1)
    return fmt::format("  old {}, new {}\n", part_.element_text(old, 0),
                       part_.element_text(seen_, 0));
  std::string text;
  std::size_t changed = 0;
  for (std::size_t i = 0; i < old.size(); ++i) {
    if (old.bits(i) == seen_.bits(i) || ++changed > kListed) continue;
    text += fmt::format("  element {}: old {}, new {}\n", first_ + i, part_.element_text(old, i),
                        part_.element_text(seen_, i));
  }
  if (changed > kListed) text += fmt::format("  and {} more\n", changed - kListed);
  return changed == 0 ? "  written, with no change\n" : text;
}

}  // namespace hdcsim::debug
