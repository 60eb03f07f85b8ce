#include "include/hdcsim/module.hpp"

#include "include/hdcsim/hdcsim.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"

namespace hdcsim::test {
namespace {

/// Gives every operation one cost, and counts them.
template <class Operation>
class Fixed : public custom::Module<Operation> {
 public:
  Fixed(const sc_core::sc_module_name& name, custom::Cost cost, std::uint64_t& served)
      : custom::Module<Operation>(name), cost_(cost), served_(served) {}

  custom::Cost serve(const Operation& /*operation*/) override {
    ++served_;
    return cost_;
  }

 private:
  custom::Cost cost_;
  std::uint64_t& served_;
};

template <class Operation>
void check_replacing(custom::Replacement<Operation> custom::Modules::* which,
                     const std::string& unit, const std::string& workload,
                     const std::string& machine, double copies) {
  std::uint64_t served = 0;
  const auto run_with = [&](custom::Cost cost, const std::string& architecture) {
    custom::Modules modules;
    modules.*which = {
        [&](const char* name) { return std::make_unique<Fixed<Operation>>(name, cost, served); },
        2};
    hdcsim::Setup setup;
    setup.architecture = architecture;
    served = 0;
    return hdcsim::run(workload, setup, modules);
  };
  const Result slow = run_with({5000, 5000, 1}, machine);
  CHECK(slow.passed() == true);
  CHECK(static_cast<double>(slow.cycles()) >= 5000 * static_cast<double>(served) / copies);
  const Result fast = run_with({1, 1, 3}, machine);
  CHECK(2 * fast.cycles() < slow.cycles());
  CHECK(fast.counters().at(unit + ".module_femtojoules") == 3000 * served);
  const Reply report{.out = fast.json()};
  CHECK(report.number("/estimate/units/" + unit + "/square_mm") == Catch::Approx(2 * copies));
  CHECK(report.number("/estimate/units/" + unit + "/joules") ==
        Catch::Approx(3e-12 * static_cast<double>(served)).margin(0));
  CHECK_THROWS_WITH(run_with({0, 1, 1}, machine), Catch::Matchers::ContainsSubstring("1 to 2^40"));
  CHECK_THROWS_WITH(run_with({}, unit == "am" ? "default" : "hypercorex"),
                    Catch::Matchers::ContainsSubstring("no unit to replace"));
}

TEST_CASE("a module of the user's decides a unit's time, energy and area", "[library]") {
  check_replacing(&custom::Modules::tile, "tile", "gemm", "default", 8);
  check_replacing(&custom::Modules::am, "am", "language", "datta-2019", 1);
  check_replacing(&custom::Modules::shared, "shared", "histogram", "default", 2);
}

}  // namespace
}  // namespace hdcsim::test
