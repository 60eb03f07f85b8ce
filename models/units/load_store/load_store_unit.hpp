// A core's port to shared and global memory.
#pragma once

#include "models/kernel/interfaces.hpp"
#include "models/kernel/unit.hpp"

namespace hdcsim {

/// For the core, and for units that reach memory through its port.
class LoadStoreInterface : public virtual sc_core::sc_interface {
 public:
  /// When the port can take another access.
  [[nodiscard]] virtual const Wait& free() const = 0;
  /// Makes a load or a store, of at most `most_bytes` a cycle. If it is a `thread`'s, it delays
  /// that thread's next access.
  virtual Wait access(const Access& access, AccessKind kind, Cycle start, ThreadState* thread,
                      const Divisor* most_bytes) = 0;
};

class LoadStoreUnit final : public Unit, public LoadStoreInterface {
 public:
  using Unit::Unit;

  void add_routes(Routes& routes) override;
  void begin_launch(const LaunchSource& source) override {
    may_overflow_ = source.kernel.shared_bytes > shared_bytes_;
  }
  [[nodiscard]] const Wait& free() const override { return gate_; }
  Wait access(const Access& access, AccessKind kind, Cycle start, ThreadState* thread,
              const Divisor* most_bytes) override;

 private:
  /// The trips to the banks that a thread's compare-and-swap loop has left, the last first.
  struct Rounds : std::vector<SharedInterface::Cost> {};

  /// `near` is the part in shared memory, and `far` that in global memory.
  Wait send(const Access& near, const Access& far, AccessKind kind, Cycle start, Cycle beats,
            ThreadState* thread);
  Wait trip(Cycle start, Cycle beats, Rounds& rounds, ThreadState* thread);
  Wait finish(const Wait& done);

  Link<SharedInterface> shared_{"shared"};
  Link<GlobalInterface> global_{"global"};
  Cause shared_cause_ = cause_named("shared_memory");
  Cause global_cause_ = cause_named("global_memory");
  Cause busy_cause_ = cause_named("load_store_busy");
  Pipe port_{add_unit("load_store"), busy_cause_};
  Queue in_flight_{integer("load_store.in_flight")};
  Wait gate_;
  Cycle pass_interval_ = integer("load_store.pass_interval");
  Cycle shared_interval_ = integer("load_store.shared_interval");
  Cycle global_interval_ = integer("load_store.global_interval");
  std::uint64_t shared_bytes_ = integer("shared.bytes");
  bool may_overflow_ = false;
  Divisor load_bytes_{integer("load_store.load_bytes")};
  Divisor store_bytes_{integer("load_store.store_bytes")};
  std::uint64_t& loads_ = counter("load_store.loads");
  std::uint64_t& stores_ = counter("load_store.stores");
  std::uint64_t& atomics_ = counter("load_store.atomics");
  std::uint64_t& loaded_bytes_ = counter("load_store.loaded_bytes");
  std::uint64_t& stored_bytes_ = counter("load_store.stored_bytes");
  Rounds planned_;
  Route next_round_;
};

}  // namespace hdcsim
