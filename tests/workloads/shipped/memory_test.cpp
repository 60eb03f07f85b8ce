// atomics, histogram, spmm, pfac and mlp.
#include <fmt/core.h>

#include "base/file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"
#include "workloads/job/seeded_random.hpp"

namespace hdcsim::test {
namespace {

/// A copy of a shipped workload with one change to its program.
std::string altered(const TempDir& folder, const std::string& name, const std::string& from,
                    const std::string& to) {
  std::filesystem::copy(source_dir() / "workloads/shipped" / name, folder.path());
  std::string text = read_bytes(folder.path() / (name + ".s"));
  REQUIRE(text.find(from) != std::string::npos);
  folder.write(name + ".s", text.replace(text.find(from), from.size(), to));
  return folder.path().string();
}

std::string dumped(const std::string& workload, const Arguments& parameters,
                   const std::string& buffer) {
  const TempDir folder;
  const std::filesystem::path file = folder.path() / "out.csv";
  run_checked(workload, parameters, {"--dump", buffer + "=" + file.string()});
  return read_bytes(file);
}

std::string file(const TempDir& folder, const std::string& parameter, std::string_view bytes) {
  return parameter + "=" + folder.write(parameter, bytes).string();
}

TEST_CASE("atomics gives the same table in each space and form", "[memory]") {
  for (const char* space : {"space=shared", "space=global"}) {
    for (const char* form : {"form=scalar", "form=lanes"})
      run_checked("atomics", {space, form}, {"--check-races"});
  }
}

TEST_CASE("histogram is exact on any file and launch", "[memory]") {
  const TempDir folder;
  for (const char* style : {"style=shared", "style=global"}) {
    run_checked("histogram", {style, file(folder, "input", "")});
    for (const char* threads : {"threads=1", "threads=3", "threads=32"})
      run_checked("histogram", {style, "bytes=1001", "groups=3", threads}, {"--check-races"});
  }
  // Not even the start of a gzip file is anything but bytes.
  const std::string bins =
      dumped("histogram", {file(folder, "input", {"\x1F\x8B\0\0\0", 5})}, "bins");
  CHECK(bins.starts_with("3\n0\n"));
}

TEST_CASE("a constant file costs more than a random one where same-word adds serialise",
          "[memory]") {
  const TempDir folder;
  const std::string constant = file(folder, "input", std::string(65536, 'x'));
  const auto cycles = [](const Arguments& parameters, const std::string& method) {
    return run_checked("histogram", parameters, {"--set", "shared.count.method=" + method})
        .number("/cycles");
  };
  CHECK(cycles({constant}, "serial") > 3 * cycles({}, "serial"));
  CHECK(cycles({constant}, "merged") < 1.01 * cycles({}, "merged"));
  CHECK(cycles({constant, "style=global"}, "serial") > 65536 * 4);
}

TEST_CASE("a histogram without either barrier is caught", "[races]") {
  const std::string mode = GENERATE("timed", "functional");
  const TempDir first;
  require_failure(
      {"run", altered(first, "histogram", "barrier                     ; the bins", ";"),
       "--check-races", "--mode", mode},
      3, {"shared memory", "vatom.count"});
  const TempDir second;
  require_failure(
      {"run", altered(second, "histogram", "barrier                     ; the counts", ";"),
       "--check-races", "--mode", mode},
      3, {"data race", "vatom.count", "vload.u32"});
}

TEST_CASE("spmm multiplies both ways round, and adds duplicates", "[memory]") {
  const TempDir folder;
  const std::string a =
      file(folder, "a",
           "%%MatrixMarket matrix coordinate integer general\n2 3 3\n1 3 2\n2 1 5\n1 3 1\n");
  CHECK(dumped("spmm", {a, file(folder, "b", "1,2\n3,4\n5,6\n")}, "c") == "15,18\n5,10\n");
  const std::string b = file(folder, "b", "%%MatrixMarket matrix array real general\n2 1\n1\n10\n");
  CHECK(dumped("spmm", {a, b, "transpose=true"}, "c") == "50\n0\n3\n");
  require_failure({"run", "spmm", "-p", a, "-p", b}, 2, {"2 x 1", "3 rows"});
  run_checked("spmm", {"columns=70", "transpose=true"}, {"--check-races"});
  run_checked("spmm",
              {file(folder, "a", "%%MatrixMarket matrix coordinate real general\n0 0 0\n")});
  // The linear index passes 2^32.
  run_checked(
      "spmm",
      {"columns=1",
       file(folder, "a",
            "%%MatrixMarket matrix coordinate pattern symmetric\n70000 70000 1\n70000 69999\n")});
}

TEST_CASE("spmm's bound lets no wrong term through", "[memory]") {
  const TempDir folder;
  CHECK(command({"run", altered(folder, "spmm", "entry, values.size", "entry, values.size - 1")})
            .status == 1);
}

TEST_CASE("spmm passes on the shared matrices", "[memory]") {
  for (const auto& entry : std::filesystem::directory_iterator(shared_path("data/matrices"))) {
    for (const char* transpose : {"transpose=false", "transpose=true"}) {
      const Reply reply =
          run_checked("spmm", {"a=" + entry.path().string(), transpose, "columns=4"});
      if (entry.path().stem() == "bcsstk13") CHECK(reply.number("/metrics/entries") == 83883);
    }
  }
}

TEST_CASE("pfac finds overlapping, repeated and final matches", "[memory]") {
  const TempDir folder;
  const std::string patterns = file(folder, "patterns", "aba\r\nab\r\n\r\nb\r\nab\r\n\xE9z\r\nzz");
  const std::string text = file(folder, "text", "ababa\xE9z");
  CHECK(dumped("pfac", {patterns, text}, "counts") == "2\n2\n2\n2\n1\n0\n");
  CHECK(run_checked("pfac", {patterns, file(folder, "text", "")}).number("/metrics/matches") == 0);
  const Reply full =
      run_checked("pfac", {patterns, file(folder, "text", std::string(100, 'b')), "max_matches=7"});
  CHECK(full.number("/metrics/matches") == 100);
  CHECK(full.number("/metrics/listed") == 7);
  require_failure({"run", "pfac", "-p", file(folder, "patterns", "\n")}, 2, {"no patterns"});
}

TEST_CASE("pfac counts headers, and lists footers that the next bytes do not veto", "[memory]") {
  const TempDir folder;
  const std::string patterns =
      file(folder, "patterns", "# header footer\n48 46\n\\xFF\\xd8, 0x46\n");
  const auto matches = [&](std::string_view text, const std::string& setting = "seed=1") {
    return run_checked("pfac", {"pairs=true", patterns, file(folder, "text", text), setting})
        .number("/metrics/matches");
  };
  // Both pairs have the footer F. 0x38 is '8' and 0x3B is ';'.
  CHECK(matches("F") == 2);
  CHECK(matches("F;.") == 2);
  CHECK(matches("F8 F.8 F.;") == 0);
  CHECK(matches("F8 F.8 F.;", "second_after=") == 4);
  CHECK(dumped("pfac", {"pairs=true", patterns, file(folder, "text", "H8F..\xFF\xD8")}, "counts") ==
        "1\n0\n1\n0\n");
  for (const char* bad : {"48 46\n48\n", "48 46\n48 4\n", "48 46\n48 4G\n"})
    require_failure({"run", "pfac", "-p", "pairs=true", "-p", file(folder, "patterns", bad)}, 2,
                    {"patterns:2"});
}

TEST_CASE("pfac is right with more than 100,000 states", "[memory]") {
  SeededRandom random(1, "words");
  std::string list;
  std::string text;
  for (int i = 0; i < 6000; ++i) {
    std::string word(20, ' ');
    for (char& letter : word) letter = static_cast<char>('a' + random.below(26));
    list += word + "\n";
    if (i % 100 == 99) text += " " + word;
  }
  const TempDir folder;
  const Reply reply =
      run_checked("pfac", {file(folder, "patterns", list), file(folder, "text", text)});
  CHECK(reply.number("/metrics/states") > 100'000);
  CHECK(reply.number("/metrics/matches") == 60);
}

TEST_CASE("pfac finds the known matches of the shared lists", "[memory]") {
  const std::string folder = shared_path("data/patterns").string();
  for (const auto& [words, matches] : {std::pair{100, 10}, {5000, 572}}) {
    CHECK(run_checked("pfac", {fmt::format("patterns={}/words-{}", folder, words),
                               "text=" + folder + "/sherlock.txt"})
              .number("/metrics/matches") == matches);
  }
}

TEST_CASE("mlp learns in both styles, at sizes that fill no vector or tile", "[memory]") {
  const std::string style = GENERATE("style=atomic", "style=tile");
  const Reply reply = run_checked("mlp", {style, "hidden=37", "batch=19"}, {"--check-races"});
  CHECK(reply.number("/metrics/last_loss") < reply.number("/metrics/first_loss") / 2);
  CHECK(reply.number("/metrics/accuracy") > 0.85);
  run_checked("mlp", {style, "train_limit=1", "test_limit=1", "epochs=1"});
}

TEST_CASE("mlp's check catches a wrong gradient", "[memory]") {
  const TempDir folder;
  CHECK(command(
            {"run", altered(folder, "mlp", "vmul.f32 slope, slope, slope", ""), "-p", "style=tile"})
            .status == 1);
}

void require_optdigits(const std::string& style) {
  const std::string files = shared_path("data/optdigits/optdigits").string();
  CHECK(run_checked("mlp", {style, "train=" + files + ".tra", "test=" + files + ".tes"})
            .number("/metrics/accuracy") >= 0.9);
}

TEST_CASE("mlp reaches 90% on optdigits on the tile unit", "[memory]") {
  require_optdigits("style=tile");
}
TEST_CASE("mlp reaches 90% on optdigits with atomics", "[.full]") {
  require_optdigits("style=atomic");
}

TEST_CASE("the workloads with atomics pass under random latencies", "[memory]") {
  for (const char* workload : {"atomics", "histogram", "spmm", "pfac", "mlp"}) {
    const auto cycles = [&](const char* seed) {
      return run_checked(workload, {}, {"--set", "jitter.cycles=200", "--set", seed})
          .number("/cycles");
    };
    CHECK(cycles("jitter.seed=1") != cycles("jitter.seed=2"));
  }
}

}  // namespace
}  // namespace hdcsim::test
