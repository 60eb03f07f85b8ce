// A unit as its core sees it: a route for each class of instruction that it takes.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <stdexcept>
#include <utility>

#include <systemc>

#include "models/kernel/block.hpp"
#include "models/kernel/thread_state.hpp"

namespace hdcsim {

inline constexpr Wait kAlwaysOpen;

struct Route {
  /// Takes an instruction in the cycle of its issue, and says when its result can be used.
  using Execute = std::function<Wait(const Record&, Cycle, ThreadState&)>;

  /// When the unit can next take such an instruction. The unit keeps this up to date.
  const Wait* gate = &kAlwaysOpen;
  /// It touches something that other cores use too, and so waits for its core's turn.
  bool shared = false;
  /// Of memory, it touches only that of the instruction's one address.
  bool only_its_address = false;
  /// The thread leaves its slot until ThreadState::wake(), and `execute`'s answer means nothing.
  bool parks = false;
  /// For ThreadState::again: the instruction has been executed, and only takes an issue slot.
  bool repeats = false;
  /// `execute` notes the results in the scoreboard, which otherwise the core does.
  bool keeps_score = false;
  /// Extends a wait until the thread may issue the instruction, if not by Scoreboard::operands().
  std::function<Wait(const Instruction&, ThreadState&, Wait)> operands;
  Execute execute;
};

/// One core's routes, by timing class.
class Routes {
 public:
  /// `refusal` stands for each class that no unit takes.
  explicit Routes(const Route& refusal) { routes_.fill(refusal); }

  void add(std::initializer_list<std::string_view> classes, const Route& route) {
    for (const std::string_view name : classes) {
      const auto timing = static_cast<std::size_t>(timing_named(name));
      if (std::exchange(taken_.at(timing), true))
        throw std::logic_error("two units take the class " + std::string(name));
      routes_[timing] = route;
    }
  }
  const Route& operator[](Timing timing) const { return routes_[static_cast<std::size_t>(timing)]; }

  /// How often the core's instruction has been another thread's than the one before.
  std::uint64_t thread_changes = 0;

 private:
  std::array<Route, kMaxTimings> routes_;
  std::array<bool, kMaxTimings> taken_{};
};

class Unit : public Block {
 public:
  using Block::Block;

  /// Called for each core that the unit serves, once all links are bound.
  virtual void add_routes(Routes& /*routes*/) {}
  virtual void begin_launch(const LaunchSource& /*source*/) {}
};

using Units = std::vector<std::unique_ptr<Unit>>;

/// For Declarations::in_core or in_cluster.
template <class Module>
std::unique_ptr<Unit> build_unit(const char* name, const Context& context) {
  return std::make_unique<Module>(name, context);
}

/// A port that binds itself to the nearest module with its interface: one inside its own module,
/// or else in its core, or else in its cluster.
template <class Interface>
class Link : public sc_core::sc_port<Interface> {
 public:
  using sc_core::sc_port<Interface>::sc_port;

 private:
  void before_end_of_elaboration() override {
    for (auto* scope = this->get_parent_object(); scope; scope = scope->get_parent_object()) {
      for (sc_core::sc_object* child : scope->get_child_objects()) {
        if (auto* found = dynamic_cast<Interface*>(child)) return this->bind(*found);
      }
    }
  }
};

}  // namespace hdcsim
