// What a row of the instruction table declares about itself. The analyses, the traces and the tools
// know an instruction by this and by its operand column alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace hdcsim {

/// A kind of work, to which a machine gives a unit, an interval and a latency. Naming one makes it.
enum class Timing : std::uint8_t {};
inline constexpr std::size_t kMaxTimings = 64;

Timing timing_named(std::string_view name);
std::string_view name_of(Timing timing);

/// `wait` is for the thread's transfers, except as many of the newest as Record::results says.
enum class Control : std::uint8_t { none, jump, branch, loop, loop_end, halt, barrier, wait };

/// A transfer writes to its first address and reads from its second, and ends by a later `wait`.
enum class MemoryUse : std::uint8_t { none, load, store, atomic, transfer };

/// Integer atomics of one type leave the same value in any order if they share one of these.
enum class Commutes : std::uint8_t { never, sum, min, max, all, any, parity, up, down };

/// The operations that a roofline counts: none, one, one for each element, one for each element of
/// each result, or two for each product in the tile.
enum class WorkCount : std::uint8_t { none, one, elements, each_result, products };

/// The fields of a Record that an instruction fills. Recorded traces hold these very bits.
namespace field {
inline constexpr std::uint8_t kTaken = 2;
inline constexpr std::uint8_t kSize = 4;  ///< any record may have one; a machine needs this one's
inline constexpr std::uint8_t kResults = 8;
inline constexpr std::uint8_t kTile = 16;
inline constexpr std::uint8_t kAccess = 32;
inline constexpr std::uint8_t kDestination = 64;
}  // namespace field

struct Traits {
  std::string_view timing;
  std::string_view float_timing;  ///< its class with a float type, if that is another
  Control control = Control::none;
  MemoryUse memory = MemoryUse::none;
  Commutes commutes = Commutes::never;
  bool orders = false;  ///< an atomic that also orders the thread's other accesses
  bool reads_clock = false;
  bool reads_argument = false;  ///< of its launch, which may be the address of any buffer
  bool integer_result = false;  ///< whatever the instruction's type
  std::uint8_t fills = 0;       ///< besides the fields that follow from `control` and `memory`
  WorkCount work = WorkCount::none;
};

}  // namespace hdcsim
