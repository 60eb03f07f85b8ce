#include <algorithm>
#include <hdcsim/hdcsim.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"

namespace hdcsim::test {
namespace {

using Catch::Matchers::ContainsSubstring;

template <class Call>
void require_error(Error::Kind kind, const std::string& phrase, Call call) {
  try {
    call();
  } catch (const Error& error) {
    CHECK(error.kind() == kind);
    CHECK_THAT(error.what(), ContainsSubstring(phrase));
    return;
  }
  FAIL("no error says " << phrase);
}

TEST_CASE("the library gives what the command line does", "[embedding]") {
  const TempDir folder;
  const std::string trace = folder.path() / "run.trace";
  const Result result = run("classify", {.architecture = "edge",
                                         .settings = {{"simd.width_bits", "512"}},
                                         .parameters = {{"dim", "512"}},
                                         .trace = trace});
  const Reply reply =
      run_checked("classify", {"dim=512"}, {"--arch", "edge", "--set", "simd.width_bits=512"});
  CHECK(Reply{.out = result.json()}.stable_json() == reply.stable_json());
  CHECK(result.passed() == true);
  CHECK(std::to_string(result.cycles()) == reply.json("/cycles"));
  CHECK(std::to_string(result.instructions()) == reply.json("/instructions"));
  CHECK(std::to_string(result.cores()) == reply.json("/cores"));
  CHECK(result.seconds() == reply.number("/seconds"));
  CHECK(std::to_string(result.breakdown().at("issue")) == reply.json("/breakdown/issue"));
  CHECK(std::to_string(result.counters().at("llc.hits")) == reply.json("/counters/llc.hits"));
  CHECK(std::get<double>(result.metrics().at("accuracy")) == reply.number("/metrics/accuracy"));

  const Result replayed = replay(trace, {.architecture = "server"});
  CHECK(Reply{.out = replayed.json()}.stable_json() ==
        command({"replay", trace, "--arch", "server", "--json", "-"}).stable_json());
  CHECK_FALSE(replayed.passed().has_value());
  require_error(Error::Kind::bad_input, "no buffers", [&] { return replayed.buffer("sums"); });
}

TEST_CASE("the library records no trace over an input of the same call", "[embedding]") {
  const TempDir folder;
  const std::string program = folder.write("p.s", "nop");
  const std::string workload = folder.write("w.toml", "program = 'p.s'");
  require_error(Error::Kind::bad_input, "the input and",
                [&] { return run(workload, {.trace = program}); });
  const std::string trace = folder.path() / "t.trace";
  for (int round = 0; round < 2; ++round) {
    const Result recorded = run(workload, {.trace = trace});
    CHECK(replay(trace).cycles() == recorded.cycles());
  }
}

TEST_CASE("the library lists its warnings", "[embedding]") {
  const TempDir folder;
  folder.write("p.s", "hdim 1\nhnot h0, h0\nczero.i8 c0\nloop 130\ncadd c0, h0\nendloop");
  CHECK(run(folder.write("w.toml", "program = 'p.s'").string()).warnings() ==
        Arguments{"counters saturated 3 times."});
  CHECK(run("polynomial").warnings().empty());
}

TEST_CASE("the library takes inputs and gives outputs", "[embedding]") {
  Setup setup{.parameters = {{"rows", "1"}, {"columns", "3"}, {"coefficients", "2,1"}}};
  setup.mode = GENERATE(Setup::Mode::timed, Setup::Mode::functional);
  const std::string before = Reply{.out = run("polynomial", setup).json()}.stable_json();
  setup.set_input("x", std::vector<float>{1, 2, 3});
  const Result result = run("polynomial", setup);
  const BufferData y = result.buffer("y");
  CHECK(y.type == "f32");
  CHECK(y.shape == std::vector<std::size_t>{1, 3});
  CHECK(y.as<float>() == std::vector<float>{3, 5, 7});
  CHECK(result.passed() == true);
  CHECK((result.cycles() > 0) == (setup.mode == Setup::Mode::timed));
  CHECK(Reply{.out = result.json()}.stable_json() != before);  // by the input's hash
  require_error(Error::Kind::bad_input, "holds f32", [&] { return y.as<double>(); });
}

TEST_CASE("the library reports a wrong result without throwing", "[embedding]") {
  Setup setup;
  setup.set_input("visitors", std::vector<std::uint32_t>{100});
  const Result result = run("atomics", setup);
  CHECK(result.passed() == false);
  CHECK_THAT(result.mismatches().at(0), ContainsSubstring("expected 16, actual 116"));
}

TEST_CASE("an input with an index out of range is an error, not a crash", "[embedding]") {
  const auto [workload, names] = GENERATE(table<std::string, Arguments>(
      {{"classify", {"labels", "train_levels", "test_levels"}},
       {"language", {"train_text", "test_text", "train_starts", "test_starts"}},
       {"graph-classify",
        {"first_nodes", "first_neighbours", "neighbours", "labels", "graph_folds"}},
       {"graph-memory", {"adjacency", "other_adjacency"}},
       {"resonator", {"chosen"}},
       {"spmm", {"places"}},
       {"stochastic", {"labels"}}}));
  std::size_t tried = 0;
  for (const BufferData& buffer : initial_buffers(workload)) {
    if (std::ranges::count(names, buffer.name) == 0) continue;
    ++tried;
    for (const std::byte top : {std::byte{0x7F}, std::byte{0xFF}}) {
      const std::string& name = workload;
      Setup setup{.inputs = {{buffer.name, buffer.bytes}}};
      setup.inputs[buffer.name].back() = top;
      require_error(Error::Kind::bad_input, "'" + buffer.name + "' must hold",
                    [&] { return run(name, setup); });
    }
  }
  CHECK(tried == names.size());
}

TEST_CASE("the library's errors name their cause", "[embedding]") {
  const auto refuses = [](const Setup& setup, const std::string& phrase) {
    require_error(Error::Kind::bad_input, phrase, [&] { return run("polynomial", setup); });
  };
  refuses({.architecture = "egde"}, "did you mean 'edge'");
  refuses({.settings = {{"shared.banks", "0"}}}, "shared.banks");
  refuses({.parameters = {{"rws", "1"}}}, "did you mean 'rows'");
  refuses({.inputs = {{"z", {}}}}, "no buffer 'z'");
  refuses({.inputs = {{"x", {}}}}, "or 40000 bytes, but its input has 0");
  refuses({.inputs = {{"x", {}}}, .mode = Setup::Mode::timing}, "timing mode");
  require_error(Error::Kind::bad_input, "no parameters",
                [] { return replay("a.trace", {.parameters = {{"dim", "1"}}}); });
  require_error(Error::Kind::fault, "10 cycles", [] { return run("gemm", {.max_cycles = 10}); });
}

}  // namespace
}  // namespace hdcsim::test
