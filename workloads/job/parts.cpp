#include "workloads/job/parts.hpp"

#include <algorithm>

#include "workloads/compiler/compiler.hpp"
#include "workloads/job/buffer_loader.hpp"

namespace hdcsim {

std::vector<Part> separable_parts(const Job& job) {
  std::vector<Part> parts = job.host != nullptr ? job.host->parts() : std::vector<Part>();
  if (parts.size() < 2 || (job.compiled && !job.compiled->copies.empty())) return {};
  std::vector<std::string> names;
  for (const Launch& launch : job.launches) {
    if (names.empty() || names.back() != launch.name) names.push_back(launch.name);
  }
  if (!std::ranges::equal(names, parts, {}, {}, &Part::name)) return {};
  std::size_t found = 0;
  for (const JobBuffer& buffer : job.buffers) {
    const auto last = parts.back().stretches.find(buffer.name);
    const bool stretched = last != parts.back().stretches.end();
    // A stretch is a random input, or an output for the host to check.
    const bool fits =
        stretched ? buffer.array.size() == last->second.second && !buffer.expected &&
                        buffer.comparison.kind ==
                            (buffer.random_range ? Comparison::Kind::none : Comparison::Kind::exact)
                  : buffer.comparison.kind == Comparison::Kind::none;
    if (!fits) return {};
    found += stretched ? 1 : 0;
  }
  return found == parts.back().stretches.size() ? parts : std::vector<Part>();
}

void begin_part(Job& job, std::size_t part) {
  for (const auto& [name, stretch] : job.parts[part].stretches) {
    fill_randomly(job.buffer(name), job.integer("seed"), stretch.first, stretch.second);
  }
}

void end_part(Job& job, std::size_t part, Expectations expected, CheckResult& check) {
  for (const auto& [name, stretch] : job.parts[part].stretches) {
    JobBuffer& whole = job.buffer(name);
    const auto [first, end] = stretch;
    if (whole.comparison.kind != Comparison::Kind::none) {
      JobBuffer piece{name, Array(whole.array.type(), {end - first}), whole.comparison};
      piece.declared_at = whole.declared_at;
      std::ranges::copy(whole.array.bytes().subspan(first * bytes_of(piece.array.type()),
                                                    piece.array.bytes().size()),
                        piece.array.bytes().begin());
      expect(piece, expected);
      check.add(piece, first);
    }
    whole.array.discard_before(end);
  }
}

}  // namespace hdcsim
