// The organisation and timings of a DRAM channel. This header needs no SystemC.
#pragma once

#include <vector>

#include "models/kernel/architecture.hpp"

namespace hdcsim {

/// Timings are in DRAM clocks.
struct DramDevice {
  /// The figures of `dram.device`, with those that the architecture sets in their place. Throws
  /// InputError if they do not fit together.
  static DramDevice of(const Architecture& architecture);
  /// Names a figure that is set better than the device's own, if any is.
  static std::string idealised(const Architecture& architecture);
  /// `dram.device`, and one for each figure.
  static std::vector<Parameter> parameters();

  [[nodiscard]] std::uint64_t burst_bytes() const { return bus_bytes * burst_length; }
  /// Data moves on both edges of the clock.
  [[nodiscard]] std::uint64_t burst_clocks() const { return (burst_length + 1) / 2; }
  [[nodiscard]] std::uint64_t to_data(bool write) const { return write ? t_cwl : t_cl; }
  /// A refresh first closes every row.
  [[nodiscard]] std::uint64_t refresh_clocks() const { return t_rp + t_rfc; }

  std::uint64_t clock_ps;
  std::uint64_t bus_bytes;
  std::uint64_t burst_length;
  std::uint64_t banks;
  std::uint64_t groups;
  std::uint64_t row_bytes;
  std::uint64_t t_cl;
  std::uint64_t t_cwl;
  std::uint64_t t_rcd;
  std::uint64_t t_rp;
  std::uint64_t t_ras;
  std::uint64_t t_rtp;
  std::uint64_t t_wr;
  std::uint64_t t_wtr;
  std::uint64_t t_rtrs;
  std::uint64_t t_ccd_l;
  std::uint64_t t_rrd_s;
  std::uint64_t t_rrd_l;
  std::uint64_t t_faw;
  std::uint64_t t_rfc;
  std::uint64_t t_refi;
};

}  // namespace hdcsim
