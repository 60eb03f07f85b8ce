// `./dev bench`: the simulator's own speed against its targets. docs/performance.md has the method.
#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "tests/bench/baselines.hpp"
#include "tests/bench/child.hpp"

namespace hdcsim::bench {
namespace {

constexpr double kMegabyte = 1e6;

void print_row(std::string_view what, double figure, std::optional<double> target,
               std::string_view detail) {
  const std::string aim =
      target ? fmt::format("{:g}{}", *target, figure <= *target ? "" : ", missed") : "";
  fmt::print("| {} | {:.{}f} | {} | {} |\n", what, figure,
             figure < 10   ? 2
             : figure < 20 ? 1
                           : 0,
             aim, detail);
  std::fflush(stdout);
}

std::string describe(const Cost& cost) {
  if (cost.skipped_groups > 0) {
    return fmt::format("{:.3g} s, {:.0f} MB, {:.0f} groups skipped, uncertainty {:.2g}%",
                       cost.seconds, cost.peak_bytes / kMegabyte, cost.skipped_groups,
                       100 * cost.uncertainty);
  }
  return fmt::format("{:.3g} s, {:.1f} M instructions/s, {:.0f} MB", cost.seconds,
                     cost.instructions / cost.seconds / 1e6, cost.peak_bytes / kMegabyte);
}

struct Pair {
  Cost ours;
  double baseline = 0;

