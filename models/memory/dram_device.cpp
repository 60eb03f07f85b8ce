#include "models/memory/dram_device.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace hdcsim {
namespace {

constexpr std::array<std::string_view, 6> kDevices{"hbm2",   "ddr4", "ddr4-3200",
                                                   "lpddr4", "ddr5", "hbm3"};

struct Figure {
  const char* key;
  std::uint64_t DramDevice::* field;
  std::array<std::uint64_t, kDevices.size()> values;
  double most;
  const char* unit;
  const char* description;
};

// The first four are DRAMsim3's configurations (github.com/umd-memsys/DRAMsim3) HBM2_8Gb_x128,
// DDR4_8Gb_x8_2400, DDR4_8Gb_x8_3200 and LPDDR4_8Gb_x16_2400, and ddr5 is gem5's DDR5_4400_4x8.
// hbm3 is a pair of pseudo-channels at an H100's clock. It is assumed to take HBM2's nanoseconds,
// but for opening rows at the rate that was measured on that chip.
// clang-format off
constexpr std::array<Figure, 21> kFigures{{
  {"dram.clock_ps",     &DramDevice::clock_ps,     {1000, 830, 630, 830, 454, 382},        1e5,     "ps",        "The period of its clock, tCK."},
  {"dram.bus_bytes",    &DramDevice::bus_bytes,    {16, 8, 8, 8, 4, 8},                    4096,    "bytes",     "That a channel moves on each edge of that clock."},
  {"dram.burst_length", &DramDevice::burst_length, {4, 8, 8, 16, 16, 8},                   64,      "transfers", "In a burst, the least that is read or written."},
  {"dram.banks",        &DramDevice::banks,        {16, 16, 16, 8, 32, 48},                256,     "banks",     "In a rank."},
  {"dram.groups",       &DramDevice::groups,       {4, 4, 4, 2, 8, 12},                    256,     "groups",    "Of those banks."},
  {"dram.row_bytes",    &DramDevice::row_bytes,    {2048, 8192, 8192, 8192, 4096, 2048},   1 << 20, "bytes",     "In a bank's row buffer."},
  {"dram.t_cl",         &DramDevice::t_cl,         {14, 17, 22, 17, 32, 37},               1e4,     "clocks",    "From a read command to its data."},
  {"dram.t_cwl",        &DramDevice::t_cwl,        {4, 12, 16, 14, 30, 11},                1e4,     "clocks",    "From a write command to its data."},
  {"dram.t_rcd",        &DramDevice::t_rcd,        {14, 17, 22, 15, 32, 37},               1e4,     "clocks",    "From opening a row to using it."},
  {"dram.t_rp",         &DramDevice::t_rp,         {14, 17, 22, 15, 32, 37},               1e4,     "clocks",    "To close a row."},
  {"dram.t_ras",        &DramDevice::t_ras,        {34, 39, 52, 32, 71, 89},               1e4,     "clocks",    "The least for which a row is open."},
  {"dram.t_rtp",        &DramDevice::t_rtp,        {6, 9, 12, 12, 17, 16},                 1e4,     "clocks",    "From a read command to closing its row."},
  {"dram.t_wr",         &DramDevice::t_wr,         {16, 18, 24, 30, 66, 42},               1e4,     "clocks",    "From a write's data to closing its row."},
  {"dram.t_wtr",        &DramDevice::t_wtr,        {6, 3, 4, 8, 6, 16},                    1e4,     "clocks",    "From a write's data to a read command in its rank."},
  {"dram.t_rtrs",       &DramDevice::t_rtrs,       {2, 1, 1, 1, 2, 5},                     1e4,     "clocks",    "For another rank, or the other end, to take over the bus."},
  {"dram.t_ccd_l",      &DramDevice::t_ccd_l,      {2, 6, 8, 6, 11, 8},                    1e4,     "clocks",    "Between commands in one group."},
  {"dram.t_rrd_s",      &DramDevice::t_rrd_s,      {4, 4, 4, 8, 8, 4},                     1e4,     "clocks",    "Between the opening of two rows in a rank."},
  {"dram.t_rrd_l",      &DramDevice::t_rrd_l,      {6, 6, 8, 8, 11, 8},                    1e4,     "clocks",    "The same in one group."},
  {"dram.t_faw",        &DramDevice::t_faw,        {30, 26, 34, 32, 32, 30},               1e4,     "clocks",    "In which a rank may open four rows."},
  {"dram.t_rfc",        &DramDevice::t_rfc,        {260, 420, 560, 392, 650, 681},         1e4,     "clocks",    "That a refresh takes."},
  {"dram.t_refi",       &DramDevice::t_refi,       {3900, 9360, 12480, 8660, 8590, 10209}, 1e12,    "clocks",    "From one refresh to the next."},
}};
// clang-format on

std::size_t column_of(const Architecture& architecture) {
  return std::ranges::find(kDevices, architecture.choice("dram.device")) - kDevices.begin();
}

}  // namespace

