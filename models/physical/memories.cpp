// Storage. An SRAM's coefficients are fitted to sim/validation/tables/sram.csv at 45 nm, and
// a technology's `memory.*` scale them.
#include <cmath>

#include "models/physical/parts.hpp"

namespace hdcsim {
namespace {

/// Beyond this an SRAM is several arrays, of which a read wakes one, joined by a tree of wires.
constexpr double kArrayBits = 1 << 19;
/// The decoders and sense amplifiers grow with the array up to this size.
constexpr double kMatBits = 1 << 16;

double read_picojoules(double bits, double word) {
  const double array = std::min(bits, kArrayBits);
  const double tree = std::sqrt(bits) - std::sqrt(array);
  return 1.22e-3 * std::pow(array, 0.757) + word * std::hypot(6.74e-5 * word, 2.59e-4 * tree);
}

double write_picojoules(double bits, double word) {
  return 9.23e-3 * std::sqrt(std::min(bits, kArrayBits)) + 2.62e-4 * word * std::sqrt(bits);
}

}  // namespace

Memory Parts::sram(double bytes, double word_bits) const {
  if (bytes <= 0) return {};
  const double bits = std::max(8 * bytes, word_bits);
  const double mat = std::min(bits, kMatBits);
  const double cells = technology_.given("area.sram_bit").value_or(0.378 * figure("memory.area"));
  // A wide word's wires take more room than its cells.
  const double edges = technology_.given("area.sram_bank")
                           .value_or((4.2 * std::sqrt(mat) + 0.0945 * word_bits * word_bits) *
                                     figure("memory.area"));

  // A file's own figures for two sizes give a power law for the others.
  const auto scale_of = [&](const char* key, double size) {
    const auto given = technology_.given(key);
    return given ? *given / read_picojoules(size, 64) : figure("memory.energy");
  };
  constexpr double kSmall = 8 * (8 << 10);
  constexpr double kLarge = 8 * (1 << 20);
  const double small = scale_of("energy.sram_8kb", kSmall);
  const double towards_large = std::log(std::max(bits / kSmall, 1.0)) / std::log(kLarge / kSmall);
  const double energy =
      small * std::pow(scale_of("energy.sram_1mb", kLarge) / small, towards_large);

  return {powered({.square_um = cells * bits + edges,
                   .picojoules = read_picojoules(bits, word_bits) * energy,
                   .nanoseconds = (0.147 + 5.68e-4 * std::sqrt(bits)) * figure("memory.delay"),
                   .microwatts = (0.0555 * bits + 0.0155 * mat) * figure("memory.leakage")},
                  memory_, figure("sleep.state")),
          write_picojoules(bits, word_bits) * energy * memory_.energy};
}

Memory Parts::memory(double bytes, double word_bits) const {
  constexpr double kWidestWord = 128;
  const double slices = std::max(word_bits / kWidestWord, 1.0);
  const Memory slice = sram(bytes / slices, word_bits / slices);
  const Circuit all = slices * slice;
  const Circuit gather =
      wires(word_bits, (std::sqrt(all.square_um) - std::sqrt(slice.square_um)) / 2000);
  return {all.then(gather), slices * slice.write_picojoules + gather.picojoules};
}

Circuit Parts::queue(double entries) const {
  constexpr double kEntryBits = 64;  // an address, a size and who waits
  const Circuit entry = flip_flops(kEntryBits);
  const Circuit reading = muxes(kEntryBits, entries);
  // Only the entry that is written is clocked. Each has a gate for that, of about four flip-flops.
  Circuit held = entries * entry;
  held.clock_picojoules *= 4 / kEntryBits;
  return (held + reading).using_up(entries > 0 ? entry.picojoules + reading.picojoules : 0);
}

}  // namespace hdcsim
