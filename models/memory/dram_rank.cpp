#include "models/memory/dram_rank.hpp"

#include <utility>

namespace hdcsim {

DramRank::DramRank(const DramDevice& device, std::uint64_t first_refresh, std::uint64_t window,
                   Statistics& statistics)
    : device_(device),
      first_refresh_(first_refresh),
      window_(window),
      groups_(device.groups),
      row_hits_(statistics.counter("dram.row_hits")),
      row_opens_(statistics.counter("dram.row_opens")),
      row_conflicts_(statistics.counter("dram.row_conflicts")) {
  for (std::uint64_t bank = 0; bank < device.banks; ++bank)
    banks_.push_back({WaitingRoom(window), bank % device.groups});
}

[[gnu::noinline]] void DramRank::find_period(std::uint64_t clock) {
  const bool early = clock < first_refresh_;
  period_begin_ = early ? 0 : clock - (clock - first_refresh_) % device_.t_refi;
  period_length_ = early ? first_refresh_ : device_.t_refi;
  refresh_end_ = early ? 0 : period_begin_ + device_.refresh_clocks();
}

[[gnu::noinline]] void DramRank::activate(Visit& visit, Group& group, std::uint64_t now,
                                          std::uint64_t earliest) {
  const DramDevice& d = device_;
  std::uint64_t clock = awake(earliest);
  // Each takes a quarter of t_faw, and the last of four that are t_rrd_s apart is ahead of its own.
  const std::uint64_t quarter = four_activations_.book(4 * now, 4 * clock, d.t_faw) - d.t_faw;
  const std::uint64_t ahead = 3 * (d.t_faw - std::min(4 * d.t_rrd_s, d.t_faw));
  clock = awake((std::max(4 * clock + ahead, quarter) - ahead) / 4);
  clock = group.activations.book(now, clock, d.t_rrd_l) - d.t_rrd_l;
  clock = awake(activations_.book(now, clock, d.t_rrd_s) - d.t_rrd_s);
  visit.open = clock + d.t_rcd;
  visit.end = clock + d.t_ras;
}

// First ready, first served: a burst joins a visit to its row that is open or planned when it
// arrives, unless too many are waiting behind that. Otherwise it gets the first gap that is long
// enough.
DramRank::Visits::iterator DramRank::visit_for(const Bursts& bursts, std::uint64_t now,
                                               std::uint64_t arrival) {
  Visits& visits = banks_[bursts.bank].visits;
  const auto current = [&](std::uint64_t time) {
    if (time >= visits.back().begin) return visits.end() - 1;
    return std::ranges::upper_bound(visits.begin() + 1, visits.end(), time, {}, &Visit::begin) - 1;
  };
  if (visits.size() > 1 && visits[1].begin <= now) visits.erase(visits.begin(), current(now));
  const auto has_room = [&](Visits::iterator visit) {
    std::uint64_t waiting = 0;
    for (++visit; visit != visits.end() && visit->asked <= arrival && waiting < window_; ++visit)
      waiting += visit->requests;
    return waiting < window_;
  };
  const std::uint64_t row_cycle = device_.t_rp + device_.t_ras;
  row_hits_ += bursts.count;
  for (auto visit = current(arrival);; ++visit) {
    const std::uint64_t begin = std::max(arrival, visit->end);
    const bool closed = visit->row == kNoRow || refresh_end(begin) > visit->open;
    if (!closed && visit->row == bursts.row && has_room(visit)) {
      if (arrival <= visit->end + row_cycle) return visit;
      // Stretching the old visit would keep other rows out of the time between.
      return visits.insert(visit + 1, {bursts.row, arrival, arrival, arrival, arrival, arrival});
    }
    if (visit + 1 != visits.end() && begin + row_cycle > visit[1].begin) continue;

    ++(closed ? row_opens_ : row_conflicts_);
    --row_hits_;
    visit = visits.insert(visit + 1, {bursts.row, arrival, begin});
    activate(*visit, groups_[banks_[bursts.bank].group], now,
             closed ? begin : begin + device_.t_rp);
    return visit;
  }
}

// Their bursts have had their answers, but the bank is busy for that much longer.
void DramRank::delay_later(Visits& visits, Visits::iterator visit) {
  for (auto next = visit + 1; next != visits.end() && next->begin < visit->end; visit = next++) {
    const std::uint64_t delay = visit->end - next->begin;
    for (std::uint64_t* time : {&next->begin, &next->command, &next->end}) *time += delay;
    next->open = next->command + device_.t_ccd_l;
  }
  last_command_ = std::max(last_command_, visit->command);
}

[[gnu::flatten]] DramRank::Served DramRank::serve(const Bursts& bursts, DramBus& bus,
                                                  std::uint64_t now, std::uint64_t arrival) {
  const DramDevice& d = device_;
  Bank& bank = banks_[bursts.bank];
  const std::uint64_t entered = bank.queue.enter(arrival);
  const auto visit = visit_for(bursts, now, entered);
  Group& group = groups_[bank.group];
  const std::uint64_t to_data = d.to_data(bursts.write);
  const BusyTimes& turning = bursts.write ? no_writes_ : no_reads_;
  std::uint64_t command = std::max(entered, visit->open);
  const bool spaced = d.t_ccd_l > d.burst_clocks();  // or else the bus keeps them apart
  for (std::uint64_t tried = 0; std::exchange(tried, command) != command;) {
    command = turning.first_free(spaced ? group.commands.first_free(command) : command);
    command = bus.data.first_free(command + to_data) - to_data;
    if (refresh_end(command) > visit->open) {
      activate(*visit, group, now, command);
      command = visit->open;
    }
  }
  const std::uint64_t in_group =
      spaced ? group.commands.book(now, command, bursts.count * d.t_ccd_l) - d.t_ccd_l : command;
  // Bursts for rows that are open can be put with others of their rank.
  const std::uint64_t driver = bursts.write ? 0 : 1 + bursts.rank;
  const std::uint64_t before = std::exchange(bus.driver, driver);
  const bool changes = before != driver && (before == 0 || driver == 0 || visit->requests == 0);
  const std::uint64_t idle = changes ? d.t_rtrs : 0;
  const std::uint64_t work = bursts.count * d.burst_clocks() + idle;
  // Spaced bursts take their bus time in one piece, as if another group's lay between them.
  const std::uint64_t from = in_group - (spaced ? (bursts.count - 1) * d.t_ccd_l : 0);
  command = std::max(in_group,
                     bus.data.book(now, from + to_data, work) - idle - d.burst_clocks() - to_data);

  // Reads come first: a write waits for those before it, but not for those that are to follow.
  const std::uint64_t after_read = d.t_cl + d.burst_clocks() + d.t_rtrs - std::min(d.t_cl, d.t_cwl);
  const std::uint64_t data_end = command + to_data + d.burst_clocks();
  if (bursts.write) {
    no_reads_.cover(now, from - std::min(from, after_read - 1), data_end + d.t_wtr);
  } else {
    no_writes_.cover(now, from, command + after_read);
  }
  ++visit->requests;
  visit->command = std::max(visit->command, command);
  visit->end = std::max(visit->end, bursts.write ? data_end + d.t_wr : command + d.t_rtp);
  delay_later(bank.visits, visit);
  bank.queue.stay(arrival, command);
  return {entered, command};
}

}  // namespace hdcsim
