#include "workloads/shipped/chain/reference.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "workloads/reference/native.hpp"

namespace hdcsim::reference {
namespace {

using Bits32 = std::uint32_t;
using Lanes = std::array<Bits32, 32>;

float real(Bits32 bits) { return std::bit_cast<float>(bits); }
Bits32 word(float value) { return std::bit_cast<Bits32>(value); }

/// Sets every lane to next(lane), `times` times.
template <class Next>
[[gnu::always_inline]] inline void repeat(Lanes& r, std::size_t times, Next next) {
  for (; times > 0; --times) {
    Lanes after;
    for (std::size_t lane = 0; lane < r.size(); ++lane) after[lane] = next(lane);
    r = after;
  }
}

[[HDCSIM_NATIVE]] void run_lanes(std::string_view op, Lanes& r, const Bits32* x, const Bits32* y,
                                 std::size_t steps) {
  using Lane = std::size_t;
  if (op == "fma.f32")
    repeat(r, steps, [&](Lane l) { return word(std::fma(real(r[l]), real(x[l]), real(y[l]))); });
  if (op == "popcount.u32") repeat(r, steps, [&](Lane l) { return std::popcount(r[l]); });
  if (op == "shuffle") repeat(r, steps, [&](Lane l) { return r[l ^ 1]; });
  if (op == "compare_select.f32")
    repeat(r, steps, [&](Lane l) { return real(r[l]) > real(x[l]) ? y[l] : r[l]; });
  if (op == "hamming_step")
    repeat(r, steps, [&](Lane l) { return r[l] + std::popcount(r[l] ^ x[l]); });
  for (std::size_t step = 0; step < steps && op == "reduce_add.u32"; ++step) {
    repeat(r, 1, [&, total = std::accumulate(r.begin(), r.end(), Bits32{0})](Lane l) {
      return total + x[l];
    });
  }
  for (std::size_t round = 0; round < 5 * steps && op == "reduce_add.f32_tree"; ++round) {
    repeat(r, 1, [&](Lane l) { return word(real(r[l]) + real(r[l ^ (16U >> round % 5)])); });
  }
}

/// One element of an accumulator, from its 8 words of X and of Y.
[[HDCSIM_NATIVE]] Bits32 run_tile(std::string_view op, const Bits32* x, const Bits32* y,
                                  std::size_t steps) {
  if (op.starts_with("mma.bf16")) {
    float sum = 0;
    for (std::size_t k = 0; k < 16 * steps; ++k) {
      const auto element = [k](const Bits32* row) {
        return real(row[k % 16 / 2] >> (k % 2 * 16) << 16);
      };
      sum = std::fma(element(x), element(y), sum);
    }
    return word(sum);
  }
  Bits32 once = 0;
  for (std::size_t k = 0; k < 32; ++k) {
    const auto a = static_cast<std::uint8_t>(x[k / 4] >> (k % 4 * 8));
    const auto b = static_cast<std::uint8_t>(y[k / 4] >> (k % 4 * 8));
    once += op.starts_with("mma.s8") ? static_cast<std::int8_t>(a) * static_cast<std::int8_t>(b)
                                     : 8 - std::popcount(static_cast<std::uint8_t>(a ^ b));
  }
  return once * static_cast<Bits32>(steps);
}

}  // namespace

std::vector<Bits32> run_chains(std::string_view op, std::span<const Bits32> start,
                               std::size_t chains, std::size_t steps) {
  std::vector<Bits32> results;
  for (std::size_t chain = 0; chain < chains; ++chain) {
    if (op.starts_with("mma")) {
      for (std::size_t i = 0; i < 128; ++i)
        results.push_back(run_tile(op, &start[i / 8 * 8], &start[128 + i % 8 * 8], steps));
      continue;
    }
    Lanes r;
    std::copy_n(&start[(2 + chain) * r.size()], r.size(), r.begin());
    run_lanes(op, r, start.data(), &start[r.size()], steps);
    results.insert(results.end(), r.begin(), r.end());
  }
  return results;
}

}  // namespace hdcsim::reference
