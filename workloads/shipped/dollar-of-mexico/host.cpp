#include "workloads/hosts/classification.hpp"
#include "workloads/shipped/dollar-of-mexico/reference.hpp"

namespace hdcsim {
namespace {

class DollarOfMexico : public Host {
 public:
  Expectations reference(const Job& job) override {
    const reference::Analogy analogy = reference::dollar_of_mexico(space_of(job));
    return {{"query", {Array::of(Type::u64, analogy.query)}},
            {"answer", {Array::of(Type::i32, std::vector{analogy.answer})}}};
  }

  Metrics score(const Job& job) override {
    const std::size_t answer = job.array("answer", Type::i32).bits(0);
    const bool known = answer < reference::kAnalogyItems.size();
    return {{"answer", std::string(known ? reference::kAnalogyItems[answer] : "none")}};
  }
};

}  // namespace

std::unique_ptr<Host> dollar_of_mexico_host() { return std::make_unique<DollarOfMexico>(); }

}  // namespace hdcsim
