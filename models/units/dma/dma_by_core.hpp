// What a core does with `dma.copy` where there is no engine: it loads and stores each row itself.
#pragma once

#include "models/units/load_store/load_store_unit.hpp"

namespace hdcsim {

class DmaByCore : public Unit {
 public:
  using Unit::Unit;

  void add_routes(Routes& routes) override {
    const auto copy = [this](const Record& record, Cycle start, ThreadState& thread) {
      const Wait loaded = port_->access(record.access, AccessKind::load, start, nullptr, nullptr);
      Wait stored = port_->access(record.destination, AccessKind::store, start, nullptr, nullptr);
      stored.until += loaded.until - start;
      thread.hold = stored.until;
      return stored;
    };
    routes.add({"dma"}, {.gate = &port_->free(), .shared = true, .execute = copy});
    routes.add({"dma_wait"}, {.execute = [](const Record&, Cycle start, ThreadState&) {
                 return Wait{start + 1};
               }});
  }

 private:
  Link<LoadStoreInterface> port_{"port"};
};

}  // namespace hdcsim
