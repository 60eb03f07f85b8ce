#include <cmath>

#include <fmt/core.h>

#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/workloads/compiler/tensor_workload.hpp"

namespace hdcsim::test {
namespace {

constexpr const char* kSmallInputs =
    "a = { type = 'i32', shape = [2, 3], values = [3, -1, 4, -1, 5, -9] }\n"
    "x = { type = 'f32', values = [0.5, -1.5, 2.5, 4] }\n"
    "picks = { type = 'u8', values = [1, 0, 1] }\n";

/// The statements must leave a tensor in `r`.
void check_values(const std::string& statements, const std::vector<double>& expected,
                  double tolerance = 0) {
  INFO(statements);
  const TempDir folder;
  Job job = load_job(tensor_workload(
      folder, fmt::format("{}y = {{ type = 'f64', shape = {} }}", kSmallInputs, expected.size()),
      statements + "\ny = flatten(r)"));
  run(job, {});
  for (std::size_t i = 0; i < expected.size(); ++i) {
    INFO("element " << i << " is " << job.array("y").text(i));
    CHECK(std::abs(job.array("y").value(i) - expected[i]) <= tolerance);
  }
}

void check_error(const std::string& statements, const Arguments& phrases, int status = 2) {
  INFO(statements);
  const TempDir folder;
  require_failure({"run", tensor_workload(folder, kSmallInputs, statements)}, status, phrases);
}

TEST_CASE("a tensor program's arithmetic and views are NumPy's", "[compiler]") {
  check_values("r = a // 2", {1, -1, 2, -1, 2, -5});
  check_values("r = a % 4", {3, 3, 0, 3, 1, 3});
  check_values("r = a / 2 + x[:3]", {2, -2, 4.5, 0, 1, -2});
  check_values("r = -a[0] ** 2", {-9, -1, -16});
  check_values("r = (a > 0) & (a != 4)", {1, 0, 0, 0, 1, 0});
  check_values("r = where(~(a > 0), ~a, 7)", {7, 0, 7, 0, 7, 8});
  check_values("r = x ** 2.0 + x ** 0 + int(25 ** 0.5)", {6.25, 8.25, 12.25, 22});
  check_values("r = a[0] ** (arange(3) + 13)", {1594323, 1, 1073741824});
  check_values("r = x[:3] ** a[1]", {2, -7.59375, 0.000262144}, 1e-5);
  check_values("r = i8(a[0] * 100)", {44, -100, -112});
  check_values("r = round(x)", {0, -2, 2, 4});
  check_values("r = a.T[::-1]", {4, -9, -1, 5, 3, -1});
  check_values("r = a[picks, -1]", {-9, 4, -9});
  check_values("r = a[..., None, 1] * a[0]", {-3, 1, -4, 15, -5, 20});
  check_values("r = roll(a, 1)", {4, 3, -1, -9, -1, 5});
  check_values("r = windows(x, 2, 2)", {0.5, -1.5, 2.5, 4});
  check_values("r = pad(concat([a[1], picks]), 1, 0, value=7)", {7, -1, 5, -9, 1, 0, 1});
  check_values("r = a @ a.T", {26, -44, -44, 107});
}

TEST_CASE("a tensor program's reductions and library give known values", "[compiler]") {
  check_values("r = stack([sum(a), prod(a), min(a), argmax(a), argmin(a)])", {1, -540, -9, 4, 5});
  check_values("r = argmax(abs(a[:, :2] - 1), 1)", {0, 1});
  check_values("r = mean(a, 0)", {1, 2, -2.5});
  check_values("r = cumsum(a)", {3, 2, 6, -1, 4, -5});
  check_values("r = cumsum(stack([arange(100), arange(100) * 2], 1), 0)[98:]",
               {4851, 9702, 4950, 9900});
  check_values("r = argsort(log(x))", {0, 2, 3, 1});
  check_values("r = cosine(a, a[0])", {1, -0.834208}, 1e-5);
  check_values("r = argsort(flatten(a))", {5, 1, 3, 0, 2, 4});
  check_values("r = argsort(arange(700) * 3 % 350)[[0, 1, 2, 699].stack()]", {0, 350, 117, 583});
  check_values("r = segment_sum(x, picks, arange(3) + 1)", {-1.5, -1, 5});
  check_values("r = threshold(a[1] + 1, 1)", {1, 1, -1});
  check_values("r = softmax(x[:2])", {0.880797, 0.119203}, 1e-6);
  check_values("r = erf(x[:1]) + log(x[3]) * sin(x[2]) - cos(x[1])", {1.279421}, 1e-5);
  check_values("r = inverse(f32(a[::-1, :2]))", {1. / 14, 5. / 14, 3. / 14, 1. / 14}, 1e-6);
  check_values("r = stack(fft(x, 0 * x))", {5.5, -2, 0.5, -2, 0, 5.5, 0, -5.5}, 1e-5);
  check_values("w = cos(arange(130) * (2 * pi * 3 / 130))\nr = fft(w, 0 * w)[0][2:5]", {0, 65, 0},
               1e-3);
}

TEST_CASE("updates, loops and functions work on values", "[compiler]") {
  check_values("r = zeros(2, \"i32\")\nr[picks] += a[0]", {-1, 7});
  check_values("r = zeros(2, \"i32\")\nr[picks] = a[0]", {-1, 4});
  check_values("n = 0\nr = x\nif n != 0 and 5 // n > 1 or n: pass\nelse: r //= 2", {0, -1, 1, 2});
  check_values("p = [x[0]]\nq = p\nfor i in range(3, 0, -2): p += [x[i]]\nr = stack(p + q)",
               {0.5, 4, -1.5, 0.5});
  check_values("r = a\nfor i in range(500): r = roll(r, 1)", {-1, 4, 3, 5, -9, -1});
  check_values("old = a\na[0] = 0\nr = old[0] + a[0] + a[1]", {2, 4, -5});
  check_values(
      "r = x\nfor i in range(20): r[:] = (r + f64(x)) * 0.5 - x * 0.5 + r * 0.5 + (i + 0.25)",
      {195.5, 193.5, 197.5, 199});
  check_values("r = x\nr[1:] = r[:-1]", {0.5, 0.5, -1.5, 2.5});
  check_values("p = x + 1\np[0] = 7\nq = p\nq[1] = 8\np[2] = 9\nr = concat([p, q])",
               {7, -0.5, 9, 5, 7, 8, 3.5, 5});
  check_values("at = 2\nr = x[:1] * at", {1});
  check_values(
      "def f(v, by=2):\n  if by > 2: return v\n  return v * by\n"
      "r = 0\nfor row in a:\n  r += f(row) + row.f(by=3)",
      {6, 12, -15});
  check_values("\xEF\xBB\xBF# saved on Windows\r\nif 1:\r\n\tr = (x +\r\n 1)\r\n",
               {1.5, -0.5, 3.5, 5});
}

TEST_CASE("a mistake in a tensor program is named with its line and shapes", "[compiler]") {
  check_error("\nx = x + a", {"p.tensor:2", "[4]", "[2, 3]"});
  check_error("x = a @ a", {"p.tensor:1", "[2, 3] @ [2, 3]"});
  check_error("def f(v):\n  return softmax(v, 3)\nx = f(x)", {"p.tensor:2", "[4] has no axis 3"});
  check_error("x = a", {"p.tensor:1", "[2, 3]", "[4]"});
  check_error("x = pick", {"p.tensor:1", "unknown name 'pick'", "picks"});
  check_error("x = sofmax(x)", {"unknown function", "softmax"});
  check_error("if x > 0: x = x", {"where()"});
  check_error("x = (x +\n1", {"p.tensor:1", "bracket"});
  check_error("x = x\n  x = x", {"p.tensor:2", "indented"});
  check_error("x[x < 0] = 0", {"p.tensor:1", "a mask cannot index"});
  check_error("x = x[(picks != 0) & (picks < 2)]", {"a mask cannot index"});
  check_error("def f(): x += 1\nf()", {"p.tensor:1", "x[...]"});
  check_error("x = x + argmax(a, (0, 1))", {"one axis"});
  check_error("while x: x = x", {"has no 'while'"});
  check_error("x = stack([v for v in x])", {"'for' only starts a statement"});
  check_error("format 2", {"newer hdcsim"});
  check_error("t = x + 1", {"computes nothing"});
  check_error("def f(v): return f(v)\nx = f(x)", {"nest"});
  check_error("x = sum(zeros([1 << 30, 1 << 30]))", {"too large"});
  check_error("packed 100: a", {"rows of 2 u64"});
  check_error("at \"mine.py\", 0, \"y = x\"", {"p.tensor:1", "lines counted from 1"});
  check_error("at \"mine.py\", 12, \"y = x + a\"\nx = x + a", {"mine.py:12", "[2, 3]"});
}

TEST_CASE("a bad index or a false assertion faults at its line", "[compiler]") {
  check_error("\nx[:3] = x[a[0]]", {"p.tensor:2"}, 3);
  check_error("x[:3] = segment_sum(x, picks * 2, picks + 2)", {"p.tensor:1"}, 3);
  check_error("x[:3] = segment_sum(x, picks * 2, 3)", {"p.tensor:1"}, 3);
  check_error("x = x + 1\nassert x > 0", {"p.tensor:2"}, 3);
  check_error("at \"mine.py\", 7, \"if x > 0:\"\nassert x > 0", {"mine.py:7", "if x > 0:"}, 3);
}

}  // namespace
}  // namespace hdcsim::test
