// The accuracy that the classifiers must reach on public data sets.
#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"

namespace hdcsim::test {
namespace {

double accuracy(const std::string& workload, Arguments data, const Arguments& parameters) {
  data.insert(data.end(), parameters.begin(), parameters.end());
  return run_checked(workload, data, {"--mode", "functional"}).number("/metrics/accuracy");
}

/// Takes the figure as an argument, since a skip from inside an assertion would count as a failure.
void check_floor(double reached, double floor) { CHECK(reached >= floor); }

std::string shared(const std::string& name) { return "=" + shared_path("data/" + name).string(); }

double on_fashion(const Arguments& parameters) {
  const std::string data = "=/usr/share/datasets/fashion-mnist/";
  return accuracy(
      "classify",
      {"train" + data + "train-images-idx3-ubyte.gz",
       "train_labels" + data + "train-labels-idx1-ubyte.gz",
       "test" + data + "t10k-images-idx3-ubyte.gz",
       "test_labels" + data + "t10k-labels-idx1-ubyte.gz", "train_limit=2000", "test_limit=1000"},
      parameters);
}

double on_optdigits(const Arguments& parameters) {
  const std::string data = shared("optdigits") + "/optdigits";
  return accuracy("classify", {"train" + data + ".tra", "test" + data + ".tes", "levels=17"},
                  parameters);
}

double on_ctg(const std::string& seed) {
  return accuracy("classify", {"train" + shared("ctg/ctg.csv"), "label=NSP", "ignore=CLASS"},
                  {"test_every=5", "levels=21", "epochs=20", seed});
}

double on_emg(const std::string& seed) {
  const std::string data = shared("emg") + "/patient_1_";
  return accuracy("classify",
                  {"train" + data + "train_data", "train_labels" + data + "train_labels",
                   "test" + data + "test_data", "test_labels" + data + "test_labels"},
                  {"channels=4", "levels=21", seed});
}

double on_languages(const Arguments& parameters) {
  return accuracy("language",
                  {"train" + shared("languages/train"), "test" + shared("languages/test")},
                  parameters);
}

double on_graphs(const std::string& name, const std::string& seed) {
  return accuracy("graph-classify", {"graphs" + shared("graphs/" + name)}, {seed});
}

TEST_CASE("classify reaches 64% on Fashion-MNIST", "[hdc]") { check_floor(on_fashion({}), 0.64); }
TEST_CASE("classify reaches 87% on optdigits", "[hdc]") { check_floor(on_optdigits({}), 0.87); }
TEST_CASE("retraining reaches 89% on cardiotocograms", "[hdc]") {
  check_floor(on_ctg("seed=1"), 0.89);
}
TEST_CASE("ids for channels reach 96% on EMG", "[hdc]") { check_floor(on_emg("seed=1"), 0.96); }
TEST_CASE("graph-classify reaches 81% on MUTAG", "[hdc]") {
  check_floor(on_graphs("MUTAG", "seed=1"), 0.81);
}
TEST_CASE("language reaches 93.5% on the first hundred sentences", "[hdc]") {
  check_floor(on_languages({"train_bytes=100000", "test_limit=100"}), 0.935);
}

TEST_CASE("classify's floors hold over three seeds", "[.full][floors]") {
  const std::string seed = GENERATE("seed=1", "seed=2", "seed=3");
  check_floor(on_fashion({seed}), 0.64);
  check_floor(on_fashion({seed, "epochs=20"}), 0.77);
  check_floor(on_optdigits({seed}), 0.87);
  check_floor(on_optdigits({seed, "epochs=20"}), 0.92);
  check_floor(on_optdigits({seed, "epochs=20", "encoder=projection"}), 0.92);
  check_floor(on_ctg(seed), 0.89);
  check_floor(on_emg(seed), 0.96);
}

TEST_CASE("language's floors hold over three seeds", "[.full][floors]") {
  const std::string seed = GENERATE("seed=1", "seed=2", "seed=3");
  const std::string part = "train_bytes=100000";
  check_floor(on_languages({seed, part}), 0.96);
  check_floor(on_languages({seed, part, "n=4"}), 0.96);
  check_floor(on_languages({seed, part, "test_limit=100"}), 0.935);
  const double with_faults = on_languages({seed, part, "class_faults=0.1"});
  CHECK(with_faults > 0.9);
  check_floor(on_languages({seed, "n=4", "class_type=integer"}), 0.973);
}

TEST_CASE("graph-classify's floors hold over three seeds", "[.full][floors]") {
  const std::string seed = GENERATE("seed=1", "seed=2", "seed=3");
  check_floor(on_graphs("MUTAG", seed), 0.81);
  check_floor(on_graphs("PROTEINS_full", seed), 0.69);
}

}  // namespace
}  // namespace hdcsim::test
