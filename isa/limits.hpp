// The limits that a program can rely on. Whatever reads a program or a trace checks against these.
#pragma once

#include <cstdint>

namespace hdcsim {

inline constexpr std::uint32_t kMaxVectorLength = 256;
inline constexpr std::uint32_t kMaxDimension = 1U << 20;
inline constexpr std::uint32_t kMaxTileRows =
    4096;  ///< many stream past a systolic array's weights
inline constexpr std::uint32_t kMaxTileColumns = 256;
inline constexpr std::uint32_t kMaxTileDepth = 1U << 16;
inline constexpr std::uint32_t kMaxRows = 1U << 24;  ///< of a transfer, or candidates of a search
inline constexpr std::uint32_t kMaxUnawaited = 255;  ///< transfers that `dma.wait` may leave out
inline constexpr std::uint32_t kMaxLoopDepth = 16;
inline constexpr std::uint64_t kMaxSharedBytes = std::uint64_t{1} << 30;
inline constexpr std::uint64_t kMaxGlobalBytes = std::uint64_t{1} << 48;

/// An address is a segment number above a byte offset. Segment 0 is unmapped, 1 is the group's
/// shared memory, and each buffer has one of its own, so no index can stray into a neighbour.
inline constexpr unsigned kOffsetBits = 40;
inline constexpr std::uint64_t kSharedSegment = 1;
inline constexpr std::uint64_t kFirstBufferSegment = 2;

constexpr std::uint64_t segment_address(std::uint64_t segment) { return segment << kOffsetBits; }

/// An address just below a segment belongs to it, at a negative offset.
constexpr std::uint64_t nearest_segment(std::uint64_t address) {
  return (address + segment_address(1) / 2) >> kOffsetBits;
}

}  // namespace hdcsim
