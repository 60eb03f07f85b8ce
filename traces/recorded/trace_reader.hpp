// A recorded trace as a source of records. Its threads can be read in any order, in bounded memory.
#pragma once

#include <list>
#include <memory>

#include "isa/record.hpp"
#include "traces/recorded/contents.hpp"
#include "traces/recorded/sections.hpp"

namespace hdcsim {

class TraceReader {
 public:
  /// Checks the whole file first. Throws InputError.
  explicit TraceReader(const std::filesystem::path& path);

  [[nodiscard]] const TraceHeader& header() const { return header_; }
  [[nodiscard]] const TraceSummary& summary() const { return summary_; }
  [[nodiscard]] std::uint64_t file_bytes() const { return file_.file_bytes(); }
  /// Sixteen hexadecimal digits that identify the trace.
  [[nodiscard]] const std::string& hash() const { return hash_; }

  /// One of the header's launches. It refers to this reader.
  std::unique_ptr<LaunchSource> source(std::size_t launch);

 private:
  class ThreadBytes;
  class Player;

  struct IndexEntry {
    Section section;
    ThreadKey first;
    ThreadKey last;
    ThreadKey highest_so_far;  ///< never falls, so it can be searched
  };
  using CachedBlock = std::pair<std::size_t, ChunkBlock>;

  /// Valid until the next call.
  const ChunkBlock& block(std::size_t number);

  SectionReader file_;
  TraceHeader header_;
  TraceSummary summary_;
  std::string hash_;
  std::vector<IndexEntry> index_;
  std::list<CachedBlock> cache_;  ///< the most recently used first
  std::size_t open_threads_ = 0;
};

}  // namespace hdcsim
