#include "workloads/hosts/vector_symbolic.hpp"

namespace hdcsim {
namespace {

class SparseCodes : public Host {
 public:
  Expectations reference(const Job& job) override {
    reference::Recalled results;
    reference::recall_records("sbc", recall_task(job), results);
    return recall_expectations(results);
  }

  Metrics score(const Job& job) override {
    const RecallScore right = recall_score(job, 0);
    return {{"accuracy", right.from_records}, {"unbind_accuracy", right.from_pairs}};
  }
};

}  // namespace

std::unique_ptr<Host> sparse_codes_host() { return std::make_unique<SparseCodes>(); }

}  // namespace hdcsim
