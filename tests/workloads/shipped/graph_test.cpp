#include <map>

#include "tests/support/catch.hpp"
#include "tests/support/dumped.hpp"

namespace hdcsim::test {
namespace {

/// A path of three nodes and a lone one, then a star whose centre is its last node.
std::string tu_folder(const TempDir& folder, std::map<std::string, std::string> files = {}) {
  files.insert({{"A", "1, 2\n2, 1\n2, 3\n3, 2\n5, 8\n8, 5\n6, 8\n8, 6\n7, 8\n8, 7\n"},
                {"graph_indicator", "1\n1\n1\n1\n2\n2\n2\n2\n"},
                {"graph_labels", "-1\n1\n"}});
  for (const auto& [name, text] : files) folder.write("DS_" + name + ".txt", text);
  return "graphs=" + folder.path().string();
}

std::string matrix(const TempDir& folder, const std::string& name, const std::string& text) {
  return name + "=" +
         folder.write(name + ".mtx", "%%MatrixMarket matrix coordinate " + text).string();
}

void require_exact(const Reply& reply, double edges) {
  CHECK(reply.number("/metrics/edges") == edges);
  CHECK(reply.number("/metrics/recovered_edges") == edges);
  CHECK(reply.number("/metrics/false_edges") == 0);
  CHECK(reply.number("/metrics/wrong_weights") == 0);
}

TEST_CASE("PageRank puts central nodes first, and like nodes in their order", "[graph]") {
  const TempDir folder;
  CHECK(dumped<std::int32_t>("graph-classify", {tu_folder(folder), "folds=2"}, "ranks",
                             Type::i32) == std::vector{1, 0, 2, 3, 1, 2, 3, 0});
}

TEST_CASE("a graph's vector does not depend on how it is written", "[graph]") {
  const TempDir folder;
  const auto vectors = [&](const std::map<std::string, std::string>& files) {
    return dumped<std::uint64_t>("graph-classify", {tu_folder(folder, files), "folds=2", "dim=128"},
                                 "graph_vectors", Type::u64);
  };
  // Other numbers for the nodes, with the graphs interleaved; edges one way, or twice; and a loop.
  CHECK(vectors({}) == vectors({{"A", "1 3\r\n1 5\r\n\r\n1\t7\r\n7 1\r\n1 7\r\n4,8\r\n8,6\r\n6,6"},
                                {"graph_indicator", "2\n1\n2\n1\n2\n1\n2\n1\n"}}));
}

TEST_CASE("folds are stratified, and never train on what they test", "[graph]") {
  const auto folds = dumped<std::int32_t>("graph-classify", {"dim=64"}, "graph_folds", Type::i32);
  std::map<std::pair<std::int32_t, std::size_t>, int> sizes;
  for (std::size_t graph = 0; graph < folds.size(); ++graph) ++sizes[{folds[graph], graph % 3}];
  CHECK(sizes.size() == 30);
  for (const auto& [fold_and_class, size] : sizes) CHECK(size == 3);

  const TempDir folder;
  const Arguments lone_classes{tu_folder(folder), "folds=2"};
  CHECK(run_checked("graph-classify", lone_classes).number("/metrics/correct") == 0);
  CHECK(run_checked("graph-classify").number("/metrics/accuracy") > 0.6);
}

TEST_CASE("a graph with no nodes is left out, with a warning", "[graph]") {
  const TempDir whole;
  const TempDir gapped;
  const Arguments parameters{tu_folder(gapped, {{"graph_labels", "1\n2\n1\n"}}), "folds=2"};
  const Arguments plain{tu_folder(whole, {{"graph_labels", "1\n2\n"}}), "folds=2"};
  CHECK(run_checked("graph-classify", parameters).json("/hashes") ==
        run_checked("graph-classify", plain).json("/hashes"));
  CHECK_THAT(command({"run", "graph-classify", "-p", parameters[0], "-p", "folds=2"}).out,
             Catch::Matchers::ContainsSubstring(
                 "1 of 3, the first being graph 3; if the labels have a header"));
}

TEST_CASE("a malformed TU folder is refused with its file and line", "[graph]") {
  const auto [file, text, place, cause] =
      GENERATE(table<std::string, std::string, std::string, std::string>(
          {{"A", "1, 2\n2, 9\n", "DS_A.txt:2", "no node 9"},
           {"A", "0, 1\n", "DS_A.txt:1", "from 1"},
           {"A", "1, 2\n\n1.5, 2\n", "DS_A.txt:3", "'1.5'"},
           {"A", "x, y\n1, 2\n", "DS_A.txt:1", "'x'"},
           {"A", "1, 2\n2,\n", "DS_A.txt:2", "two ids"},
           {"A", "1, 2, 3\n", "DS_A.txt:1", "two ids"},
           {"A", "1, 2\n4, 5\n", "DS_A.txt:2", "graph 1 to graph 2"},
           {"A", "", "DS_A.txt", "no edges"},
           {"graph_indicator", "1\n3\n", "DS_graph_indicator.txt:2", "no graph 3"},
           {"graph_indicator", "1\n-2\n", "DS_graph_indicator.txt:2", "from 1"},
           {"graph_labels", "1\n?\n", "DS_graph_labels.txt:2", "missing"},
           {"graph_labels", "1,2\n3,4\n", "DS_graph_labels.txt:1", "one label"},
           {"2_A", "1, 2\n", "DS_2_A.txt", "more than one"}}));
  const TempDir folder;
  require_failure({"run", "graph-classify", "-p", tu_folder(folder, {{file, text}})}, 2,
                  {place, cause});
}

TEST_CASE("an incomplete TU folder is refused", "[graph]") {
  const TempDir folder;
  const Arguments run{"run", "graph-classify", "-p", "graphs=" + folder.path().string()};
  require_failure(run, 2, {"NAME_A.txt"});
  tu_folder(folder);
  require_failure(run, 2, {"'folds'", "number of graphs, 2"});
  std::filesystem::remove(folder.path() / "DS_graph_indicator.txt");
  require_failure(run, 2, {"DS_graph_indicator.txt"});
}

TEST_CASE("graph-memory recovers the karate club exactly", "[graph]") {
  const std::string graph = "graph=" + shared_path("data/matrices/karate.mtx").string();
  for (const std::string seed : {"seed=1", "seed=2", "seed=3"})
    require_exact(run_checked("graph-memory", {graph, seed}), 78);
}

TEST_CASE("cancelling noise recovers what one look does not", "[graph]") {
  const Reply first = run_checked("graph-memory", {"dim=1024", "rounds=1"});
  CHECK(first.number("/metrics/false_edges") > 0);
  require_exact(run_checked("graph-memory", {"dim=1024"}), first.number("/metrics/edges"));
}

TEST_CASE("a path follows directions and weights", "[graph]") {
  const TempDir folder;
  const std::string graph = matrix(
      folder, "graph", "integer general\n5 5 6\n1 4 7\n1 2 2\n2 3 -1\n3 4 3\n5 1 1\n2 2 99\n");
  const Reply reply = run_checked("graph-memory", {graph, "target=4"});
  require_exact(reply, 5);
  CHECK(reply.json("/metrics/path") == "\"1 2 3 4\"");
  CHECK(reply.number("/metrics/path_length") == 6);
  CHECK(run_checked("graph-memory", {graph, "target=4", "levels=1"}).json("/metrics/path") ==
        "\"1 4\"");
  CHECK(run_checked("graph-memory", {graph}).json("/metrics/path") == "\"none\"");
  CHECK(run_checked("graph-memory", {graph, "source=5"}).json("/metrics/path") == "\"5\"");
}

TEST_CASE("matching measures the edges that two graphs share", "[graph]") {
  const TempDir folder;
  const std::string graph =
      matrix(folder, "graph", "pattern symmetric\n5 5 4\n2 1\n3 2\n4 3\n5 4\n");
  const auto similarity = [&](const std::string& edges) {
    return run_checked("graph-memory",
                       {graph, matrix(folder, "other", "pattern symmetric\n5 5 " + edges)})
        .number("/metrics/similarity");
  };
  CHECK(similarity("4\n2 1\n3 2\n4 3\n5 4\n") == Catch::Approx(1));
  CHECK(similarity("4\n2 1\n3 2\n4 3\n5 1\n") == Catch::Approx(0.75).margin(0.04));
  CHECK(similarity("2\n3 1\n4 1\n") == Catch::Approx(0).margin(0.04));
  CHECK(similarity("0\n") == 0);
}

TEST_CASE("a matrix that is no graph is refused", "[graph]") {
  const TempDir folder;
  const auto refused = [](const std::string& parameter, const Arguments& phrases) {
    require_failure({"run", "graph-memory", "-p", parameter}, 2, phrases);
  };
  refused(matrix(folder, "graph", "pattern general\n2 3 1\n1 3\n"), {"graph.mtx", "2 x 3"});
  refused(matrix(folder, "graph", "pattern general\n5000 5000 1\n1 3\n"), {"graph.mtx", "4096"});
  refused(matrix(folder, "graph", "real general\n2 2 1\n1 2 nan\n"), {"graph.mtx", "finite"});
  refused(matrix(folder, "other", "pattern general\n2 2 1\n1 2\n"), {"other.mtx", "2 nodes"});
  refused("source=21", {"from 1 to 20"});
  refused("target=21", {"from 1 to 20"});
}

}  // namespace
}  // namespace hdcsim::test
