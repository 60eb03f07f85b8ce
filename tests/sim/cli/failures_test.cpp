// Each way in which a run can go wrong has its status and a message that locates it.
#include "base/file.hpp"
#include "sim/run/installation.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"

namespace hdcsim::test {
namespace {

std::string workload_of(const TempDir& folder, const std::string& assembly,
                        const std::string& rest) {
  folder.write("mine.s", assembly);
  return folder.write("mine.toml", "program = 'mine.s'\n" + rest).string();
}

TEST_CASE("a wrong program fails the check with status 1", "[failures]") {
  const TempDir folder;
  std::filesystem::copy(workloads_folder() / "dollar-of-mexico", folder.path());
  REQUIRE(command({"run", folder.path().string()}).status == 0);
  std::string text = read_text(folder.path() / "dollar-of-mexico.s");
  text.replace(text.find("hmajority"), 9, "hchoose");
  folder.write("dollar-of-mexico.s", text);
  require_failure({"run", folder.path().string()}, 1,
                  {"buffer 'query'", "index 0", "expected", "actual"});
  CHECK(command({"run", folder.path().string(), "--json", "-"}).json("/check/passed") == "false");
}

TEST_CASE("each kind of check accepts and rejects", "[failures]") {
  const TempDir folder;
  const auto status = [&](const std::string& keys) {
    return command(
               {"run", workload_of(folder, "nop",
                                   "[buffers]\nout = { type = 'f32', values = [1, 2, 0, 'nan'], " +
                                       keys + " }")})
        .status;
  };
  CHECK(status("expect = [1, 2, 0, nan]") == 0);
  CHECK(status("expect = [1, 2, -0.0, nan]") == 1);
  CHECK(status("expect = [2, 1, 0, nan]") == 1);
  CHECK(status("expect = [2, 1, 0, nan], check = 'any-order'") == 0);
  CHECK(status("expect = [2, 2, 0, nan], check = 'any-order'") == 1);
  CHECK(status("expect = [1, 2.1, 0, nan], check = 'bound', relative = 0.05") == 0);
  CHECK(status("expect = [1, 2.1, 0, nan], check = 'bound', absolute = 0.05") == 1);
  CHECK(status("expect = [1, 2, 0, 0], check = 'bound', absolute = 1e9") == 1);
  CHECK(status("check = 'exact'") == 2);
  CHECK(command({"run", workload_of(folder, "nop", ""), "--json", "-"}).json("/check/passed") ==
        "null");
}

TEST_CASE("a failing program gives status 3, its thread and its line", "[failures]") {
  const TempDir folder;
  const std::string mode = GENERATE("timed", "functional");
  const auto fails = [&](const std::string& assembly, const Arguments& phrases) {
    const std::string rest =
        "buffers.out = { type = 'u32', shape = 3 }\n[[launches]]\nname = 'main'\nthreads = 4";
    require_failure(
        {"run", workload_of(folder, assembly, rest), "--mode", mode, "--max-cycles", "100000"}, 3,
        phrases);
  };
  fails("id.thread r1\nmul r1, r1, 4\nstore.u32 [out + r1], 1",
        {"thread 3", "mine.s:3", "offset 12 of buffer 'out'"});
  fails("id.thread r1\nbne r1, 2, done\nbarrier\ndone:", {"deadlock", "thread 2", "mine.s:3"});
  fails("nop\nspin: jump spin", {"endless", "thread 0", "mine.s:2"});
  fails("nop\nspin: beq r1, 0, spin", {"cycle limit", "thread", "mine.s:2"});
  fails("tzero z0", {"disabled", "mine.s:1"});
  fails(".macro m\nvlen 0\n.end\nm", {"vector length", "mine.s:2", "from", "mine.s:4"});
}

TEST_CASE("a bad option or parameter gives status 2", "[failures]") {
  require_failure({"rnu"}, 2, {"did you mean 'run'"});
  require_failure({"run"}, 2, {"WORKLOAD"});
  require_failure({"run", "clasify"}, 2, {"did you mean 'classify'"});
  const auto fails = [](const std::string& option, const std::string& value,
                        const std::string& phrase) {
    require_failure({"run", "dollar-of-mexico", option, value}, 2, {phrase});
  };
  fails("--ach", "edge", "did you mean '--arch'");
  fails("--arch", "egde", "did you mean 'edge'");
  fails("--mode", "fast", "one of timed");
  fails("--max-cycles", "-1", "from 0");
  fails("-p", "dim", "NAME=VALUE");
  fails("-p", "dmi=5", "did you mean 'dim'");
  fails("-p", "dim=0", "from 1 to");
  fails("-p", "dim=1.5", "an integer");
  fails("--set", "banks=4", "did you mean 'shared.banks'");
  fails("--set", "simd.split_pipes=1", "true or false");
  fails("--set", "clock_ghz=nan", "a number");
  fails("--set", "clusters=4096", "the most is");
  fails("--dump", "anser=a.csv", "did you mean 'answer'");
  fails("--json", "no/such/folder.json", "no/such");
}

TEST_CASE("a bad architecture file is refused with its line", "[failures]") {
  const TempDir folder;
  const auto fails = [&](const std::string& text, const Arguments& phrases) {
    require_failure({"run", "dollar-of-mexico", "--arch", folder.write("a.toml", text).string()}, 2,
                    phrases);
  };
  fails("[shared]\nbnaks = 4", {"a.toml:2:1", "did you mean 'shared.banks'"});
  fails("[shared]\nbanks = 0", {"a.toml:2", "from 1"});
  fails("clusters = '2'", {"a.toml:1", "an integer"});
  fails("clusters = true", {"a.toml:1", "an integer"});
  fails("\nclusters = ", {"a.toml:2"});
  fails("", {"a.toml", "empty"});
  fails("format = 2", {"a.toml:1", "newer"});
  fails("extends = 'a.toml'", {"a.toml:1", "circle"});
  fails("extends = 'sever'", {"a.toml:1", "did you mean 'server'"});
}

TEST_CASE("a bad workload file is refused with its line", "[failures]") {
  const TempDir folder;
  const auto fails = [&](const std::string& rest, const std::string& phrase) {
    require_failure({"run", workload_of(folder, "nop", rest)}, 2, {"mine.toml:2", phrase});
  };
  fails("bufers = {}", "did you mean 'buffers'");
  fails("host = 'clasify'", "did you mean 'classify'");
  fails("parameters.n = { default = 0, min = 1 }", "from 1");
  fails("constants.n = 'sed + 1'", "did you mean 'seed'");
  fails("buffers.b = { type = 'u8' }", "needs the key 'shape'");
  fails("buffers.b = { type = 'u8', shape = -1 }", "outside");
  fails("buffers.b = { type = 'f64', shape = [1000000, 1000000] }", "buffer 'b'");
  fails("buffers.b = { type = 'u8', values = [256] }", "does not fit");
  fails("buffers.b = { type = 'u8', values = [1], shape = 2 }", "shapes do not fit");
  fails("launches = [{ name = 'mian' }]", "did you mean 'main'");
  fails("launches = [{ name = 'main', threads = 0 }]", "outside 1");
}

TEST_CASE("how a path is spelt changes nothing", "[failures]") {
  const TempDir folder;
  const std::string plain =
      folder.write("a.toml", "extends = 'edge'\nsimd.width_bits = 256").string();
  const std::string roundabout = (folder.write("x/keep", "").parent_path() / "../a.toml").string();
  CHECK(run_checked("dollar-of-mexico", {}, {"--arch", plain}).stable_json() ==
        run_checked("dollar-of-mexico", {}, {"--arch", roundabout}).stable_json());
}

}  // namespace
}  // namespace hdcsim::test
