// An input is a tensor program, for a workload with a few small buffers.
#include "base/encoding.hpp"
#include "models/kernel/architecture.hpp"
#include "tests/fuzz/targets.hpp"
#include "workloads/job/job.hpp"

namespace hdcsim::fuzz {
namespace {

constexpr const char* kWorkload = R"(program = "p.tensor"
constants = { dim = 100, n = 3, rate = 0.5 }
[buffers]
a = { type = "i8", shape = [9, 100], random = [-1, 1] }
x = { type = "f32", shape = [9, 100], random = [-1, 1] }
h = { type = "u64", shape = [9, 2], random = [0, -1] }
i = { type = "i32", shape = 9, random = [0, 8] }
)";

Fit default_fit() {
  const Architecture machine;
  Fit fit;
  for (const Parameter& parameter : machine.parameters())
    fit.sizes["machine." + parameter.key] = parameter.value;
  fit.sizes["machine.cores"] = static_cast<std::int64_t>(machine.cores());
  fit.sizes["machine.dram.bytes_per_cycle"] = 256.0;
  return fit;
}

void read(std::string_view input) {
  // A `launch` could name a file elsewhere.
  if (is_gzip(input) ||
      decode_text(std::string(input), "input").find("launch") != std::string::npos)
    throw InputError("it may name a file elsewhere");
  static const Loading loading{default_fit()};
  write_scratch("p.tensor", std::string(input));
  const Workload workload =
      Workload::load(write_scratch("w.toml", kWorkload).string(), scratch("none"));
  try {
    Job::prepare(workload, source_path("workloads/library"), loading);
  } catch (const InputError& error) {
    require(!std::string_view(error.what()).starts_with("p.tensor.s"), error.what());
    throw;
  }
}

Inputs seeds() {
  return {
      "format 1\npacked dim: h\nh = threshold(sum(bind(h[i], roll(h, 1))[:, None] * a, 1), h)\n",
      "without tiles, fusion\nregion \"r\":\n  x = softmax(x @ x.T / sqrt(dim)) @ x\n",
      ("def f(v, k=2):\n  if k > 1: return v ** k\n  else: return -v\n"
       "for r in range(n): x[r, ::2] += f(a[r, 1::2])\n"),
      "packed 100: h\ni = argmax(h @ h.T, 1)\nassert i >= 0, \"text\"\na[i] -= h\n",
      "x = where(a != 0, f16(x) // rate, cumsum(a % 3, 0))[..., ::-1]\ni = argsort(i << 2 | 1)\n",
      "s, t = fft(x, a)\nx = concat([s[:4], t[4:]]) + segment_sum(x, i // 2, 3)\n",
      ("a = random_signs([9, dim], 1, 2, rate) * level_signs(9, dim, 3)\n"
       "x[:2, :2] = inverse(x[:2, :2])\n"),
  };
}

}  // namespace

Target tensor_programs() { return {read, seeds}; }

}  // namespace hdcsim::fuzz
