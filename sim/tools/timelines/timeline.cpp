#include "sim/tools/timelines/timeline.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/core.h>

#include "base/text.hpp"
#include "isa/assembler/assembler.hpp"

namespace hdcsim {
namespace {

bool read_bound(std::string_view text, std::uint64_t& bound) {
  return text.empty() || parse_all(text, bound);
}

Timeline::Label label_of(const Program& program, const Instruction& instruction) {
  const Origin& origin = program.origins[instruction.origin];
  std::string file = origin.file_name();
  std::ranges::replace_if(file, [](unsigned char c) { return c < ' '; }, ' ');
  return {std::string(instruction.operation->mnemonic), disassemble(program, instruction),
          fmt::format("{}:{}", file, origin.line), name_of(instruction.timing)};
}

}  // namespace

Window Window::parse(const std::string& text, const std::string& option) {
  Window window;
  const std::size_t colon = text.find(':');
  if (colon == std::string::npos || !read_bound(text.substr(0, colon), window.first) ||
      !read_bound(text.substr(colon + 1), window.end) || window.first >= window.end) {
    throw InputError({option}, fmt::format("expected FIRST:END with FIRST below END, such as "
                                           "1000:2000, not '{}'",
                                           text));
  }
  return window;
}

Timeline::Timeline(std::size_t cores, Window window, std::size_t most_operations)
    : window_(window), most_operations_(most_operations), spans_(cores) {}

void Timeline::launch_started(const LaunchSource& source, Cycle /*cycle*/) {
  program_ = &source.program;
}

void Timeline::issued(const IssueEvent& event) {
  add_span(event.core, {event.cycle - event.stalled, event.cycle, event.cause});
  if (!window_.contains(event.cycle)) return;
  static const Cause issue = cause_named("issue");
  add_span(event.core, {event.cycle, event.cycle + 1, issue});
  const Instruction& instruction = *event.record.instruction;
  if (!labels_.contains(instruction.index))
    labels_[instruction.index] = label_of(*program_, instruction);
  operations_.push_back({event.cycle, std::max(event.done, event.cycle + 1), event.core,
                         event.thread, event.group, instruction.index, event.stalled, event.cause,
                         serial_++});
  if (operations_.size() > most_operations_ + most_operations_ / 4) shorten();
}

void Timeline::add_span(std::uint32_t core, Span span) {
  span.start = std::max(span.start, window_.first);
  span.end = std::min(span.end, window_.end);
  if (span.start >= span.end) return;
  std::vector<Span>& spans = spans_[core];
  if (!spans.empty() && spans.back().cause == span.cause && spans.back().end >= span.start) {
    spans.back().end = span.end;
  } else {
    spans.push_back(span);
  }
}

// Cores run ahead of each other, so merely ceasing to collect would leave a ragged end.
void Timeline::shorten() {
  const auto last = operations_.begin() + static_cast<std::ptrdiff_t>(most_operations_);
  std::ranges::nth_element(operations_, last, {}, &Operation::start);
  window_.end = last->start;
  shortened_ = true;
  std::erase_if(operations_, [&](const Operation& kept) { return kept.start >= window_.end; });
  for (std::vector<Span>& spans : spans_) {
    std::erase_if(spans, [&](const Span& span) { return span.start >= window_.end; });
    if (!spans.empty()) spans.back().end = std::min(spans.back().end, window_.end);
  }
}

void Timeline::finish() {
  if (operations_.size() > most_operations_) shorten();
  std::ranges::sort(operations_, {}, [](const Operation& operation) {
    return std::tuple(operation.start, operation.core, operation.serial);
  });
}

}  // namespace hdcsim
