// A core's port to shared and global memory.
#pragma once

#include <array>

#include "models/kernel/context.hpp"
#include "models/kernel/interfaces.hpp"

namespace hdcsim {

using Trips = std::vector<SharedInterface::Cost>;

class LoadStoreInterface : public ExecutionUnit {
 public:
  /// Whether the coming launch has more shared memory than the cluster.
  virtual void set_overflow(bool possible) = 0;
  /// Like execute(), but leaves in `trips` those rounds of a compare-and-swap loop that remain.
  virtual Completion begin(const Record& record, Cycle start, Trips& trips) = 0;
  /// Makes the next of those.
  virtual Completion retry(Cycle start, Trips& trips) = 0;
  /// Moves register state through the port, and returns when it is through.
  virtual Cycle move_state(std::uint64_t bytes, Cycle start) = 0;
  /// The cycles that so many bytes take to come in.
  [[nodiscard]] virtual Cycle cycles_to_load(std::uint64_t bytes) const = 0;
};

class LoadStoreUnit : public sc_core::sc_module, public LoadStoreInterface {
 public:
  sc_core::sc_port<SharedInterface> shared{"shared"};
  sc_core::sc_port<GlobalInterface> global{"global"};

  LoadStoreUnit(const sc_core::sc_module_name& name, const Context& context);

  [[nodiscard]] const Wait& gate(Timing /*timing*/) const override { return gate_; }
  [[nodiscard]] bool is_shared(Timing /*timing*/) const override { return true; }
  Completion execute(const Record& record, Cycle start) override {
    return begin(record, start, own_trips_);
  }
  void set_overflow(bool possible) override { may_overflow_ = possible; }
  Completion begin(const Record& record, Cycle start, Trips& trips) override;
  Completion retry(Cycle start, Trips& trips) override { return finish(trip(start, 1, trips)); }
  Cycle move_state(std::uint64_t bytes, Cycle start) override;
  [[nodiscard]] Cycle cycles_to_load(std::uint64_t bytes) const override {
    return load_bytes_.up(bytes);
  }

 private:
  /// How the instructions of one timing class go through the port.
  struct Passage {
    Divisor width{1};
    std::uint64_t* count = nullptr;
    AccessKind kind = AccessKind::load;
  };
  /// The classes from this one on include all that touch memory.
  static constexpr auto kFirstClass = static_cast<std::size_t>(Timing::search);

  /// `near` is the part in shared memory, and `far` that in global memory.
  Completion send(const Access& near, const Access& far, AccessKind kind, Cycle start, Cycle beats,
                  Trips& trips);
  Completion trip(Cycle start, Cycle beats, Trips& trips);
  Completion finish(const Completion& done);

  Pipe port_;
  Queue in_flight_;
  Wait gate_;
  Cycle pass_interval_;
  Cycle shared_interval_;
  bool may_overflow_ = false;
  std::array<Passage, kTimingCount - kFirstClass> passages_;
  Divisor load_bytes_;
  Trips own_trips_;
};

}  // namespace hdcsim
