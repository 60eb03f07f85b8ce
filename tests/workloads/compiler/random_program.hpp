// Seeded tensor programs with awkward shapes, and machines to run them on.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "workloads/job/seeded_random.hpp"

namespace hdcsim::test {

class RandomProgram {
 public:
  explicit RandomProgram(int seed) : random_(seed, "tensor program") {
    sizes_ = {one_of<int>({1, 2, 3, 7, 9, 17}), one_of<int>({5, 8, 16, 33, 40}),
              one_of<int>({31, 63, 64, 65, 129, 200, 257, 520})};
    input(size(), sizes_[2]);
    for (int steps = 3 + below(10); steps > 0; --steps) step();
    for (int n = 0; n < 3; ++n) output(n == 0 ? all_.back() : any());
  }

  /// Some of the optimisations, for a `without`.
  std::string some_optimisations() {
    std::string names = "reuse";
    for (const char* name :
         {"narrowing", "fusion", "hypervectors", "tiles", "staging", "splitting", "atomics"}) {
      if (below(3) == 0) names += std::string(", ") + name;
    }
    return names;
  }

  /// As `--set` takes them.
  std::vector<std::string> machine() {
    std::vector<std::string> settings;
    const auto set = [&](const char* key, std::initializer_list<const char*> values) {
      settings.push_back(fmt::format("{}={}", key, one_of(values)));
    };
    set("clusters", {"1", "2", "3", "8"});
    set("cluster.cores", {"1", "3", "4", "12"});
    set("core.thread_slots", {"1", "2", "8"});
    set("core.register_bytes", {"4096", "65536", "524288"});
    set("simd.width_bits", {"64", "512", "4096"});
    set("shared.bytes", {"1024", "16384", "262144"});
    set("tile.placement", {"none", "core", "cluster"});
    set("tile.dataflow", {"broadcast", "output-stationary", "weight-stationary"});
    set("tile.rows", {"1", "4", "12", "64"});
    set("tile.columns", {"3", "16", "128"});
    return settings;
  }

  std::string buffers;  ///< as in a workload file
  std::string statements;

 private:
  struct Matrix {
    std::string name;
    int rows;
    int columns;
    bool floats;
  };

  int below(std::size_t end) { return static_cast<int>(random_.below(end)); }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  int size() { return sizes_.at(below(3)); }
  Matrix any() { return all_.at(std::max(below(all_.size()), below(all_.size()))); }

  std::string buffer(const char* type, const std::string& shape, const std::string& range) {
    const std::string name = fmt::format("in{}", inputs_++);
    buffers += fmt::format("{} = {{ type = '{}', shape = [{}], random = [{}] }}\n", name, type,
                           shape, range);
    return name;
  }

  std::string indices(int count, int extent) {
    return buffer(one_of({"i32", "u16", "i64"}), std::to_string(count),
                  fmt::format("0, {}", extent - 1));
  }

  Matrix let(const std::string& value, int rows, int columns, bool floats) {
    all_.push_back({fmt::format("t{}", all_.size()), rows, columns, floats});
    statements += fmt::format("{} = {}\n", all_.back().name, value);
    return all_.back();
  }

  Matrix input(int rows, int columns) {
    const std::string shape = fmt::format("{}, {}", rows, columns);
    const auto integers = [&](const std::string& value) {
      const bool floats = below(4) == 0;
      return let(floats ? "f32(" + value + ")" : value, rows, columns, floats);
    };
    switch (below(7)) {
      case 0:
        return let(buffer(one_of({"f32", "f16", "bf16", "f64"}), shape, "-2, 2"), rows, columns,
                   true);
      case 1:
        return integers(buffer(one_of({"i8", "i32"}), shape, "-1, 1"));
      case 2:
        return integers(buffer(one_of({"u8", "i16", "i64"}), shape, one_of({"0, 1", "0, 200"})));
      case 3:
        return integers(buffer("i32", shape, one_of({"-128, 127", "-70000, 70000"})));
      case 4:
        return integers(fmt::format("random_signs([{}], 5, {})", shape, below(100)));
      default:
        const std::string name =
            buffer("u64", fmt::format("{}, {}", rows, (columns + 63) / 64), "0, -1");
        statements += fmt::format("packed {}: {}\n", columns, name);
        return integers(name);
    }
  }

  /// An old one of that shape, or a new one.
  Matrix shaped(int rows, int columns) {
    for (int tries = 0; tries < 4; ++tries) {
      Matrix old = any();
      if (old.rows == rows && old.columns == columns) return old;
    }
    return input(rows, columns);
  }

