// A timeline in the formats of three viewers. docs/traces.md says what each shows.
#pragma once

#include "base/atomic_file.hpp"
#include "sim/tools/timelines/timeline.hpp"

namespace hdcsim {

using TimelineFormat = void (*)(const Timeline&, AtomicFile&);

void write_perfetto(const Timeline& timeline, AtomicFile& file);
void write_kanata(const Timeline& timeline, AtomicFile& file);
void write_vcd(const Timeline& timeline, AtomicFile& file);

inline TimelineFormat timeline_format(const std::filesystem::path& path) {
  if (path.extension() == ".json") return write_perfetto;
  if (path.extension() == ".kanata" || path.extension() == ".log") return write_kanata;
  if (path.extension() == ".vcd") return write_vcd;
  throw InputError(
      {path.string()},
      "a timeline's name must end in .json (Perfetto), .kanata (Konata) or .vcd (GTKWave)");
}

inline std::string_view name_of(Cause cause) {
  return causes()[static_cast<std::size_t>(cause)].name;
}

}  // namespace hdcsim
