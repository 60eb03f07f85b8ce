#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/dumped.hpp"
#include "tests/support/files.hpp"

namespace hdcsim::test {
namespace {

TEST_CASE("the HDC workloads match their references at awkward dimensions", "[hdc]") {
  for (const std::string dimension : {"dim=1", "dim=63", "dim=65", "dim=9973"}) {
    for (const std::string workload :
         {"classify", "language", "dollar-of-mexico", "graph-classify", "graph-memory"})
      run_checked(workload, {dimension});
    run_checked("classify", {dimension, "encoder=projection", "epochs=2", "class_faults=0.1"});
    run_checked("classify",
                {dimension, "epochs=2", "class_type=binary", "item_faults=0.1", "channels=4"});
    run_checked("language",
                {dimension, "class_type=integer", "class_faults=0.1", "item_faults=0.1"});
  }
  for (const std::string n : {"n=1", "n=2", "n=5"})
    run_checked("language", {n, "dim=200", "train_bytes=3"});
}

TEST_CASE("the dollar of Mexico is the peso", "[hdc]") {
  for (int seed = 0; seed < 20; ++seed) {
    CHECK(run_checked("dollar-of-mexico", {"dim=512", "seed=" + std::to_string(seed)})
              .json("/metrics/answer") == "\"peso\"");
  }
}

TEST_CASE("classify uses SIMD, atomics and a search", "[hdc]") {
  const Reply reply = run_checked("classify");
  CHECK(reply.number("/counters/simd.bits") > 0);
  CHECK(reply.number("/counters/load_store.atomics") > 0);
  CHECK(reply.number("/counters/reduction.bits") == 5 * 100 * 10000);
}

TEST_CASE("classify takes text labels, many classes, and a class it never trained on", "[hdc]") {
  const TempDir folder;
  std::string rows = "kind,a,b\n";
  for (int i = 0; i < 20; ++i)
    rows += "kind " + std::to_string(i) + "," + std::to_string(i % 5) + "," +
            std::to_string(i / 5) + "\n";
  const Reply reply = run_checked(
      "classify", {"train=" + folder.write("train.csv", rows).string(),
                   "test=" + folder.write("test.csv", rows + "new,9,9\n").string(), "label=kind"});
  CHECK(reply.number("/metrics/classes") == 21);
  CHECK(reply.number("/metrics/correct") == 20);
}

TEST_CASE("retraining learns its samples, with the same bits on every machine", "[hdc]") {
  const TempDir folder;
  const std::string file = (folder.path() / "dump.npy").string();
  const Arguments parameters{"dim=256", "epochs=60"};
  std::set<std::string> models;
  for (const std::string machine : {"default", "edge", "server"}) {
    run_checked("classify", parameters, {"--arch", machine, "--dump", "sums=" + file});
    models.insert(read_bytes(file));
  }
  CHECK(models.size() == 1);
  const auto misses = dumped<std::int32_t>("classify", parameters, "misses", Type::i32);
  CHECK(misses.front() > 0);
  CHECK(misses.back() == 0);
}

TEST_CASE("retraining takes more classes than threads, and an empty one, with no race", "[hdc]") {
  const TempDir folder;
  std::string rows;
  for (int i = 0; i < 120; ++i) rows += fmt::format("{},{},{}\n", i % 20, i * i % 7, 1 + i % 20);
  const Arguments parameters{"train=" + folder.write("train.csv", rows).string(),
                             "test=" + folder.write("test.csv", rows + "3,3,0\n").string(),
                             "dim=512", "epochs=3", "levels=20"};
  CHECK(run_checked("classify", parameters, {"--check-races"}).number("/metrics/classes") == 21);
  CHECK(dumped<std::int32_t>("classify", parameters, "misses", Type::i32).front() > 0);
  // A NaN for class 0, which has no training rows, would win or lose every search.
  CHECK(std::ranges::count(dumped<std::int32_t>("classify", parameters, "predictions", Type::i32),
                           0) == 0);
}

TEST_CASE("one file is split by the seed, or at every nth row", "[hdc]") {
  const TempDir folder;
  std::string rows;
  for (int i = 0; i < 20; ++i) rows += fmt::format("{0},{0}\n", i);
  const std::string train = "train=" + folder.write("all.csv", rows).string();
  const auto trained_on = [&](const std::string& one, const std::string& other = "dim=64") {
    return dumped<std::int32_t>("classify", {train, one, other}, "labels", Type::i32);
  };
  CHECK(trained_on("test_every=4") ==
        std::vector{0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 16, 17, 18});
  CHECK(trained_on("test_every=2", "train_limit=3").size() == 3);
  CHECK(trained_on("seed=1").size() == 16);
  CHECK(trained_on("seed=1") != trained_on("seed=2"));
  CHECK(trained_on("test_fraction=0.5").size() == 10);
  // Every row has a class of its own, so a right answer would mean that a test row was trained on.
  const Reply reply = run_checked("classify", {train, "levels=20"});
  CHECK(reply.number("/metrics/tests") == 4);
  CHECK(reply.number("/metrics/correct") == 0);
}

TEST_CASE("readings of one channel share its id", "[hdc]") {
  const TempDir folder;
  const Arguments parameters{
      "train=" + folder.write("train.csv", "0,5,1,6,2,7,a\n2,7,1,6,0,5,b\n").string(),
      "test=" + folder.write("test.csv", "0,0,0,0,0,0,a\n").string(), "dim=64", "channels=2"};
  const auto vectors = dumped<std::uint64_t>("classify", parameters, "class_vectors", Type::u64);
  CHECK(vectors.at(0) == vectors.at(1));  // the same readings in another order
  CHECK(dumped<std::uint64_t>("classify", parameters, "id_vectors", Type::u64).size() == 2);
}

TEST_CASE("a projection weighs features by their distance from the mean", "[hdc]") {
  const TempDir folder;
  const std::string file = folder.write("rows.csv", "1000,0,a\n1000,5,a\n1003,10,b\n").string();
  CHECK(dumped<std::int16_t>("classify", {"train=" + file, "test=" + file, "encoder=projection"},
                             "train_levels", Type::i16) ==
        std::vector<std::int16_t>{-10922, -16384, -10922, 0, 21845, 16384});
}

TEST_CASE("faults flip the share of stored bits that was asked for", "[hdc]") {
  const auto [workload, parameter, buffer] = GENERATE(table<std::string, std::string, std::string>(
      {{"classify", "class_faults", "class_vectors"},
       {"classify", "item_faults", "id_vectors"},
       {"classify", "item_faults", "level_vectors"},
       {"language", "class_faults", "class_vectors"},
       {"language", "item_faults", "items"},
       {"graph-classify", "class_faults", "class_vectors"}}));
  const auto whole = dumped<std::uint64_t>(workload, {"dim=4096"}, buffer, Type::u64);
  const auto faulty =
      dumped<std::uint64_t>(workload, {"dim=4096", parameter + "=0.1"}, buffer, Type::u64);
  double flipped = 0;
  for (std::size_t i = 0; i < whole.size(); ++i) flipped += std::popcount(whole[i] ^ faulty[i]);
  CHECK(flipped / static_cast<double>(whole.size() * 64) == Catch::Approx(0.1).margin(0.01));
}

TEST_CASE("classes with every element flipped are always wrong", "[hdc]") {
  for (const std::string type : {"class_type=binary", "class_type=integer"})
    CHECK(
        run_checked("language", {type, "dim=2048", "class_faults=1"}).number("/metrics/correct") ==
        0);
}

TEST_CASE("language reads any script, a character at a time", "[hdc]") {
  const TempDir folder;
  const std::map<std::string, std::pair<std::string, std::string>> texts{
      {"el", {"αβγδ αβδγ γαβ", "δγ γαβ"}},
      {"emoji", {"😀😁😂😀😂😁😀", "😂😀😂😁"}},
      {"ru", {"абвг абгв ваб", "гв ваб?"}},
      {"zh", {"一二三四一三二四", "四一三二"}}};
  for (const auto& [language, text] : texts) {
    folder.write("train/" + language + ".txt", text.first);
    folder.write("test/" + language + ".txt", "\xEF\xBB\xBF" + text.second + "\r\n\r\n");
  }
  Arguments parameters{"train=" + (folder.path() / "train").string(),
                       "test=" + (folder.path() / "test").string(), "dim=1024",
                       GENERATE("class_type=binary", "class_type=integer")};
  const Reply reply = run_checked("language", parameters);
  CHECK(reply.number("/metrics/tests") == 4);
  CHECK(reply.number("/metrics/correct") == 4);
  // Fifteen letters, the space, and the item for any other character.
  CHECK(dumped<std::uint64_t>("language", parameters, "items", Type::u64).size() == 17 * 16);
  // Seven bytes end inside a character of each script, which is dropped.
  parameters.emplace_back("train_bytes=7");
  CHECK(dumped<std::int64_t>("language", parameters, "train_starts", Type::i64) ==
        std::vector<std::int64_t>{0, 3, 4, 7, 9});
}

TEST_CASE("inputs that do not belong together are refused", "[hdc]") {
  const TempDir folder;
  const std::string train = "train=" + folder.write("train.csv", "1,2,0\n3,4,1\n").string();
  require_failure({"run", "classify", "-p", train}, 2,
                  {"train.csv", "holds out 0", "-p test=FILE"});
  require_failure({"run", "classify", "-p", train, "-p", "test_every=1"}, 2, {"holds out 2"});
  require_failure({"run", "classify", "-p", "test_every=2"}, 2, {"splits one file"});
  require_failure({"run", "classify", "-p", "channels=5"}, 2, {"32 features", "5 channels"});
  require_failure({"run", "classify", "-p", "high=9"}, 2, {"scale=fixed"});
  require_failure({"run", "classify", "-p", "scale=fixed", "-p", "low=1"}, 2, {"below 'high'"});
  require_failure(
      {"run", "classify", "-p", train, "-p", "test=" + folder.write("test.csv", "1\n2\n").string()},
      2, {"test.csv", "1 features"});
  const std::string known = "train=" + folder.write("known/en.txt", "hello").parent_path().string();
  require_failure({"run", "language", "-p", known, "-p",
                   "test=" + folder.write("asked/fr.txt", "salut").parent_path().string()},
                  2, {"fr.txt", "no text"});
  require_failure({"run", "language", "-p", known, "-p", "test=nowhere"}, 2, {"nowhere"});
}

}  // namespace
}  // namespace hdcsim::test
