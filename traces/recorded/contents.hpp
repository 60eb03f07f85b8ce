// What the three kinds of section in a recorded trace hold.
#pragma once

#include <compare>
#include <map>
#include <string>
#include <vector>

#include "base/parameter.hpp"
#include "isa/program.hpp"
#include "traces/recorded/bytes.hpp"

namespace hdcsim {

/// What is known before the run.
struct TraceHeader {
  std::string workload;
  std::vector<Parameter> parameters;
  std::map<std::string, std::string> hashes;
  Program program;
  std::vector<Launch> launches;

  [[nodiscard]] std::string encode() const;
  static TraceHeader decode(ByteReader bytes);
};

/// What is known after it.
struct TraceSummary {
  std::vector<std::uint64_t> instructions;  ///< of each launch
  std::uint64_t saturations = 0;
  std::string timing_dependence;  ///< where timing first steered the program; empty if it never did

  [[nodiscard]] std::string encode() const;
  static TraceSummary decode(ByteReader bytes);
};

/// One thread of a whole run.
struct ThreadKey {
  std::uint64_t launch = 0;
  std::uint64_t group = 0;
  std::uint64_t thread = 0;

  auto operator<=>(const ThreadKey&) const = default;
};

/// A stretch of one thread's encoded records.
struct Chunk {
  ThreadKey owner;
  std::size_t offset = 0;
  std::size_t size = 0;
};

/// Chunks of neighbouring threads are compressed together, since they mostly repeat each other.
struct ChunkBlock {
  std::vector<Chunk> chunks;  ///< in the order of their owners, at most one for each
  std::string bytes;

  /// The first and last owner.
  [[nodiscard]] std::string label() const;
  static std::pair<ThreadKey, ThreadKey> decode_label(ByteReader label);

  [[nodiscard]] std::string encode() const;
  static ChunkBlock decode(ByteReader content);

  /// Empty if the thread has no chunk here.
  [[nodiscard]] std::string_view chunk_of(const ThreadKey& owner) const;
};

}  // namespace hdcsim
