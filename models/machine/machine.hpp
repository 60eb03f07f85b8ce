// A whole machine in a SystemC simulation of its own. This header needs no SystemC.
#pragma once

#include <memory>

#include "isa/effort.hpp"
#include "models/kernel/architecture.hpp"
#include "models/kernel/declarations.hpp"
#include "models/kernel/options.hpp"

namespace hdcsim {

Declarations machine_declarations();

class Machine {
 public:
  explicit Machine(const Architecture& architecture, MachineOptions options = {});
  ~Machine();

  /// Runs a launch from the cycle in which the last one ended. Throws ProgramFault.
  /// With a `survey` and a `budget` of instructions and lines, it skips ahead through a launch of
  /// several times that.
  Statistics run(LaunchSource& source, const Survey& survey = {}, std::uint64_t budget = 0);

  /// Of all launches so far, without estimates for groups that were left out.
  [[nodiscard]] const Statistics& statistics() const;
  [[nodiscard]] const Architecture& architecture() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace hdcsim
