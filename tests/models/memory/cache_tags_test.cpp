#include "models/memory/cache_tags.hpp"

#include <list>
#include <map>
#include <random>

#include "tests/support/catch.hpp"

namespace hdcsim {
namespace {

TEST_CASE("cache tags keep and evict the same lines as a plain list for each set", "[memory]") {
  const std::uint64_t ways = GENERATE(1, 2, 4, 5, 16);
  const std::uint64_t sets = GENERATE(1, 3, 64);
  CAPTURE(ways, sets);
  CacheTags tags(ways * sets * 128, 128, ways);
  std::map<std::uint64_t, std::list<std::uint64_t>> plain;  // the latest first
  std::mt19937_64 random(ways * sets);
  int differences = 0;
  int hits = 0;
  for (int step = 0; step < 20'000; ++step) {
    const std::uint64_t line = random() % (2 * ways * sets);
    std::list<std::uint64_t>& set = plain[line % sets];
    differences += (tags.latest(line) != nullptr) != (!set.empty() && set.front() == line) ? 1 : 0;
    const bool held = set.remove(line) > 0;
    if (random() % 8 == 0) {
      tags.drop(line);
      continue;
    }
    std::uint64_t expected = held ? line : CacheTags::kNoLine;
    if (set.size() == ways) {
      expected = set.back();
      set.pop_back();
    }
    set.push_front(line);
    CacheTags::Way& way = tags.use(line);
    differences += way.line != expected ? 1 : 0;
    hits += held ? 1 : 0;
    way = {line};
  }
  CHECK(differences == 0);
  CHECK(hits > 1000);
}

}  // namespace
}  // namespace hdcsim
