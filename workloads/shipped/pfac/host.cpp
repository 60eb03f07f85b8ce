#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "workloads/data/files.hpp"
#include "workloads/job/job.hpp"
#include "workloads/job/seeded_random.hpp"
#include "workloads/shipped/pfac/pattern_list.hpp"
#include "workloads/shipped/pfac/reference.hpp"

namespace hdcsim {
namespace {

constexpr std::size_t kEdges = 256;
constexpr std::size_t kMaxStates = 1 << 21;
/// Lanes hold offsets as i32, and go on counting past the end while others finish a pattern.
constexpr std::size_t kMaxTextBytes = INT32_MAX - 2 * kMaxStates;

std::string random_letters(SeededRandom& random, std::size_t count) {
  std::string letters(count, ' ');
  for (char& letter : letters) letter = static_cast<char>('a' + random.below(16));
  return letters;
}

std::vector<std::string> load_patterns(const Job& job) {
  if (const std::string& file = job.text("patterns"); !file.empty())
    return job.integer("pairs") != 0 ? read_pattern_pairs(file) : read_patterns(file);
  SeededRandom random(job.integer("seed"), "patterns");
  std::vector<std::string> patterns(64);
  for (std::string& pattern : patterns) pattern = random_letters(random, 3 + random.below(6));
  return patterns;
}

Array load_text(const Job& job, const std::vector<std::string>& patterns) {
  if (!job.text("text").empty()) return read_byte_array(job.text("text"), kMaxTextBytes);
  SeededRandom random(job.integer("seed"), "text");
  std::string text;
  while (text.size() < 32768) {
    text += random_letters(random, random.below(256));
    text += patterns[random.below(patterns.size())];
  }
  return Array::of(Type::u8, text);
}

/// The buffers `table` and `twins`. Pattern p ends in state p, unless an earlier one has the same
/// bytes: then it follows that one in the chain of twins.
void provide_trie(Job& job, const std::vector<std::string>& patterns) {
  const std::size_t root = patterns.size() + 1;
  const auto with_states = [&](std::size_t states) {
    if (states > kMaxStates)
      throw InputError({job.text("patterns")},
                       fmt::format("the patterns need more than {} states", kMaxStates));
    return states * kEdges;
  };
  std::vector<std::int32_t> table(with_states(root + 1));
  std::vector<std::int32_t> twins(patterns.size());
  // Shorter patterns first, so that a state that ends one is numbered before any passes through.
  std::vector<std::int32_t> order(patterns.size());
  std::iota(order.begin(), order.end(), 1);
  std::ranges::sort(order, {}, [&](std::int32_t number) {
    return std::pair(patterns[number - 1].size(), number);
  });
  for (const std::int32_t number : order) {
    const std::string& pattern = patterns[number - 1];
    std::size_t edge = root * kEdges + static_cast<unsigned char>(pattern[0]);
    for (const char c : std::string_view(pattern).substr(1)) {
      if (table[edge] == 0) {
        table[edge] = static_cast<std::int32_t>(table.size() / kEdges);
        table.resize(with_states(table[edge] + 1));
      }
      edge = table[edge] * kEdges + static_cast<unsigned char>(c);
    }
    if (table[edge] == 0) {
      table[edge] = number;
    } else {
      twins[number - 1] = std::exchange(twins[table[edge] - 1], number);
    }
  }
  job.provide("table", Array::of(Type::i32, table, {table.size() / kEdges, kEdges}));
  job.provide("twins", Array::of(Type::i32, twins));
}

class Pfac : public Host {
 public:
  void prepare(Job& job) override {
    const std::vector<std::string> patterns = load_patterns(job);
    job.constants["pattern_count"] = std::ssize(patterns);
    job.provide("data", load_text(job, patterns));
    provide_trie(job, patterns);

    rules_ = {.pairs = job.integer("pairs") != 0, .room = job.size("max_matches")};
    Array vetoes(Type::u8, {rules_.vetoes.size(), kEdges});
    for (std::size_t i = 0; i < rules_.vetoes.size(); ++i) {
      const std::string name = i == 0 ? "first_after" : "second_after";
      rules_.vetoes[i] = parse_hex_bytes(job.text(name), {"-p " + name});
      for (const char c : rules_.vetoes[i])
        vetoes.set_bits(i * kEdges + static_cast<unsigned char>(c), 1);
    }
    job.provide("vetoes", std::move(vetoes));

    // This only decides whether the list can be checked; the program is not told.
    search_ = std::make_unique<reference::PatternSearch>(patterns);
    const std::uint64_t found = search(job).found;
    if (found > UINT32_MAX) job.refuse("there are more matches than a 32-bit counter holds");
    job.constants["all_fit"] = std::int64_t{found <= rules_.room ? 1 : 0};
  }

  Expectations reference(const Job& job) override {
    const reference::Matches matches = search(job);
    return {
        {"counts", {Array::of(Type::u32, matches.counts)}},
        {"found", {Array::of(Type::u32, std::vector{static_cast<std::uint32_t>(matches.found)})}},
        {"list", {Array::of(Type::i32, matches.list)}}};
  }

  Metrics score(const Job& job) override {
    const auto found = static_cast<std::int64_t>(job.array("found", Type::u32).bits(0));
    return {{"matches", found}, {"listed", std::min(found, job.integer("max_matches"))}};
  }

 private:
  [[nodiscard]] reference::Matches search(const Job& job) const {
    const std::span<const char> text = job.array("data").view<char>();
    return search_->find({text.data(), text.size()}, rules_);
  }

  reference::SearchRules rules_;
  std::unique_ptr<reference::PatternSearch> search_;
};

}  // namespace

std::unique_ptr<Host> pfac_host() { return std::make_unique<Pfac>(); }

}  // namespace hdcsim
