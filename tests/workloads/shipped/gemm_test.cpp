#include "tests/support/programs.hpp"
#include "tests/workloads/shipped/matrices.hpp"

namespace hdcsim::test {
namespace {

const Arguments kStyles{"style=blocked", "style=resident", "style=store-every-step",
                        "style=vector-accumulate"};

Arguments sized(int m, int n, int k, Arguments more = {}) {
  more.insert(more.end(), {set("m", m), set("n", n), set("k", k)});
  return more;
}

TEST_CASE("gemm takes any size and any N in each style", "[dense]") {
  for (const std::string& style : kStyles) {
    for (const auto& [m, n, k] :
         {std::array{1, 1, 1}, {127, 128, 129}, {129, 127, 33}, {128, 129, 1}, {1, 300, 7}}) {
      run_untimed("gemm", sized(m, n, k, {style}));
    }
    for (const int tile : {4, 5, 8, 31, 32})
      run_untimed("gemm", sized(65, 41, 70, {style, set("tile", tile), "epilogue=relu"}));
    run_everywhere("gemm", sized(17, 33, 5, {style}));
  }
  // Enough for the large blocks.
  run_untimed("gemm", sized(513, 529, 33));
  run_untimed("gemm", sized(129, 131, 70, {"tile=4", "type=i8"}));
}

TEST_CASE("gemm takes every type and epilogue in each style", "[dense]") {
  const std::vector<Arguments> types{{"type=f64"},
                                     {"type=f32"},
                                     {"type=f16"},
                                     {"type=bf16"},
                                     {"type=e4m3", "b_type=e5m2"},
                                     {"type=i32"},
                                     {"type=i16"},
                                     {"type=u16"},
                                     {"type=i8"},
                                     {"type=i8", "b_type=u8"},
                                     {"type=u8"},
                                     {"type=b1"},
                                     {"type=u8", "b_type=i8"}};
  for (Arguments parameters : types) {
    parameters.resize(parameters.size() + 2);
    for (const std::string& style : kStyles) {
      for (const std::string epilogue : {"none", "relu", "polynomial"}) {
        parameters.end()[-2] = style;
        parameters.back() = "epilogue=" + epilogue;
        run_untimed("gemm", sized(17, 19, style == kStyles[0] ? 133 : 9, parameters));
      }
    }
  }
  run_untimed("gemm", sized(130, 3, 2051, {"type=b1"}));
}

TEST_CASE("gemm keeps NaN, infinities, -0 and subnormals", "[dense][bits]") {
  const Matrices files;
  const std::string a = files.awkward("a", 17, 5);
  const std::string b = files.awkward("b", 5, 33);
  for (const std::string& style : kStyles) {
    run_everywhere("gemm", {a, b, style, "epilogue=relu"});
    for (const std::string type : {"f64", "f32", "f16", "bf16"}) {
      run_untimed("gemm", {a, b, style, "type=" + type});
      run_untimed("gemm", {a, b, style, "type=" + type, "epilogue=polynomial"});
    }
  }
}

TEST_CASE("gemm multiplies users' matrices", "[dense]") {
  const Matrices files;
  for (const std::string& style : kStyles) {
    const std::string b =
        files.npy("b", Array::of(Type::f64, std::vector<double>{1, -2, 3, -4, 5, 6}, {3, 2}));
    std::string a = files.csv("a", "1,2,3\n4,5,nan\n");
    CHECK(files.text("gemm", {a, b, style}, "c") == "22,8\nnan,nan\n");
    a = files.csv("a", "1,2,0\nnan,0,0\n-0,-0,-0\n");
    CHECK(files.text("gemm", {a, b, style, "epilogue=relu"}, "c") == "7,0\n0,0\n0,0\n");
    a = files.csv("a", "1,0,0\n");
    CHECK(files.text("gemm", {a, b, style, "epilogue=polynomial", "coefficients=2,0,1"}, "c") ==
          "3,9\n");
    CHECK(files.text("gemm",
                     {files.csv("a", "-128\n-1\n"), files.csv("b", "0x80,0xFF\n"), style, "type=i8",
                      "b_type=u8"},
                     "c") == "-16384,-32640\n-128,-255\n");
    CHECK(
        files.text("gemm",
                   {files.csv("a", "1,0,1\n"), files.csv("b", "1,0\n0,0\n1,0\n"), style, "type=b1"},
                   "c") == "3,1\n");
  }
}

TEST_CASE("gemm refuses matrices that do not fit together", "[dense]") {
  const Matrices files;
  const std::string a = files.csv("a", "1,2,3\n4,5,6\n");
  const std::string b = files.csv("b", "1,2\n3,4\n");
  require_failure({"run", "gemm", "-p", a, "-p", b}, 2, {"shapes do not fit", "2 x 2", "3 x 2"});
  require_failure({"run", "gemm", "-p", a, "-p", "type=b1"}, 2, {"b1 is 0 or 1"});
  require_failure({"run", "gemm", "-p", "b_type=i8"}, 2, {"types do not fit"});
  require_failure({"run", "gemm", "-p", files.npy("a", Array(Type::f32, {0, 3}))}, 2, {"empty"});
  require_failure(
      {"run", "gemm", "-p", "type=i8", "-p", "epilogue=polynomial", "-p", "coefficients=1,0.5"}, 2,
      {"coefficient 2"});
}

TEST_CASE("the GEMM macros take registers, layer after layer", "[dense]") {
  // Ones times ones, then that times ones: every element of the second product is 40 x 40.
  for (const std::string style : {"blocked", "resident", "store_every_step", "vector_accumulate"}) {
    const Outcome outcome = execute(fmt::format(R"(
        .const square = 40 * 40 * 4
        .include "gemm.s"
        .kernel layers
            .scalar thread, from, to, size
            id.thread thread
            bne thread, 0, filled
            mov to, data
            loop 100
                vstore.f32 [to]+=64, 1
            endloop
        filled:
            mov from, data
            mov size, 40
            loop 2
                barrier
                add to, from, square
                gemm_{} to, from, data, size, size, size
                mov from, to
            endloop
        .end)",
                                                style),
                                    4);
    CHECK(outcome.read<float>(1600, 2 * 6400) == std::vector<float>(1600, 1600));
  }
}

TEST_CASE("keeping sums in the tile unit beats both compiler styles", "[dense]") {
  const Reply resident = run_checked("gemm", {"style=resident"});
  CHECK(run_checked("gemm").number("/cycles") < resident.number("/cycles"));
  for (const std::string style : {"style=store-every-step", "style=vector-accumulate"}) {
    const Reply compiled = run_checked("gemm", {style});
    CHECK(resident.number("/cycles") < compiled.number("/cycles"));
    CHECK(10 * resident.number("/breakdown/issue") < compiled.number("/breakdown/issue"));
  }
  CHECK(resident.number("/metrics/macs") == 128 * 128 * 128);
}

TEST_CASE("blocked gemm reaches 85% of the tile units' peak", "[dense]") {
  const Reply reply = run_checked("gemm", sized(512, 512, 512));
  CHECK(reply.number("/metrics/macs") / (reply.number("/cycles") * 8 * 16 * 16) >= 0.85);
}

TEST_CASE("edge multiplies to the same bits more slowly", "[dense]") {
  // Both are checked bit for bit against one reference.
  CHECK(run_checked("gemm", {}, {"--arch", "edge"}).number("/cycles") >
        10 * run_checked("gemm").number("/cycles"));
}

TEST_CASE("the cycles in docs/workloads.md are those of a run", "[dense]") {
  const std::string page = read_bytes(source_dir() / "docs/workloads.md");
  for (const std::string& style : kStyles) {
    const Reply reply = run_checked("gemm", {style, "tile=16"});
    std::string cycles = reply.json("/cycles");
    for (auto at = std::ssize(cycles) - 3; at > 0; at -= 3) cycles.insert(at, ",");
    const std::string row = fmt::format("| `{}` | {} |", style.substr(style.find('=') + 1), cycles);
    INFO("the page needs a row that starts " << row);
    CHECK(page.find(row) != std::string::npos);
  }
}

TEST_CASE("a 2048^3 gemm counts its MACs in 64 bits", "[.full]") {
  CHECK(run_checked("gemm", sized(2048, 2048, 2048)).json("/metrics/macs") == "8589934592");
}

TEST_CASE("gemm takes sizes around a block on every architecture", "[.full]") {
  for (const std::string& style : kStyles) {
    for (const int size : {1, 127, 128, 129})
      run_everywhere("gemm", sized(size, size, size, {style}));
  }
}

}  // namespace
}  // namespace hdcsim::test
