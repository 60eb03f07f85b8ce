#include "traces/recorded/trace_reader.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "traces/played_launch.hpp"
#include "traces/recorded/record_coding.hpp"

namespace hdcsim {
namespace {

constexpr std::size_t kCachedBlocks = 128;
// A thread copies a window out of a block: holding the block would cost too much memory on a
// machine with thousands of threads.
constexpr std::size_t kAllWindowsBytes = 16 << 20;
constexpr std::size_t kSmallestWindow = 512;
constexpr std::size_t kLargestWindow = 16 << 10;

}  // namespace

/// One thread's chunks, end to end.
class TraceReader::ThreadBytes : public ByteReader {
 public:
  ThreadBytes(TraceReader& trace, const ThreadKey& owner)
      : ByteReader({}, trace.file_.name()),
        trace_(trace),
        owner_(owner),
        block_(std::ranges::lower_bound(trace.index_, owner, {}, &IndexEntry::highest_so_far) -
               trace.index_.begin()) {
    ++trace_.open_threads_;
  }
  ~ThreadBytes() override { --trace_.open_threads_; }
  ThreadBytes(const ThreadBytes&) = delete;
  ThreadBytes& operator=(const ThreadBytes&) = delete;

 private:
  std::string_view more() override {
    for (; block_ < trace_.index_.size(); ++block_) {
      const IndexEntry& entry = trace_.index_[block_];
      if (owner_ < entry.first || entry.last < owner_) continue;
      const std::string_view chunk = trace_.block(block_).chunk_of(owner_);
      if (chunk.empty()) continue;
      window_ = chunk.substr(used_, std::clamp(kAllWindowsBytes / trace_.open_threads_,
                                               kSmallestWindow, kLargestWindow));
      used_ += window_.size();
      if (used_ >= chunk.size()) {
        used_ = 0;
        ++block_;
      }
      return window_;
    }
    refuse("a thread's records end before it halts");
  }

  TraceReader& trace_;
  ThreadKey owner_;
  std::size_t block_;
  std::size_t used_ = 0;  ///< of its chunk in that block
  std::string window_;
};

class TraceReader::Player : public ThreadSource {
 public:
  Player(TraceReader& trace, const LaunchSource& source, const ThreadKey& owner)
      : bytes_(trace, owner), decoder_(source) {
    next_ = &decoder_.next_instruction(bytes_);
  }

  const Record& commit(Cycle /*now*/) override {
    const Record& record = decoder_.rest_of_record(bytes_);
    if (next_->control != Control::halt) next_ = &decoder_.next_instruction(bytes_);
    return record;
  }

 private:
  ThreadBytes bytes_;
  RecordDecoder decoder_;
};

TraceReader::TraceReader(const std::filesystem::path& path) : file_(path) {
  const std::string& name = file_.name();
  std::vector<Section> others;
  const std::uint64_t checksum = file_.scan([&](const Section& section) {
    if (section.kind != SectionKind::records) return others.push_back(section);
    const auto [first, last] = ChunkBlock::decode_label({section.label, name});
    const ThreadKey highest = index_.empty() ? last : std::max(last, index_.back().highest_so_far);
    index_.push_back({section, first, last, highest});
  });
  if (others.size() != 2 || others[0].kind != SectionKind::header ||
      others[1].kind != SectionKind::summary) {
    refuse_damaged(name, "it lacks its header or its summary");
  }
  hash_ = fmt::format("{:016x}", checksum);
  header_ = TraceHeader::decode({file_.content(others[0]), name});
  summary_ = TraceSummary::decode({file_.content(others[1]), name});
  if (summary_.instructions.size() != header_.launches.size())
    refuse_damaged(name, "its header and its summary list different launches");
}

std::unique_ptr<LaunchSource> TraceReader::source(std::size_t launch) {
  const auto fill = [=, this](auto& players, const LaunchSource& played, std::uint64_t group) {
    for (std::uint64_t thread = 0; thread < played.launch.threads; ++thread)
      players.emplace_back(*this, played, ThreadKey{launch, group, thread});
  };
  return std::make_unique<PlayedLaunch<Player>>(header_.program, header_.launches.at(launch), fill);
}

const ChunkBlock& TraceReader::block(std::size_t number) {
  const auto found = std::ranges::find(cache_, number, &CachedBlock::first);
  if (found != cache_.end()) {
    cache_.splice(cache_.begin(), cache_, found);
  } else {
    if (cache_.size() == kCachedBlocks) cache_.pop_back();
    cache_.emplace_front(number,
                         ChunkBlock::decode({file_.content(index_[number].section), file_.name()}));
  }
  return cache_.front().second;
}

}  // namespace hdcsim
