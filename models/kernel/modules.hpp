// The inner side of hdcsim/module.hpp: a user's module, where it stands in for a unit's own timing.
#pragma once

#include <cmath>

#include "include/hdcsim/module.hpp"
#include "models/kernel/block.hpp"

namespace hdcsim {

inline CounterDeclaration module_counter(const std::string& unit) {
  return {unit + ".module_femtojoules", "fJ", "That a module of the user's in its place reported."};
}

template <class Operation>
class Replaced {
 public:
  Replaced(const Context& context, custom::Replacement<Operation> custom::Modules::* which,
           const std::string& unit)
      : femtojoules_(context.statistics.counter(module_counter(unit).key)) {
    const custom::Modules* modules = context.architecture.modules.get();
    if (modules == nullptr || !(modules->*which).make) return;
    module_ = (modules->*which).make("module");
    if (!module_) throw InputError("the function that makes the '" + unit + "' module gave none");
  }

  explicit operator bool() const { return module_ != nullptr; }

  custom::Cost serve(const Operation& operation) {
    constexpr std::uint64_t kLongest = std::uint64_t{1} << 40;
    const custom::Cost cost = module_->serve(operation);
    if (std::min(cost.busy_cycles, cost.latency) < 1 ||
        std::max(cost.busy_cycles, cost.latency) > kLongest ||
        !(cost.picojoules >= 0 && cost.picojoules <= kLongest))
      throw Unfit("a module must answer with 1 to 2^40 cycles, and 0 to 2^40 pJ");
    femtojoules_ += std::llround(1000 * cost.picojoules);
    return cost;
  }

 private:
  std::uint64_t& femtojoules_;
  std::unique_ptr<custom::Module<Operation>> module_;
};

}  // namespace hdcsim
