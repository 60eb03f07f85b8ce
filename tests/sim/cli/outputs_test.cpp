// Every output is written whole or not at all, and never over another file of the same command.
#include <set>

#include "tests/support/process.hpp"

namespace hdcsim::test {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;

struct Output {
  Arguments arguments;  ///< the file's path is appended to the last
  std::string name;

  [[nodiscard]] Arguments to(const fs::path& path) const {
    Arguments all = arguments;
    all.back() += path.string();
    return all;
  }
};

std::vector<Output> outputs() {
  const Arguments run{"run", "reduce"};
  const std::string trace = source_dir() / "tests/traces/version-1/version-1.trace";
  const Arguments compare{"compare", "dollar-of-mexico", "--arch", "default", "--arch", "edge"};
  return {
      {run + Arguments{"--json="}, "o.json"},       {run + Arguments{"--html="}, "o.html"},
      {run + Arguments{"--dump=x="}, "o.npy"},      {run + Arguments{"--dump=x="}, "o.csv"},
      {run + Arguments{"--trace="}, "o.trace"},     {run + Arguments{"--timeline="}, "o.json"},
      {run + Arguments{"--timeline="}, "o.kanata"}, {run + Arguments{"--timeline="}, "o.vcd"},
      {run + Arguments{"--dram-trace="}, "o.txt"},  {{"replay", trace, "--json="}, "o.json"},
      {compare + Arguments{"--html="}, "o.html"},   {{"validate", "systolic", "--json="}, "o.json"},
      {{"asm", "reduce", "--output="}, "o.s"},      {{"disasm", "reduce", "--output="}, "o.s"}};
}

std::set<fs::path> files_in(const fs::path& folder) {
  return {fs::recursive_directory_iterator(folder), {}};
}

TEST_CASE("an output that fails leaves the older file, and no other", "[outputs]") {
  for (const Output& output : outputs()) {
    INFO(output.arguments.front() << " " << output.arguments.back() << output.name);
    const TempDir folder;
    const fs::path path = folder.write(output.name, "older");
    const Arguments arguments = output.to(path);

    const Reply cramped = run_capped({"--fsize=300"}, arguments);
    CHECK(cramped.status == 2);
    CHECK_THAT(cramped.out, ContainsSubstring(output.name + ": cannot write: File too large"));
    const std::string& name = arguments.front();
    if (name == "run" || name == "replay" || name == "compare")
      require_failure(arguments + Arguments{"--max-cycles", "50"}, 3, {"cycle limit"});
    CHECK(read_bytes(path) == "older");
    CHECK(files_in(folder.path()) == std::set{path});

    CHECK(command(arguments).status == 0);
    CHECK(fs::file_size(path) > 300);
    CHECK(files_in(folder.path()) == std::set{path});

    fs::remove(path);
    fs::create_symlink("/dev/full", path);
    require_failure(arguments, 2, {output.name, "the disk is full"});
  }
}

TEST_CASE("a sweep with no room keeps its points, and leaves no part of a file", "[outputs]") {
  const TempDir folder;
  const Arguments sweep{"sweep", "dollar-of-mexico", "--out", folder.path(), "--vary"};
  REQUIRE(run_capped({}, sweep + Arguments{"dim=64,128"}).status == 0);
  const std::string results = read_bytes(folder.path() / "results.csv");
  const std::string report = read_bytes(folder.path() / "report.html");
  const std::set<fs::path> files = files_in(folder.path());
  const auto fails_at = [&](const std::string& name, std::size_t room, const std::string& values) {
    const Reply reply = run_capped({"--fsize=" + std::to_string(room)}, sweep + Arguments{values});
    CHECK(reply.status == 2);
    CHECK_THAT(reply.out, ContainsSubstring(name + ": cannot write"));
  };
  fails_at("results.csv", 300, "dim=64");
  CHECK(read_bytes(folder.path() / "results.csv") == results);
  fails_at("report.html", results.size(), "dim=64,128");
  CHECK(read_bytes(folder.path() / "report.html") == report);
  CHECK(files_in(folder.path()) == files);

  // Once there are points to run, the older results go, lest they pass for the new ones.
  fails_at(".json", 300, "dim=64,128,256");
  CHECK(files_in(folder.path()).size() == files.size() - 2);
  REQUIRE(run_capped({}, sweep + Arguments{"dim=64,128"}).status == 0);
  CHECK(read_bytes(folder.path() / "results.csv") == results);
}

TEST_CASE("a killed run leaves no part of its outputs", "[outputs]") {
  const TempDir folder;
  const int nameless = open(folder.path().c_str(), O_WRONLY | O_TMPFILE, 0600);
  const bool leaves_nothing = nameless >= 0 && close(nameless) == 0;
  folder.write("p.s", "again: load.u8 r1, [data]\nbeq r1, 0, again");
  const fs::path workload = folder.write(
      "w.toml", "program = 'p.s'\nmax_cycles = 0\nbuffers.data = { type = 'u8', shape = 1 }");
  const std::set<fs::path> before = files_in(folder.path());
  CHECK(run_capped(
            {},
            {"run", workload, "--trace", folder.path() / "t", "--dram-trace", folder.path() / "d"},
            1)
            .status == -1);
  for (const fs::path& file : files_in(folder.path()))
    CHECK((before.contains(file) || (!leaves_nothing && file.extension() == ".tmp")));
}

TEST_CASE("a trace replays even if a buffer is named like a register", "[outputs]") {
  const TempDir folder;
  folder.write("p.s", "mov r1, x1.size + nan");
  const std::string workload = folder.write("w.toml",
                                            "program = 'p.s'\nbuffers.x1 = { type = 'u8', shape = "
                                            "1 }\nbuffers.nan = { type = 'u8', shape = 1 }");
  REQUIRE(command({"run", workload, "--trace", folder.path() / "t"}).status == 0);
  CHECK(command({"replay", folder.path() / "t"}).status == 0);
}

TEST_CASE("an output may not replace an input or another output", "[outputs]") {
  const TempDir folder;
  const std::string source = folder.write("p.s", "nop ; mine");
  const std::string roundabout = folder.path() / "." / "p.s";
  require_failure({"asm", source, "-o", roundabout}, 2, {"the input and --output cannot both be"});
  require_failure({"disasm", source, "-o", source}, 2, {"cannot both be"});
  CHECK(read_bytes(source) == "nop ; mine");
  const std::string machine = folder.write("a.toml", "clusters = 1");
  require_failure({"run", "reduce", "--arch", machine, "--json", machine}, 2,
                  {"--arch and --json"});
  const std::string requests = folder.write("requests", "0x40 R");
  require_failure({"replay", requests, "--dram-trace", requests}, 2, {"cannot both be"});
  const std::string out = folder.path() / "o.json";
  require_failure({"run", "reduce", "--json", out, "--timeline", out}, 2,
                  {"--json and --timeline"});
  require_failure({"run", "reduce", "--dump", "x=" + out + ".csv", "--dump", "y=" + out + ".csv"},
                  2, {"--dump and --dump"});
  CHECK(command({"run", "reduce", "--trace", "/dev/null", "--json", "/dev/null"}).status == 0);
}

}  // namespace
}  // namespace hdcsim::test
