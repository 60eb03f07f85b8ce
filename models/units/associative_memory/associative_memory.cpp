// Holds the classes, and searches them in place: so many bits of so many classes in each step.
#include "models/kernel/holdings.hpp"
#include "models/kernel/modules.hpp"
#include "models/units/associative_memory/search_cost.hpp"
#include "models/units/load_store/load_store_unit.hpp"

namespace hdcsim {
namespace {

class AssociativeMemory : public Unit {
 public:
  using Unit::Unit;

  void add_routes(Routes& routes) override;
  void begin_launch(const LaunchSource& /*source*/) override { classes_.begin_launch(); }

 private:
  /// The rows that a table takes. A hypervector that is longer than a row takes several.
  [[nodiscard]] std::uint64_t rows_of(const Record& record) const {
    return record.results * dimension_.up(record.elements);
  }
  Wait load(const Record& record, Cycle start, ThreadState& thread);
  Wait search(const Record& record, Cycle start, ThreadState& thread);

  Link<LoadStoreInterface> memory_{"memory"};
  Cause cause_ = cause_named("associative_memory");
  Pipe pipe_{add_unit("am"), cause_};
  Divisor capacity_{integer("am.classes")};
  Holdings classes_{context_, capacity_.value()};
  Divisor dimension_{integer("am.dimension")};
  Divisor rows_{std::min(integer("am.rows"), capacity_.value())};
  Divisor width_{integer("am.width_bits")};
  Cycle interval_ = integer("am.interval");
  Cycle overhead_ = integer("am.overhead");
  Cycle write_cycles_ = integer("am.write_cycles");
  Replaced<custom::Search> module_{context_, &custom::Modules::am, "am"};
  std::uint64_t& steps_ = counter("am.steps");
  std::uint64_t& distances_ = counter("am.distances");
  std::uint64_t& written_bits_ = counter("am.written_bits");
  std::uint64_t& register_bits_ = counter("core.unit_bits");
};

void AssociativeMemory::add_routes(Routes& routes) {
  const auto add = [&](std::string_view name, auto execute) {
    routes.add({name}, {.gate = &pipe_.free(), .shared = true, .execute = execute});
  };
  add("search", std::bind_front(&AssociativeMemory::search, this));
  add("name_classes", [this](const Record& record, Cycle start, ThreadState& thread) {
    return classes_.fits(rows_of(record)) ? load(record, start, thread) : Wait{start + 1, cause_};
  });
}

Wait AssociativeMemory::load(const Record& record, Cycle start, ThreadState& thread) {
  if (classes_.holds(record.access, thread)) return {start, cause_};
  classes_.take(record.access, thread, rows_of(record));
  written_bits_ += record.total_bits() * record.results;
  Wait written{start + rows_.up(record.results) * width_.up(record.elements) * write_cycles_,
               cause_};
  written.extend(memory_->access(record.access, AccessKind::load, start, nullptr, nullptr));
  pipe_.occupy(start, written.until - start);
  return written;
}

Wait AssociativeMemory::search(const Record& record, Cycle start, ThreadState& thread) {
  const Wait loaded = load(record, start, thread);
  register_bits_ += record.elements;
  distances_ += record.results;
  if (module_) {
    const custom::Cost cost = module_.serve({record.elements, record.results});
    return {pipe_.occupy(start, cost.busy_cycles) + cost.latency, cause_};
  }
  const std::uint64_t steps = rows_.up(record.results) * width_.up(record.elements);
  steps_ += steps;
  // The distances of the last step go through a tree, to find the least.
  const Cycle cycles = steps * interval_ + capacity_.up(rows_of(record)) * overhead_ +
                       tree_levels(std::min<std::uint64_t>(rows_.value(), record.results));
  return {pipe_.occupy(start, cycles) + cycles,
          loaded.until > start + cycles ? loaded.cause : cause_};
}

/// The reduction tree then searches.
class NoAssociativeMemory : public Unit {
 public:
  using Unit::Unit;

  void add_routes(Routes& routes) override {
    routes.add({"name_classes"},
               {.execute = [](const Record&, Cycle start, auto&) { return Wait{start + 1}; }});
  }
};

std::unique_ptr<Unit> build_associative_memory(const char* name, const Context& context) {
  if (context.architecture.choice("am.kind") == "none")
    return build_unit<NoAssociativeMemory>(name, context);
  return build_unit<AssociativeMemory>(name, context);
}

}  // namespace

Declarations associative_memory_unit() {
  // clang-format off
  return {.title = "Associative memory", .place = 54, .parameters = {
    choice_parameter("am.kind", {"none", "digital", "cam", "crossbar"}, "None leaves `hsearch` to the reduction tree. The others are an SRAM with adder trees, cells that compare in place, and phase-change cells."),
    integer_parameter("am.classes", 32, 1, 1 << 20, "rows", "That it holds. More are loaded in turns, for each search."),
    integer_parameter("am.dimension", 10240, 1, 1 << 20, "bits", "In a row. A longer class takes several."),
    integer_parameter("am.rows", 32, 1, 1 << 20, "classes", "That a step compares."),
    integer_parameter("am.width_bits", 256, 1, 1 << 20, "bits", "Of each, in a step."),
    integer_parameter("am.array_rows", 256, 1, 4096, "bits", "That one converter of a CAM or a crossbar sums."),
    cycles_parameter("am.interval", 32, "Of a step."),
    cycles_parameter("am.overhead", 2, "Of a search, besides its steps."),
    cycles_parameter("am.write_cycles", 1, "To write what one step compares."),
    integer_parameter("am.adc_bits", 8, 1, 20, "bits", "Of the converters of all analogue arrays, the crossbar unit's too. Too few change values."),
    real_parameter("am.noise", 1, 0, 1000, "", "Times the programming noise, read noise and drift of all phase-change cells; 0 for none."),
    real_parameter("am.age_seconds", 0, 0, 1e10, "s", "Since those cells were programmed and first read."),
    integer_parameter("am.seed", 1, 0, 1e15, "", "Of their noise."),
  }, .counters = {
    {"am.busy_cycles", "cycles", "In which an associative memory was occupied."},
    {"am.steps", "steps", "Of its searches."},
    {"am.distances", "classes", "That they compared."},
    {"am.written_bits", "bits", "Of classes that it loaded."},
    module_counter("am"),
  }, .causes = {
    {"associative_memory", "waited for the associative memory or its result"},
  }, .work = Work::arithmetic, .ideals = {
    {.name = "associative_memory", .description = "One that holds every class, and searches in one step", .signs = {"am.steps"},
     .fastest = {"am."}, .largest = {"am.classes", "am.rows", "am.width_bits"}},
  }, .costs = {{"am", describe_search}, {"classes", describe_class_store}}, .in_core = build_associative_memory};
  // clang-format on
}

}  // namespace hdcsim
