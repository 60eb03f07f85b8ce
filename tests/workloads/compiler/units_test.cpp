// The compiler finds the work of the HDC units, and they give the values of a machine with none.
#include "tests/support/catch.hpp"
#include "tests/workloads/compiler/tensor_workload.hpp"

namespace hdcsim::test {
namespace {

const std::string kBuffers = R"(
x = { type = "i32", shape = [9, 20], random = [0, 5] }
real = { type = "f32", shape = [9, 20], random = [0, 5] }
w = { type = "i32", shape = [20, 70], random = [-100, 100] }
wt = { type = "i32", shape = [70, 20], random = [-3, 3] }
out = { type = "i32", shape = [9, 70] }
best = { type = "i32", shape = 9 }
)";

const std::string kTables = R"(
region "items":
    items = random_signs([6, 70], 1)
    keys = random_signs([20, 70], 2)
    classes = random_signs([11, 70], 3)
    ties = random_signs(70, 4)
region "test":
    )";

TEST_CASE("the HDC units take the work that suits them", "[compiler]") {
  using Case = std::pair<std::string, std::string>;
  const auto [statements, counter] = GENERATE(
      Case{"out = sum(keys * items[x], 1)", "encoder.steps"},
      Case{"out = threshold(sum(bind(items[x], keys[arange(20)]), 1), ties)", "encoder.steps"},
      Case{"out = 3 * sum(items[x[:, 2:]], 1) + 1", "encoder.steps"},
      Case{"out = sum((keys > 0) ^ (items[x] > 0), 1) > 9", "encoder.steps"},
      Case{"out = sign(sum(keys * items[i32(round(real))], 1))", "encoder.steps"},
      Case{"out = sum(roll(items[x[:, :-1]], 1) * items[x[:, 1:]], 1)", "encoder.steps"},
      Case{"out = sum(roll(items[x[:, 1:]], 1) * items[x[:, :-1]], 1)", ""},
      Case{"out = sum(keys[::-1] * items[x], 1)", ""},
      Case{"out = sum(keys * items[x] * x[:, :, None], 1)", ""},
      Case{"best = argmax(threshold(sum(keys * items[x], 1), ties) @ classes.T, 1)", "am.steps"},
      Case{"q = items[x[:, 0]] * ties\n    best = argmax(q @ (classes * ties).T, 1)\n    out = q",
           "am.steps"},
      Case{"best = argmax(sum((items[x[:, 0]] * ties)[:, None] == classes, -1), 1)", ""},
      Case{"best = argmax(sum(items[:, None] == classes, -1), 1)[arange(9) % 6]", "am.steps"},
      Case{"best = argmax(sum(items[:, None] != classes, -1), 1)[arange(9) % 6]", ""},
      Case{"s = sum(items[5 - x[0]][:, 3], 0)\n    best = sum(x[:, :2] * s, 1)", ""},
      Case{"out = x @ keys", "crossbar.reads"},
      Case{"out = relu((x - 2) @ w) // 3", "crossbar.reads"},
      Case{"out = f32(x @ wt.T) * 0.5", "crossbar.reads"}, Case{"out = x @ (w + x[0, 0])", ""});
  INFO(statements);
  const TempDir folder;
  const std::string workload = tensor_workload(folder, kBuffers, kTables + statements + "\n");
  const auto values_on = [&](const Architecture& fitted, const Architecture& machine) {
    Job job = load_job(workload, {}, Mode::timed, {fit_to(fitted)});
    const Statistics counts = run(job, machine).total;
    std::vector<std::byte> values;
    for (const char* name : {"out", "best"})
      std::ranges::copy(job.array(name).bytes(), std::back_inserter(values));
    return std::pair(values, counts);
  };
  const Architecture plain = load_architecture("default");
  const auto expected = values_on(plain, plain).first;
  for (const char* own : {"clusters=1", "clusters=4", "encoder.generator=none"}) {
    const Architecture units =
        load_architecture("pcm-crossbar", {"am.noise=0", "am.adc_bits=16", own});
    const auto [values, counts] = values_on(units, units);
    CHECK(values == expected);
    if (!counter.empty()) CHECK(counts.count(counter) > 0);
    CHECK(values_on(units, plain).first == expected);
  }
}

}  // namespace
}  // namespace hdcsim::test
