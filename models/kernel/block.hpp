#pragma once

#include "models/kernel/architecture.hpp"
#include "models/kernel/clock.hpp"
#include "models/kernel/declarations.hpp"
#include "models/kernel/options.hpp"

namespace hdcsim {

/// The machine cannot do what an instruction asks. Whoever gave it the work adds the line.
struct Unfit : InputError {
  using InputError::InputError;

  [[nodiscard]] InputError at(const Architecture& machine, const std::string& source) const {
    return InputError("'" + machine.name + "' cannot run this: " + what() + "\n  " + source);
  }
};

/// Is told of each write of any core, in the order of their cycles.
class WriteWatcher {
 public:
  virtual ~WriteWatcher() = default;
  virtual void written(const Access& access) = 0;
};

/// What every block of one machine is built with.
struct Context {
  const Architecture& architecture;
  const MachineOptions& options;
  Statistics& statistics;
  Clock& clock;
  std::vector<WriteWatcher*>& write_watchers;
  std::uint32_t cluster = 0;  ///< that the block is in
  std::uint32_t actor = 0;    ///< its number in the clock, if it acts by itself
};

/// A module of the machine. Its members can take their parameters and counters where they are
/// declared, as in `Cycle latency_ = integer("l1.latency")`.
class Block : public sc_core::sc_module {
 public:
  Block(const sc_core::sc_module_name& name, const Context& context)
      : sc_module(name), context_(context) {}

 protected:
  std::uint64_t integer(std::string_view key) const { return context_.architecture.integer(key); }
  double real(std::string_view key) const { return context_.architecture.real(key); }
  const std::string& choice(std::string_view key) const {
    return context_.architecture.choice(key);
  }
  std::uint64_t& counter(std::string_view key) const { return context_.statistics.counter(key); }
  /// The counter `unit.busy_cycles`, for so many more units of that kind.
  std::uint64_t& add_unit(const std::string& unit, std::uint64_t count = 1) const {
    return context_.statistics.add_unit(unit, count);
  }

  const Context context_;
};

}  // namespace hdcsim