std::vector<Parameter> DramDevice::parameters() {
  std::vector<Parameter> all{
      choice_parameter("dram.device", {kDevices.begin(), kDevices.end()},
                       "Gives each figure below that is left at 0; its values are in this order.")};
  for (const Figure& figure : kFigures) {
    all.push_back(integer_parameter(
        figure.key, 0, 0, figure.most, figure.unit,
        fmt::format("{} ({})", figure.description, fmt::join(figure.values, ", "))));
  }
  return all;
}

std::string DramDevice::idealised(const Architecture& architecture) {
  if (architecture.choice("global.model") != "dram") return "";
  for (const Figure& figure : kFigures) {
    const std::uint64_t given = architecture.integer(figure.key);
    const std::uint64_t own = figure.values.at(column_of(architecture));
    if (given == 0 || given == own || figure.field == &DramDevice::bus_bytes) continue;
    const bool more_is_better =
        figure.field == &DramDevice::banks || figure.field == &DramDevice::groups ||
        figure.field == &DramDevice::row_bytes || figure.field == &DramDevice::t_refi;
    if ((given > own) == more_is_better || (figure.field == &DramDevice::groups && given == 1))
      return fmt::format("{} is {}, where {} has {}.", figure.key, given,
                         architecture.choice("dram.device"), own);
  }
  return "";
}

DramDevice DramDevice::of(const Architecture& architecture) {
  const std::size_t column = column_of(architecture);
  DramDevice device{};
  for (const Figure& figure : kFigures) {
    const std::uint64_t given = architecture.integer(figure.key);
    device.*figure.field = given != 0 ? given : figure.values.at(column);
  }
  device.groups = std::min(device.groups, device.banks);
  if (device.groups == 1) {  // a device without groups has only the shorter times
    if (architecture.integer("dram.t_ccd_l") == 0) device.t_ccd_l = device.burst_clocks();
    if (architecture.integer("dram.t_rrd_l") == 0) device.t_rrd_l = device.t_rrd_s;
  }
  if (device.t_rfc >= device.t_refi) {
    throw InputError({architecture.name},
                     fmt::format("dram.t_rfc is {} and dram.t_refi {}: refresh would never end",
                                 device.t_rfc, device.t_refi));
  }
  if (architecture.choice("dram.mapping") == "banks-first" && device.banks % device.groups != 0) {
    throw InputError(
        {architecture.name},
        fmt::format("banks-first needs groups of one size, but dram.banks is {} and dram.groups {}",
                    device.banks, device.groups));
  }
  const std::uint64_t to_open =
      device.t_rcd + std::max({device.t_rrd_s, device.t_rrd_l, device.t_faw});
  device.t_refi = std::max(device.t_refi, device.refresh_clocks() + to_open + 1);
  return device;
}

}  // namespace hdcsim
