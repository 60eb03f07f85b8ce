// Every output is written whole or not at all, and never over another file of the same command.
#include <set>

#include "sim/cli/command.hpp"
#include "tests/support/process.hpp"

// The generated list needs Command.
#include "command_list.hpp"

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
  std::set<fs::path> left = files_in(folder.path());
  std::erase_if(left, [&](const fs::path& path) {
    return path.parent_path().filename() == "references" && !files.contains(path);
  });
  CHECK(left.size() == files.size() - 2);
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
                  {"the input and --json"});
  const std::string requests = folder.write("requests", "0x40 R");
  require_failure({"replay", requests, "--dram-trace", requests}, 2, {"cannot both be"});
  const std::string out = folder.path() / "o.json";
  require_failure({"run", "reduce", "--json", out, "--timeline", out}, 2,
                  {"--json and --timeline"});
  require_failure({"run", "reduce", "--dump", "x=" + out + ".csv", "--dump", "y=" + out + ".csv"},
                  2, {"--dump and --dump"});
  CHECK(command({"run", "reduce", "--trace", "/dev/null", "--json", "/dev/null"}).status == 0);
  fs::create_symlink("o.json", folder.path() / "dangling");
  require_failure({"validate", "systolic", "--json", out, "--html", folder.path() / "dangling"}, 2,
                  {"--json and --html", "the same file as"});
  require_failure({"run", "reduce", "--json", ""}, 2, {"name of an output file is empty"});
  fs::create_symlink("loop", folder.path() / "loop");
  require_failure({"run", "reduce", "--json", folder.path() / "loop"}, 2, {"loop: cannot write"});
}

TEST_CASE("no output replaces a file that the run reads, by any path", "[outputs]") {
  const TempDir folder;
  const fs::path workload = folder.path() / "w";
  REQUIRE(command({"new", workload, "--check", "native"}).status == 0);
  folder.write("w/inner.s", "; mine");
  folder.write("w/kernel.s", ".include \"inner.s\"\n" + read_text(workload / "kernel.s"));
  folder.write("w/base.toml", "clusters = 1");
  const Arguments machine{
      "--arch", folder.write("w/a.toml", "extends = 'base.toml'"), "--technology",
      folder.write("w/t.toml", read_bytes(source_dir() / "models/technology/45nm.toml"))};
  // A simulation that began would end with status 3.
  const Arguments run = Arguments{"run", workload, "--max-cycles=1"} + machine;
  require_failure(run, 3, {"cycle limit"});
  for (const char* name : {"workload.toml", "kernel.s", "inner.s", "sequences.csv", "reference.c",
                           "reference.h", "reference.so", "a.toml", "base.toml", "t.toml"}) {
    INFO(name);
    const fs::path input = workload / name;
    const std::string before = read_bytes(input);
    const TempDir links;
    fs::create_symlink(input, links.path() / "soft.vcd");
    fs::create_hard_link(input, links.path() / "hard.csv");
    for (const Arguments& arguments :
         {run + Arguments{"--json", input}, run + Arguments{"--html", fs::relative(input)},
          run + Arguments{"--trace", workload / ".." / "w" / name},
          run + Arguments{"--timeline", links.path() / "soft.vcd"},
          run + Arguments{"--dram-trace", links.path() / "hard.csv"},
          run + Arguments{"--dump", "sequences=" + (links.path() / "hard.csv").string()},
          Arguments{"compare", "reduce", workload, "--max-cycles=1", "--arch=edge", "--json",
                    input} +
              machine})
      require_failure(arguments, 2, {"the input and", name});
    CHECK(read_bytes(input) == before);
  }
  require_failure({"disasm", workload, "-o", workload / "inner.s"}, 2, {"the input and --output"});
}

TEST_CASE("no output replaces a recorded trace, or a file in a folder of data", "[outputs]") {
  const TempDir folder;
  const std::string trace = folder.path() / "t.trace";
  REQUIRE(command({"run", "reduce", "--trace", trace}).status == 0);
  require_failure({"replay", trace, "--json", trace}, 2, {"the input and --json"});
  const std::string text = folder.write("texts/a.txt", "aaaaaaaa");
  folder.write("texts/b.txt", "bbbbbbbb");
  const std::string texts = folder.path() / "texts";
  require_failure(
      {"run", "language", "-p", "train=" + texts, "-p", "test=" + texts, "--html", text}, 2,
      {"the input and --html"});
  CHECK(read_bytes(text) == "aaaaaaaa");
}

TEST_CASE("an option never takes the next option for its value", "[outputs]") {
  for (const auto& [name, make] : command_list()) {
    const std::vector<Option> options = make().options;
    for (const Option& option : options) {
      if (option.value.empty()) continue;
      for (const Option& next : options) {
        require_failure(
            {std::string(name), "x", "--" + option.long_name(), "--" + next.long_name()}, 2,
            {"'--" + option.long_name() + "' needs " + option.value});
      }
    }
  }
  require_failure({"run", "reduce", "--html", "-pseed=2"}, 2, {"'--html' needs FILE"});
  require_failure({"run", "reduce", "--json", "--porfile"}, 2, {"--json=--porfile"});
  // These are values.
  require_failure({"run", "reduce", "--arch=--odd"}, 2, {"architecture", "--odd"});
  for (const char* value : {"--time=30", "--partition=cpu", "-pcpu"})
    require_failure({"sweep", "reduce", "--vary=seed=1", "--sbatch", value}, 2, {"needs --slurm"});
  require_failure({"sweep", "reduce", "--vary=seed=1", "--require", "-power_w < 0"}, 2,
                  {"with --out DIR"});
}

TEST_CASE("an option's help stands apart from its value", "[outputs]") {
  for (const auto& [name, make] : command_list()) {
    const std::string help = command({std::string(name), "--help"}).out;
    for (const Option& option : make().options)
      CHECK_THAT(help, ContainsSubstring("  " + option.help));
  }
}

}  // namespace
}  // namespace hdcsim::test
