#include "base/file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"
#include "workloads/shipped/network/topology.hpp"

namespace hdcsim::test {
namespace {

Topology topology_of(const std::string& text) {
  const TempDir folder;
  return read_topology(folder.write("t.csv", text));
}

void check_refused(const std::string& text, const Arguments& phrases) {
  const TempDir folder;
  require_failure({"run", "network", "-p", "topology=" + folder.write("t.csv", text).string()}, 2,
                  phrases);
}

TEST_CASE("a convolution becomes a GEMM as in SCALE-Sim", "[network]") {
  const Topology topology = topology_of("wide,224,100,11,5,3,96,4\nx_DP,8,8,3,3,32,2,1,#note\n");
  const Layer& wide = topology.layers.at(0);
  CHECK(wide.m == 55 * 25);
  CHECK(wide.n == 96);
  CHECK(wide.k == 11 * 5 * 3);
  const Layer& depthwise = topology.layers.at(1);
  CHECK(depthwise.k == 9);
  CHECK(depthwise.products == 32);
  CHECK(topology.macs == wide.macs() + 36 * 2 * 9 * 32);
  CHECK(topology.ignored.empty());
}

TEST_CASE("a topology reads the same however it was saved", "[network]") {
  for (const char* text :
       {"a,2,3,4\nb,5,6,7",
        "My net\n\nLayer, M, N, K,\r\n a , 2, 3, 4,\r\n,,,,\r\nPart 2,\r\nb,5,6,7,\r\n",
        "Layer;M;N;K\n\"a, first\";2.0;3;4\nLayer;M;N;K\nb;5;6;7",
        "1\t2\t3\t4\t\n2\t5\t6\t7\t\n"}) {
    INFO(text);
    CHECK(topology_of(text).macs == 2 * 3 * 4 + 5 * 6 * 7);
  }
}

TEST_CASE("a bad topology is refused at its line", "[network]") {
  check_refused("Layer,M,N,K\n", {"t.csv", "no layers"});
  check_refused("Layer,M,N,K\na,B,H,D\nb,1,1,1", {"t.csv:2", "column 2 (M)", "'B'"});
  check_refused("a,1,1,1\nb,1,0,1", {"t.csv:2", "'0'"});
  check_refused("a,1,1,1\nb,\"1,000\",1,1", {"t.csv:2", "'1,000'"});
  check_refused("a,1,1,1\nb,#N/A,1,1", {"t.csv:2", "'#N/A'"});
  check_refused("a,1,1,1\nTotal,1,1,1", {"t.csv:2", "a total"});
  check_refused("a,1,1,1\nb,1,1", {"t.csv:2", "expected 4 columns"});
  check_refused("a,1,1,1\nb,8,8,3,3,1,1,1", {"t.csv:2", "expected 4 columns"});
  check_refused("a,8,8,3,3,1,1", {"t.csv:1", "expected 8 columns"});
  check_refused("a,2,8,3,3,1,1,1", {"t.csv:1", "larger than"});
  check_refused("Layer,M,K,N\na,1,2,3", {"t.csv:1", "order"});
  check_refused("a,2000000000,2000000000,2000000000", {"t.csv:1", "2^62"});
}

TEST_CASE("each layer is run, checked and reported on its own", "[network]") {
  const TempDir folder;
  const std::string file =
      folder.write("t.csv", "Layer,M,N,K,Sparsity\nfc,130,5,200,3:4\nfc,1,140,3,\nend,7,7,7")
          .string();
  const std::string type = GENERATE("i8", "f16", "bf16", "f32");
  const Reply reply = run_checked("network", {"topology=" + file, "type=" + type});
  CHECK(reply.number("/metrics/layers") == 3);
  CHECK(reply.number("/metrics/macs") == 130 * 5 * 200 + 140 * 3 + 343);
  CHECK(reply.json("/metrics/ignored_columns") == "\"Sparsity\"");
  CHECK(reply.json("/launches/1/name") == "\"fc (line 3)\"");
  CHECK(reply.number("/launches/1/counters/tile.macs") == 140 * 3);
  CHECK(reply.json("/counters/tile.macs") == reply.json("/metrics/macs"));
}

TEST_CASE("bad rows are skipped only on request, and every mode says what was left out",
          "[network]") {
  const TempDir folder;
  const std::string file =
      "topology=" +
      folder.write("t.csv", "Layer,M,N,K,Batch\na,2,3,4,8\nb,1,,1 2\nc,5,6,7").string();
  require_failure({"run", "network", "-p", file}, 2, {"t.csv:3", "column 3"});
  const std::string mode = GENERATE("timed", "timing");
  const Reply reply =
      command({"run", "network", "-p", file, "-p", "bad_rows=skip", "--mode", mode, "--json", "-"});
  CHECK(reply.number("/metrics/macs") == 2 * 3 * 4 + 5 * 6 * 7);
  CHECK(reply.json("/metrics/skipped_lines") == "\"3\"");
  CHECK(reply.json("/metrics/ignored_columns") == "\"Batch\"");
}

TEST_CASE("SCALE-Sim's own topologies have their layers and MACs", "[network]") {
  struct Listed {
    const char* file;
    std::size_t layers;
    std::uint64_t macs;
  };
  for (const auto& [file, layers, macs] : {Listed{"GEMM_mnk/vit_s", 5, 275'165'184},
                                           {"GEMM_mnk/NCF", 12, 655'097'856},
                                           {"GEMM_mnk/gpt2", 6, 20'686'307'328},
                                           {"GEMM_mnk/unet2d", 19, 2'608'061'360'384},
                                           {"sparsity/gemm", 2, 320},
                                           {"conv_nets/alexnet", 5, 805'118'496},
                                           {"conv_nets/Resnet18", 21, 1'471'181'568},
                                           {"conv_nets/Resnet50", 54, 3'479'536'384},
                                           {"conv_nets/mobilnet_paper", 28, 551'539'642},
                                           {"conv_nets/UNet_maestro", 23, 151'583'856'896},
                                           {"translation/gpt2", 6, 20'686'307'328}}) {
    const Topology topology =
        read_topology(shared_path(std::string("topologies/") + file + ".csv"));
    CHECK(topology.layers.size() == layers);
    CHECK(topology.macs == macs);
  }
  const Topology llama = read_topology(shared_path("topologies/llama/llama3b.csv"));
  CHECK(llama.layers.size() == 51);
  CHECK(llama.ignored == Arguments{"Batch Size"});
  const auto parameter = [](const std::string& file) {
    return "topology=" + shared_path("topologies/" + file).string();
  };
  // One of its rows has a misplaced comma.
  require_failure({"run", "network", "-p", parameter("mlperf/MLPERF.csv")}, 2, {"MLPERF.csv:219"});
  std::string mlperf = read_text(shared_path("topologies/mlperf/MLPERF.csv"));
  CHECK(topology_of(mlperf.replace(mlperf.find(",1 2,"), 2, "1,")).layers.size() == 1095);
  require_failure({"run", "network", "-p", parameter("CSV/LSTM.csv")}, 2, {"LSTM.csv:2", "'B'"});
  CHECK(run_checked("network", {parameter("GEMM_mnk/vit_s.csv")}).number("/counters/tile.macs") ==
        275'165'184);
}

TEST_CASE("a network too large to hold is refused with its layer, and the way on", "[network]") {
  const TempDir folder;
  const auto with = [&](const std::string& layer) {
    return Arguments{"run", "network", "-p",
                     "topology=" + folder.write("big.csv", "Layer,M,N,K,\n" + layer).string()};
  };
  require_failure(with("big,200000,16,100000,\n"), 2, {"big.csv:2", "'big'", "--mode timing"});
  require_failure(with("a,1,1,1,\nb,20000000,1,20000000,\n"), 2, {"big.csv:3", "split it up"});
}

}  // namespace
}  // namespace hdcsim::test
