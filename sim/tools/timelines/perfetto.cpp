// Chrome's trace-event JSON, which Perfetto reads. A core is a process, and its tracks are threads.
#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "sim/report/json.hpp"
#include "sim/tools/timelines/viewers.hpp"

namespace hdcsim {
namespace {

class EventList {
 public:
  explicit EventList(AtomicFile& file) : file_(file) {}

  void name(std::string_view what, std::size_t core, std::size_t track, std::string_view name) {
    add(fmt::format(R"({{"ph":"M","name":"{}_name","pid":{},"tid":{},"args":{{"name":"{}"}}}})",
                    what, core + 1, track + 1, name));
  }

  void slice(std::string_view name, std::string_view category, std::size_t core, std::size_t track,
             Cycle start, Cycle end, std::string_view arguments = {}) {
    add(fmt::format(
        R"({{"ph":"X","name":"{}","cat":"{}","pid":{},"tid":{},"ts":{},"dur":{},"args":{{{}}}}})",
        name, category, core + 1, track + 1, start, end - start, arguments));
  }

 private:
  void add(const std::string& event) {
    file_.write(std::exchange(separator_, ",\n"));
    file_.write(event);
  }

  AtomicFile& file_;
  std::string_view separator_ = "\n";
};

}  // namespace

void write_perfetto(const Timeline& timeline, AtomicFile& file) {
  file.write(R"({"otherData":{"time":"1 us is one cycle"},"traceEvents":[)");
  EventList events(file);
  const std::size_t cores = timeline.spans().size();
  for (std::size_t core = 0; core < cores; ++core) {
    events.name("process", core, 0, fmt::format("core {}", core));
    events.name("thread", core, 0, "cause");
    for (const Timeline::Span& span : timeline.spans()[core])
      events.slice(name_of(span.cause), "cause", core, 0, span.start, span.end);
  }

  // Slices on a track must nest, so an operation takes the first track that is free.
  std::vector<std::vector<Cycle>> busy_until(cores);
  std::map<std::uint32_t, std::string> described;
  for (const Timeline::Operation& operation : timeline.operations()) {
    std::vector<Cycle>& tracks = busy_until[operation.core];
    const std::size_t track =
        std::ranges::find_if(tracks, [&](Cycle until) { return until <= operation.start; }) -
        tracks.begin();
    if (track == tracks.size()) {
      tracks.emplace_back();
      events.name("thread", operation.core, track + 1, fmt::format("in flight {}", track));
    }
    tracks[track] = operation.end;
    const Timeline::Label& label = timeline.label(operation);
    std::string& description = described[operation.instruction];
    if (description.empty()) {
      description = fmt::format(R"("instruction":{},"source":{})", Json(label.text).dump(),
                                Json(label.source).dump());
    }
    events.slice(label.mnemonic, label.timing, operation.core, track + 1, operation.start,
                 operation.end,
                 fmt::format(R"("group":{},"thread":{},{})", operation.group, operation.thread,
                             description));
  }
  file.write("\n]}\n");
}

}  // namespace hdcsim