  /// In `form`, a and b stand for the two matrices.
  void combine(const char* form, const Matrix& a, const Matrix& b, int rows, int columns) {
    let(fmt::format(fmt::runtime(form), fmt::arg("a", a.name), fmt::arg("b", b.name)), rows,
        columns, a.floats || b.floats);
  }

  void step() {
    const Matrix a = any();
    const int m = a.rows;
    const int n = a.columns;
    const int other = std::min(size(), std::max(60'000 / (m * n), 1));
    const int axis = below(2);
    switch (below(12)) {
      case 0:
      case 1:
        return combine(one_of({"{a} * {b}", "bind({a}, {b})", "{a} + {b}", "{a} - 2 * {b}",
                               "maximum({a}, {b})", "where({a} > {b}, {a}, -{b})",
                               "({a} == {b}) * {a} + 0 * {b}", "sign({a} + {b})"}),
                       a, shaped(one_of({m, m, 1}), one_of({n, n, 1})), m, n);
      case 2:
        return combine(one_of({"sign({a})", "abs({a})", "relu({a})", "clamp({a}, -3, 100)",
                               "roll({a}, 3)", "roll({a}, -70)", "flip({a})", "roll({a}, 1, 0)",
                               "cumsum({a}, 0)", "{a} * {a}", "{a} // 3", "{a} % 5"}),
                       a, a, m, n);
      case 3:
        if (axis == 0)
          return void(
              let(fmt::format("{}({})", one_of({"threshold", "i8", "u8"}), a.name), m, n, false));
        return void(let(
            fmt::format(fmt::runtime(one_of({"tanh({})", "{} / 3", "softmax(f32({}))"})), a.name),
            m, n, true));
      case 4:
        if (axis == 0) return combine("{a}.T", a, a, n, m);
        return combine(one_of({"{a}[::-1, ::2]", "{a}[:, ::-2]"}), a, a, m, (n + 1) / 2);
      case 5: {
        const std::string how = one_of({"sum", "sum", "max", "min", "argmax"});
        let(fmt::format("{}({}, {}, keep=True)", how, a.name, axis), axis == 0 ? 1 : m,
            axis == 0 ? n : 1, a.floats && how != "argmax");
        return;
      }
      case 6:
        if (axis == 0) return combine("{a} @ {b}", a, shaped(n, other), m, other);
        return combine(one_of({"{a} @ {b}.T", "sum({a}[:, None] * {b}, 2)", "sign({a} @ {b}.T)"}),
                       a, shaped(other, n), m, other);
      case 7:
        return void(
            let(fmt::format("argmax({} @ {}.T, 1, keep=True)", a.name, shaped(other, n).name), m, 1,
                false));
      case 8: {
        const Matrix keys = shaped(other, n);
        const std::string picks =
            buffer("u8", fmt::format("3, {}", other), fmt::format("0, {}", std::min(m, 256) - 1));
        return combine(("sum({b} * {a}[" + picks + "], 1)").c_str(), a, keys, 3, n);
      }
      case 9:
        return void(let(fmt::format("segment_sum({}, {}, {})", a.name, indices(3, (m + 1) / 2),
                                    indices(3, m / 2 + 1)),
                        3, n, a.floats));
      default:
        return update(a, other);
    }
  }

  void update(const Matrix& old, int count) {
    const std::string rows = shaped(count, old.columns).name;
    const std::string name = let(old.name, old.rows, old.columns, old.floats).name;
    statements += fmt::format(
        fmt::runtime(one_of({"{0}[{1}] += {2}\n", "{0}[{1}] = {2}\n", "{0}[:, 1:] = {0}[:, :-1]\n",
                             "for i in range(3): {0}[i % len({0})] -= {0}[-1] * {2}[0]\n"})),
        name, indices(count, old.rows), rows);
  }

  void output(const Matrix& value) {
    const std::string name = fmt::format("out{}", inputs_++);
    const bool packed = below(4) == 0;
    const char* type = packed         ? "u64"
                       : value.floats ? one_of({"f32", "f64"})
                                      : one_of({"i32", "i64", "i8", "f32"});
    buffers += fmt::format("{} = {{ type = '{}', shape = [{}, {}] }}\n", name, type, value.rows,
                           packed ? (value.columns + 63) / 64 : value.columns);
    if (packed) statements += fmt::format("packed {}: {}\n", value.columns, name);
    statements += fmt::format("{} = {}\n", name, value.name);
  }

  SeededRandom random_;
  std::array<int, 3> sizes_{};
  std::vector<Matrix> all_;
  int inputs_ = 0;
};

}  // namespace hdcsim::test
