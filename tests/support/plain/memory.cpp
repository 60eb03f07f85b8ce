#include "tests/support/plain/memory.hpp"

namespace hdcsim::test {

Count PlainMemory::passes(const Access& access, const std::string& kind) const {
  const Count unit = get("shared.bank_bytes");
  std::map<Count, std::multiset<Count>> by_bank;
  for (Count piece = 0; piece < access.pieces(); ++piece) {
    const Count first = access.piece(piece);
    for (Count word = first / unit; word * unit < first + access.bytes; ++word)
      by_bank[word % get("shared.banks")].insert(word);
  }
  Count most = 0;
  for (const auto& [bank, words] : by_bank) {
    const Count distinct = std::set(words.begin(), words.end()).size();
    most = std::max<Count>(most, kind == "atomic" ? words.size() : distinct);
  }
  return most;
}

const Task* PlainMemory::global(const Access& access, const std::string& kind) {
  const Count line_bytes = get("global.line_bytes");
  std::map<Count, Request> requests;
  for (Count piece = 0; piece < access.pieces(); ++piece) {
    const Count first = access.piece(piece);
    requests[first / line_bytes].lanes.insert(first);
    for (Count byte = first; byte < first + access.bytes; ++byte)
      requests[byte / line_bytes].bytes.insert(byte);
  }
  std::vector<const Task*> lines;
  const Task* turn = nullptr;
  for (auto& [line, request] : requests) {
    request.line = line;
    request.kind = kind;
    if (lines.size() % get("global.lines_per_cycle") == 0)
      turn = tasks_.start({tasks_.use("port", 1, 1)});
    lines.push_back(architecture_.choice("global.model") == "ideal"
                        ? tasks_.start({after({turn}), wait(get("global.ideal_latency"))})
                        : first_level(request, turn));
  }
  return tasks_.start({after(lines)});
}

PlainMemory::Set& PlainMemory::set_of(const std::string& cache, Count line) {
  const Count sets = get(cache + ".bytes") / get("global.line_bytes") / get(cache + ".ways");
  return sets_[{cache, line % sets}];
}

bool PlainMemory::promote(Set& set, Count line) {
  const auto found = std::ranges::find(set, line, &Line::number);
  if (found == set.end()) return false;
  set.splice(set.begin(), set, found);
  return true;
}

const Task* PlainMemory::first_level(const Request& request, const Task* asked) {
  if (get("l1.bytes") == 0) return interconnect(request, asked);
  const Task* looked_up = tasks_.start({after({asked}), wait(get("l1.latency"))});
  Set& set = set_of("l1", request.line);
  if (request.kind == "atomic" && promote(set, request.line)) set.pop_front();
  if (request.kind != "load") return interconnect(request, looked_up);
  if (promote(set, request.line)) return tasks_.start({after({looked_up, set.front().arrives})});

  const Task* sent = tasks_.start({after({looked_up, holder(fetches_, get("l1.outstanding"))})});
  fetches_.push_back(interconnect(request, sent));
  set.push_front({request.line, fetches_.back()});
  if (set.size() > get("l1.ways")) set.pop_back();
  return fetches_.back();
}

const Task* PlainMemory::interconnect(const Request& request, const Task* asked) {
  const Count line = get("global.line_bytes");
  const auto send = [&](const std::string& link, const Task* ready, Count bytes, bool takes_link) {
    const Count width = get(link + ".bytes");
    const auto least = static_cast<Count>(architecture_.real(link + ".interval")) * width;
    const Count work = width > 0 && takes_link ? std::max(bytes, least) : 0;
    return tasks_.start(
        {after({ready}), tasks_.use(link, width, work), wait(get(link + ".latency"))});
  };
  Count up = 0;
  if (request.kind == "store")
    up = line + (request.bytes.size() < line ? get("interconnect.mask_bytes") : 0);
  if (request.kind == "atomic") {
    for (const Count lane : request.lanes) up = std::max(up, line * request.lanes.count(lane));
    if (request.lanes.size() > 1) up += get("interconnect.mask_bytes");
  }
  const Task* served = last_level(request, send("interconnect.up", asked, up, true));
  return send("interconnect.down", served, line, request.kind == "load");
}

const Task* PlainMemory::last_level(const Request& request, const Task* asked) {
  const Count line = get("global.line_bytes");
  const Count slices = get("llc.slices");
  const Count slice = request.line * line / get("llc.slice_bytes") % slices;
  const bool stores = request.kind == "store";
  const Task* looked_up =
      tasks_.start({after({asked}),
                    tasks_.use("slice" + std::to_string(slice), get("llc.bytes_per_cycle"),
                               line * slices * (stores ? get("llc.store_passes") : 1)),
                    wait(get("llc.latency"))});
  const auto go_outside = [&] {
    return tasks_.start({after({looked_up}), wait(kPlainMemoryLatency)});
  };
  Set& set = set_of("llc", request.line);
  if (!promote(set, request.line)) {
    if (set.size() == get("llc.ways")) {
      if (set.back().dirty) go_outside();
      set.pop_back();
    }
    set.push_front({request.line, stores && request.bytes.size() == line ? nullptr : go_outside()});
  }
  if (request.kind == "load") return tasks_.start({after({looked_up, set.front().arrives})});
  set.front().dirty = true;
  if (stores) return looked_up;
  return atomics(request, tasks_.start({after({looked_up}), wait(get("llc.atomic.latency")),
                                        after({set.front().arrives})}));
}

const Task* PlainMemory::atomics(const Request& request, const Task* at_hand) {
  constexpr Count kQuarters = 4;
  const auto each = static_cast<Count>(kQuarters * architecture_.real("llc.atomic.interval"));
  const auto same = static_cast<Count>(architecture_.real("llc.atomic.same_interval"));
  std::vector<const Task*> parts{tasks_.start(
      {after({at_hand}), tasks_.use("atomics", kQuarters, each * request.lanes.size())})};
  for (const Count word : request.lanes) {
    parts.push_back(tasks_.start({after({at_hand, word_free_[word]})}));
    word_free_[word] = tasks_.start({after({parts.back()}), wait(same)}, false);
  }
  return tasks_.start({after(parts)});
}

}  // namespace hdcsim::test
