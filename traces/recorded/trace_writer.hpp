// Records a run as it executes, in bounded memory.
#pragma once

#include <map>
#include <memory>

#include "isa/analysis/timing_dependence.hpp"
#include "isa/execution/executor.hpp"
#include "traces/recorded/contents.hpp"
#include "traces/recorded/record_coding.hpp"
#include "traces/recorded/sections.hpp"

namespace hdcsim {

/// Must see the header's launches, in order. There is no file until finish().
class TraceWriter : public ExecutionObserver {
 public:
  /// `buffer_bytes` of records are gathered, from all threads, before any are written.
  TraceWriter(const std::filesystem::path& path, const TraceHeader& header,
              std::size_t buffer_bytes = 16 << 20);

  void launch_started(const LaunchSource& source) override;
  void executed(const Thread& thread) override;
  void finish(std::uint64_t saturations);

 private:
  struct Stream {
    std::unique_ptr<RecordEncoder> encoder;  ///< until the thread halts
    std::string bytes;
  };
  struct Group {
    std::vector<Stream> threads;
    std::uint32_t running = 0;
  };

  Group& group_of(const Thread& thread);
  void flush();

  SectionWriter file_;
  const std::size_t buffer_bytes_;
  TimingDependence dependence_;
  TraceSummary summary_;
  const Kernel* kernel_ = nullptr;
  /// By launch and group: those that are running, or have records still to be written.
  std::map<std::pair<std::uint64_t, std::uint64_t>, Group> groups_;
  Group* latest_ = nullptr;
  std::uint64_t latest_index_ = 0;
  std::size_t buffered_ = 0;
};

}  // namespace hdcsim
