// What a unit describes its hardware with: the circuits that it has, the time that each is given,
// and the energy of each thing that it counts.
#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "models/physical/die.hpp"
#include "models/physical/parts.hpp"

namespace hdcsim {

/// The areas of one core, of one cluster besides its cores, and of the rest, in square micrometres.
struct FloorPlan {
  double core = 0;
  double cluster = 0;
  double rest = 0;
};

class Bill : public Parts {
 public:
  /// `plan` is known from an earlier pass, and `found` gathers this one's.
  Bill(const Architecture& machine, const Parts& parts, const FloorPlan& plan, DieUnit& unit,
       FloorPlan& found);

  /// A parameter that is a number or a truth value.
  [[nodiscard]] double size(const std::string& key) const;
  [[nodiscard]] bool is(const std::string& key, std::string_view choice) const {
    return architecture.choice(key) == choice;
  }

  void in_each_core(const Circuit& circuit) { add(circuit, cores, found_.core); }
  void in_each_cluster(const Circuit& circuit) { add(circuit, clusters, found_.cluster); }
  void once(const Circuit& circuit) { add(circuit, 1, found_.rest); }

  /// For each count of a counter, or for each of the "instructions".
  void charge(const std::string& counter, double picojoules);

  /// The logic as it must be built to take no more than `cycles`, with `other_nanoseconds` of
  /// memories and wires on its path: cut into stages by `bits` flip-flops, and with larger gates
  /// the less time it has. This bounds the clock, and a report then names `parameter`.
  [[nodiscard]] Circuit within(double cycles, const std::string& parameter, const Circuit& logic,
                               double bits, double other_nanoseconds = 0);
  /// The same in that parameter's cycles. One that may be 0 shares a cycle with its neighbours.
  [[nodiscard]] Circuit within(const std::string& parameter, const Circuit& logic, double bits,
                               double other_nanoseconds = 0);

  /// Datapaths that never work at once share most of their logic with the largest of them.
  [[nodiscard]] Circuit merged(const std::vector<Circuit>& datapaths) const;

  const Architecture& architecture;
  const double cores;
  const double clusters;
  // The mean length of a wire between two places in each: two thirds of its side.
  const double core_mm;
  const double cluster_mm;
  const double chip_mm;

 private:
  void add(const Circuit& circuit, double copies, double& area_of_one);

  DieUnit& unit_;
  FloorPlan& found_;
};

/// Of a square with this circuit's area.
double side_mm(const Circuit& circuit);

}  // namespace hdcsim
