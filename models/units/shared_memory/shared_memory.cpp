// A cluster's banked shared memory, with its atomics.
#include <array>

#include "models/kernel/interfaces.hpp"
#include "models/kernel/jitter.hpp"
#include "models/kernel/modules.hpp"
#include "models/kernel/unit.hpp"
#include "models/units/shared_memory/access_kinds.hpp"
#include "models/units/shared_memory/bank_conflicts.hpp"

namespace hdcsim {
namespace {

class SharedMemory : public Unit, public SharedInterface {
 public:
  SharedMemory(const sc_core::sc_module_name& name, const Context& context);

  void plan(const Access& access, AccessKind kind, std::vector<Cost>& trips) override;
  Cycle pass(std::uint64_t passes, Cycle start) override;
  Access split_overflow(Access& access) override;

 private:
  enum class Method : std::uint8_t { merged, serial, loop };

  struct Rule {
    Method method = Method::merged;
    Cycle overhead = 0;
    Cost cost;  ///< `passes` is for each word or lane in the fullest bank
  };

  Cost ask_module(const Access& access, AccessKind kind);

  Pipe banks_{add_unit("shared")};
  BankConflicts conflicts_{integer("shared.banks"), integer("shared.bank_bytes")};
  std::array<Rule, 6> rules_;  ///< by AccessKind
  Jitter jitter_{context_.architecture, "shared" + std::to_string(context_.cluster)};
  Cycle pass_interval_ = integer("load_store.pass_interval");
  std::uint64_t size_ = integer("shared.bytes");
  std::uint64_t overflow_base_ =
      segment_address(256) +
      context_.cluster * kMaxSharedBytes;  ///< of this cluster's own region of global memory
  std::vector<std::uint64_t> inside_;
  std::vector<std::uint64_t> outside_;
  std::uint64_t& accesses_ = counter("shared.accesses");
  std::uint64_t& bytes_ = counter("shared.bytes");
  Divisor word_{integer("shared.bank_bytes")};
  std::uint64_t& words_read_ = counter("shared.words_read");
  std::uint64_t& words_written_ = counter("shared.words_written");
  std::uint64_t& conflict_passes_ = counter("shared.conflict_passes");
  std::uint64_t& overflow_bytes_ = counter("shared.overflow_bytes");
  Replaced<custom::SharedAccess> module_{context_, &custom::Modules::shared, "shared"};
};

double bandwidth(const Architecture& architecture) {
  const std::uint64_t pass =
      architecture.integer("shared.banks") * architecture.integer("shared.bank_bytes");
  return static_cast<double>(architecture.integer("clusters") * pass) *
         architecture.real("clock_ghz");
}

SharedMemory::SharedMemory(const sc_core::sc_module_name& name, const Context& context)
    : Unit(name, context) {
  Rule* rule = rules_.data();
  for (const SharedAccessKind& kind : shared_access_kinds()) {
    rule->cost = {1, integer(kind.key + ".latency"), integer(kind.key + ".interval")};
    rule->overhead = integer(kind.key + ".overhead");
    if (!kind.methods.empty()) {
      const std::string& method = choice(kind.key + ".method");
      if (method != "merged") rule->method = method == "serial" ? Method::serial : Method::loop;
      rule->cost.passes = integer(kind.key + ".passes");
    }
    ++rule;
  }
}

[[gnu::noinline]] SharedInterface::Cost SharedMemory::ask_module(const Access& access,
                                                                 AccessKind kind) {
  using Kind = custom::SharedAccess::Kind;
  custom::SharedAccess asked{kind == AccessKind::load    ? Kind::load
                             : kind == AccessKind::store ? Kind::store
                                                         : Kind::atomic,
                             access.bytes};
  for (std::uint64_t n = 0; n < access.pieces(); ++n) asked.addresses.push_back(access.piece(n));
  const custom::Cost cost = module_.serve(asked);
  // The port counts a latency from the last pass.
  return {cost.busy_cycles, std::max(cost.latency, cost.busy_cycles) - cost.busy_cycles + 1, 1};
}

void SharedMemory::plan(const Access& access, AccessKind kind, std::vector<Cost>& trips) {
  const Rule& rule = rules_[static_cast<std::size_t>(kind)];
  ++accesses_;
  bytes_ += access.total_bytes();
  if (module_) [[unlikely]]
    return trips.push_back(ask_module(access, kind));
  const std::uint64_t words = access.pieces() * word_.up(access.bytes);
  if (kind != AccessKind::store) words_read_ += words;
  if (kind != AccessKind::load) words_written_ += words;
  std::uint64_t depth = 0;
  if (rule.method == Method::loop) {
    // Each round loads the words of the lanes that are left, then tries to swap in the results.
    const std::vector<std::uint64_t> rounds = conflicts_.words_by_round(access);
    for (std::size_t round = rounds.size(); round-- > 0;) {
      trips.push_back({rounds[round] + rule.cost.passes, rule.cost.latency + jitter_.delay(),
                       rule.cost.interval, true});
    }
    depth = rounds.size();
  } else {
    depth = rule.method == Method::merged ? conflicts_.words_in_fullest_bank(access)
                                          : conflicts_.lanes_in_fullest_bank(access);
    const std::uint64_t passes = depth * rule.cost.passes;
    trips.push_back({passes, rule.cost.latency + jitter_.delay(),
                     std::max(rule.cost.interval, passes * pass_interval_ + rule.overhead)});
  }
  conflict_passes_ += depth - std::min(depth, conflicts_.least_passes(access));
}

Cycle SharedMemory::pass(std::uint64_t passes, Cycle start) {
  return banks_.occupy(start, passes) + passes - 1;
}

Access SharedMemory::split_overflow(Access& access) {
  Access overflow{.bytes = access.bytes};
  if (access.rows == 1) {
    const std::uint64_t fits = std::min(access.bytes, size_ - std::min(size_, access.address));
    overflow = {.rows = fits < access.bytes ? 1U : 0U,
                .bytes = access.bytes - fits,
                .address = overflow_base_ + access.address + fits};
    access = {.space = Space::shared,
              .rows = fits > 0 ? 1U : 0U,
              .bytes = fits,
              .address = access.address};
  } else {
    inside_.clear();
    outside_.clear();
    for (std::uint64_t i = 0; i < access.pieces(); ++i) {
      const std::uint64_t address = access.piece(i);
      address + access.bytes <= size_ ? inside_.push_back(address)
                                      : outside_.push_back(overflow_base_ + address);
    }
    overflow.lanes = outside_;
    if (!outside_.empty())
      access = {.space = Space::shared, .bytes = access.bytes, .lanes = inside_};
  }
  overflow_bytes_ += overflow.total_bytes();
  return overflow;
}

}  // namespace

Declarations shared_memory_unit() {
  // clang-format off
  Declarations block{.title = "Shared memory", .place = 70, .parameters = {
    integer_parameter("shared.bytes", 256 << 10, 0, kMaxSharedBytes, "bytes", "In each cluster. Addresses past this go to global memory."),
    integer_parameter("shared.banks", 64, 1, 4096, "banks", "Consecutive words lie in consecutive banks. All the banks together make one pass a cycle."),
    integer_parameter("shared.bank_bytes", 4, 1, 4096, "bytes", "In a word."),
  }, .counters = {
    {"shared.busy_cycles", "passes", "Made by the banks and their crossbar."},
    {"shared.accesses", "accesses", "That reached the banks."},
    {"shared.bytes", "bytes", "Asked for by those."},
    {"shared.words_read", "words", "Of the banks, for loads and atomics. Each lane or row takes at least one."},
    {"shared.words_written", "words", "The same for stores and atomics."},
    {"shared.conflict_passes", "passes", "Beyond what those bytes need when spread evenly over the banks."},
    {"shared.overflow_bytes", "bytes", "Sent to global memory because they lie past `shared.bytes`."},
    module_counter("shared"),
  }, .causes = {
    {"shared_memory", "waited for shared memory"},
  }, .ideals = {
    {.name = "shared_memory", .description = "The most banks, merged atomics and one-cycle latency",
     .signs = {"shared.accesses"}, .fastest = {"shared."}, .largest = {"shared.banks"},
     .chosen = {"shared.atomic.method=merged", "shared.count.method=merged", "shared.cas.method=merged", "shared.float_add.method=merged"}},
    {.name = "shared_capacity", .description = "Room for every group's shared memory",
     .signs = {"shared.overflow_bytes"}, .largest = {"shared.bytes"}},
  }, .bandwidths = {{"Shared memory", {"shared.bytes"}, bandwidth}},
  .costs = {{"shared", describe_shared_memory}}, .in_cluster = build_unit<SharedMemory>};
  // clang-format on
  std::vector<Parameter>& parameters = block.parameters;
  for (const SharedAccessKind& kind : shared_access_kinds()) {
    parameters.push_back(cycles_parameter(kind.key + ".latency", kind.latency,
                                          "From the last pass of " + kind.what + " to its end."));
    parameters.push_back(
        cycles_parameter(kind.key + ".interval", 1, "The least until its thread's next access."));
    parameters.push_back(cycles_parameter(kind.key + ".overhead", 0,
                                          "From its passes until its thread's next access.", 0));
    if (kind.methods.empty()) continue;
    parameters.push_back(choice_parameter(kind.key + ".method", kind.methods,
                                          "Lanes in one bank go one at a time, merge when on one "
                                          "word, or retry in a compare-and-swap loop."));
    parameters.push_back(integer_parameter(kind.key + ".passes", kind.passes, 1, 1024, "passes",
                                           "For each lane, merged word or round."));
  }
  return block;
}

}  // namespace hdcsim