  [[nodiscard]] double ratio() const { return ours.seconds / baseline; }
};

/// Measures the two sides in turn, so that both meet the same load, and keeps the median pair.
Pair median_pair(int repeats, const std::string& arguments,
                 const std::function<double(const Cost&)>& baseline) {
  std::vector<Pair> pairs;
  for (int i = 0; i < repeats; ++i) {
    const Cost ours = measure(arguments);
    pairs.push_back({ours, baseline(ours)});
  }
  std::ranges::sort(pairs, {}, &Pair::ratio);
  return pairs[pairs.size() / 2];
}

void print_pair(std::string_view what, const Pair& pair, double target) {
  print_row(what, pair.ratio(), target,
            fmt::format("{}; against {:.3g} s", describe(pair.ours), pair.baseline));
}

void gemm(int repeats) {
  const OpenBlas blas;
  fmt::print(stderr, "{}\n", blas.description());
  for (const auto& [style, target] : {std::pair{"blocked", 5}, {"resident", 60}}) {
    const Pair pair =
        median_pair(repeats, fmt::format("gemm -p m=1024 -p n=1024 -p k=1024 -p style={}", style),
                    [&](const Cost&) { return blas.multiply(1024); });
    print_pair(fmt::format("`gemm` 1024^3 `{}`, times OpenBLAS", style), pair, target);
  }
}

void language(int repeats) {
  // Four made-up languages, each with its training text and with sentences of 40 characters.
  constexpr double kCharacters = 4 * (240'000 + 250 * 40);
  const Pair pair = median_pair(repeats, "language -p train_bytes=240000 -p test_limit=250",
                                [](const Cost&) { return kCharacters * trigram_seconds(); });
  print_pair("`language`, 10^6 characters, times the plain loop", pair, 1);
  print_row("The same, times its own reference kernel",
            pair.ours.seconds / pair.ours.reference_seconds, {},
            fmt::format("against {:.3g} s", pair.ours.reference_seconds));
}

/// `host.speedup` is only as telling as the reference kernel is fast.
void references(int /*repeats*/) {
  constexpr int kSide = 512;
  const double product = OpenBlas().multiply(kSide);
  for (const char* workload : {"gemm", "mx-gemm"}) {
    const Cost ours = measure(fmt::format("{0} -p m={1} -p n={1} -p k={1}", workload, kSide));
    print_row(fmt::format("The reference of `{}` 512^3, times OpenBLAS in f32", workload),
              ours.reference_seconds / product, {},
              fmt::format("`host.speedup` is {:.3g}; against OpenBLAS it would be {:.3g}",
                          ours.reference_seconds / ours.simulated_seconds,
                          product / ours.simulated_seconds));
  }
}

void instructions(int /*repeats*/) {
  const auto count = [](std::string_view what, const std::string& arguments, double target) {
    const std::optional<double> each = host_instructions(arguments);
    if (!each) return fmt::print(stderr, "{} needs valgrind, and is left out\n", what);
    print_row(fmt::format("{}, host instructions for each", what), *each, target, "");
  };
  count("`chain` of `fma.f32`", "chain -p op=fma.f32 -p steps=10000", 300);
  count("`histogram`", "histogram -p bytes=1000000", 1500);
}

/// Each core has as many threads on both machines, and both do about the same work in all.
void cores(int repeats) {
  const auto compare = [&](const std::string& name, const char* many, const char* few) {
    const Pair pair = median_pair(repeats, name + many, [&](const Cost& ours) {
      const Cost small = measure(name + few);
      return small.seconds / small.instructions * ours.instructions;
    });
    print_pair(fmt::format("`{}`, an instruction on 256 cores, times that on 4", name), pair, 2);
  };
  compare("chain", " --set clusters=1 --set cluster.cores=256 -p threads=512 -p steps=4000",
          " --set clusters=1 -p threads=8 -p steps=256000");
  compare("histogram", " --set clusters=64 -p groups=128 -p bytes=16000000",
          " --set clusters=1 -p groups=2 -p bytes=16000000");
}

/// The same work, by one SM's 32 warps and by those of all.
void chip(int repeats) {
  const auto compare = [&](const std::string& name, const std::string& arguments, bool in_groups) {
    const std::string all = arguments + " --arch h100" + (in_groups ? " -p groups=132" : "");
    const Pair pair = median_pair(repeats, all, [&](const Cost& ours) {
      const Cost one = measure(arguments + " --arch h100-sm" + (in_groups ? " -p groups=1" : ""));
      return one.seconds / one.instructions * ours.instructions;
    });
    print_pair(fmt::format("{}, an instruction on `h100`, times that on `h100-sm`", name), pair, 2);
  };
  compare("`histogram`", "histogram -p bytes=16000000 -p threads=32", true);
  compare("`classify`", "classify -p test_limit=4000", false);
  compare("`gemm` 1024^3 bf16", "gemm -p m=1024 -p n=1024 -p k=1024 -p type=bf16", false);
}

void in_python(const std::string& part, int repeats) {
  std::fflush(stdout);
  const std::string command =
      fmt::format("build/venv/bin/python tests/bench/peers.py {} {}", part, repeats);
  if (std::system(command.c_str()) != 0) throw std::runtime_error("this failed: " + command);
}

void scaling(int repeats) {
  struct Input {
    std::string name;
    std::string parameter;
    int size;
    double bytes_each;  ///< in the buffers that grow with it; leaving out the rest is stricter
  };
  for (const Input& input : {Input{"gemm", "n=1024 -p k=1024 -p m", 1024, 2 * 1024 * 4},
                             {"language", "train_bytes", 50'000, 4 * 2},
                             {"histogram", "bytes", 2'000'000, 1}}) {
    const std::string command = input.name + " -p " + input.parameter + "=";
    const Pair pair = median_pair(
        repeats, command + std::to_string(10 * input.size),
        [&](const Cost&) { return measure(command + std::to_string(input.size)).seconds; });
    print_pair(fmt::format("`{}`, growth in time at ten times the input", input.name), pair, 12);
    const double buffers = 10 * input.size * input.bytes_each / kMegabyte;
    print_row(fmt::format("`{}`, peak MB at that size", input.name),
              pair.ours.peak_bytes / kMegabyte, static_cast<int>(2 * buffers) + 64,
              fmt::format("{:.0f} MB of buffers", buffers));
  }
}

void timing(int repeats) {
  constexpr int kSide = 4096;
  constexpr double kMacs = 1.0 * kSide * kSide * kSide;
  const OpenBlas blas;
  const double product = blas.multiply(kSide);  // seconds long, so once is steady enough
  const auto as_many_macs = [&](const Cost& ours) { return product * ours.macs / kMacs; };
  for (const char* style : {"resident", "store-every-step", "vector-accumulate"}) {
    const std::string arguments = fmt::format(
        "gemm --mode timing -p m={0} -p n={0} -p k={0} -p tile=4 -p epilogue=relu -p style={1}",
        kSide, style);
    print_pair(fmt::format("`gemm` 4096^3 `{}`, N = 4, timing mode, times OpenBLAS", style),
               median_pair(repeats, arguments, as_many_macs), 10);
  }
  const std::string topology = "../shared/topologies/GEMM_mnk/unet2d.csv";
  if (!std::filesystem::exists(topology))
    return fmt::print(stderr, "there is no {}, so it is left out\n", topology);
  print_pair("`network` unet2d, timing mode, times OpenBLAS on as many MACs",
             median_pair(repeats, "network --mode timing -p topology=" + topology, as_many_macs),
             1);
}

struct Part {
  std::string_view name;
  void (*run)(int repeats);
  bool by_default = true;
};

constexpr std::array kParts{Part{"gemm", gemm},
                            Part{"language", language},
                            Part{"references", references},
                            Part{"instructions", instructions},
                            Part{"cores", cores},
                            Part{"chip", chip},
                            Part{"scaling", scaling},
                            Part{"torchhd", [](int repeats) { in_python("torchhd", repeats); }},
                            Part{"scalesim", [](int repeats) { in_python("scalesim", repeats); }},
                            Part{"timing", timing, false}};

std::invalid_argument usage() {
  std::string text = "usage: ./dev bench [REPEATS] [PART...]\nparts:";
  for (const Part& part : kParts)
    text += fmt::format(" {}{}", part.name, part.by_default ? "" : " (only if named)");
  return std::invalid_argument(text);
}

void run(const std::vector<std::string_view>& arguments) {
  int repeats = 5;
  std::vector<Part> chosen;
  for (const std::string_view word : arguments) {
    const auto* part = std::ranges::find(kParts, word, &Part::name);
    const char* end = word.data() + word.size();
    if (part != kParts.end()) {
      chosen.push_back(*part);
    } else if (const auto read = std::from_chars(word.data(), end, repeats);
               read.ec != std::errc{} || read.ptr != end || repeats < 1) {
      throw usage();
    }
  }
  if (chosen.empty()) std::ranges::copy_if(kParts, std::back_inserter(chosen), &Part::by_default);
  fmt::print("| What | Measured | Target | Detail |\n|---|--:|--:|---|\n");
  for (const Part& part : chosen) part.run(repeats);
}

}  // namespace
}  // namespace hdcsim::bench

int main(int argc, char** argv) {
  try {
    hdcsim::bench::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
