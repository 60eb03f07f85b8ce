#include <map>
#include <set>

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "workloads/data/files.hpp"

namespace hdcsim::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// "1 2 > a; 3 4 > b; ", or the error.
std::string read(const std::string& samples, const std::string& labels = "",
                 const std::string& label_column = "", const std::string& ignore = "",
                 std::size_t limit = 0) {
  const TempDir dir;
  try {
    const Dataset dataset =
        read_dataset({dir.write("x", samples), labels.empty() ? "" : dir.write("y", labels),
                      label_column, ignore, limit});
    std::string text;
    const std::size_t columns = dataset.features.columns();
    for (std::size_t row = 0; row < dataset.labels.size(); ++row) {
      for (std::size_t i = 0; i < columns; ++i)
        text += dataset.features.text(row * columns + i) + " ";
      text += "> " + dataset.labels[row] + "; ";
    }
    return text;
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

std::size_t classes(const Dataset& dataset) {
  return std::set(dataset.labels.begin(), dataset.labels.end()).size();
}

Dataset fashion_mnist(std::size_t limit) {
  const std::filesystem::path folder = "/usr/share/datasets/fashion-mnist";
  return read_dataset({folder / "train-images-idx3-ubyte.gz", folder / "train-labels-idx1-ubyte.gz",
                       "", "", limit});
}

TEST_CASE("labels and ignored columns are found by name or index") {
  CHECK(read("1,2,red fox\n3,4,3.0\n") == "1 2 > red fox; 3 4 > 3; ");
  CHECK(read("Kind,id,a,note\nu,p1,1,\nv,p2,2,ok\nv,p3,3,\n", "", "kind", "ID, -1", 2) ==
        "1 > u; 2 > v; ");
  CHECK(read("400,410,label\n3,4,b\n") == "3 4 > b; ");
  CHECK(read("0,1,y\n3,4,n\n5,6,y\n") == "0 1 > y; 3 4 > n; 5 6 > y; ");
  CHECK(read("1,2\n3,4\n", "", "0") == "2 > 1; 4 > 3; ");
  CHECK_THAT(read("a,kind\n1,2\n", "", "knid"), ContainsSubstring("did you mean 'kind'"));
  CHECK_THAT(read("1,2\n", "", "2"), ContainsSubstring("has no column 2"));
  CHECK_THAT(read("1,2,3\n", "", "", "2"), ContainsSubstring("both the label and ignored"));
}

TEST_CASE("a broken sample is reported and never dropped") {
  CHECK_THAT(read("1,nan,a\n"), ContainsSubstring("x:1:2: a feature must be finite"));
  CHECK_THAT(read("1,2,a\n3,4,\n"), ContainsSubstring("x:2:3: the cell"));
  CHECK_THAT(read(",,a\n3,4,b\n"), ContainsSubstring("x:1"));
  CHECK_THAT(read("?,?,a\n3,4,b\n"), ContainsSubstring("x:1:1: the value is missing"));
  CHECK_THAT(read("p,2,a\nq,4,b\n"), ContainsSubstring("'ignore'"));
}

TEST_CASE("labels may have a file of their own") {
  for (const char* labels :
       {"a 1\nb 2\n", "Label\na 1\nb 2\n", "a 1,b 2\n", ",y\n0,a 1\n1,b 2\n"}) {
    CHECK(read("1,2\n3,4\n", labels) == "1 2 > a 1; 3 4 > b 2; ");
  }
  CHECK(read("1\n2\n3\n", "a\n7\nb\u00A0c\n") == "1 > a; 2 > 7; 3 > b c; ");
  CHECK(read("1\n2\n", "digit\n7.0\n8\n") == "1 > 7; 2 > 8; ");
  CHECK(read("1\n2\n", "id,kind\n1,a\n2,b\n", "kind") == "1 > a; 2 > b; ");
  CHECK_THAT(read("1\n2\n", "0,1\n1,0\n"), ContainsSubstring("has 2 columns"));
  CHECK_THAT(read("1\n2\n", "a\nb\nc\n", "", "", 1), ContainsSubstring("has 3 labels"));
}

TEST_CASE("samples and labels may be npy") {
  const TempDir dir;
  const auto x = dir.path() / "x.npy";
  const auto y = dir.path() / "y.npy";
  write_array(x, Array::of(Type::i32, std::vector{1, 2, 3, 4}, {2, 2}));
  write_array(y, Array::of(Type::f32, std::vector{7.0F, 0.1F}));
  CHECK(read_dataset({x, y, "", ""}).labels == std::vector<std::string>{"7", "0.1"});
  CHECK(read_dataset({x, "", "", ""}).labels == std::vector<std::string>{"2", "4"});
}

TEST_CASE("the first images of Fashion-MNIST flatten to rows") {
  const Dataset dataset = fashion_mnist(3);
  CHECK(dataset.features.shape() == Array::Shape{3, 784});
  CHECK(dataset.labels == std::vector<std::string>{"9", "0", "0"});
}

TEST_CASE("all of Fashion-MNIST has ten equal classes", "[.full]") {
  std::map<std::string, int> counts;
  for (const std::string& label : fashion_mnist(0).labels) ++counts[label];
  REQUIRE(counts.size() == 10);
  for (const auto& entry : counts) CHECK(entry.second == 6000);
}

TEST_CASE("published data sets have their documented sizes") {
  const Dataset digits = read_dataset({shared_path("data/optdigits/optdigits.tra"), "", "", ""});
  CHECK(digits.features.shape() == Array::Shape{3823, 64});
  CHECK(classes(digits) == 10);
  const Dataset ctg = read_dataset({shared_path("data/ctg/ctg.csv"), "", "nsp", "class"});
  CHECK(ctg.features.shape() == Array::Shape{2126, 21});
  CHECK(classes(ctg) == 3);
  const Dataset emg = read_dataset({shared_path("data/emg/patient_1_train_data"),
                                    shared_path("data/emg/patient_1_train_labels"), "", ""});
  CHECK(emg.features.shape() == Array::Shape{368, 1024});
  CHECK(classes(emg) == 5);
}

}  // namespace
}  // namespace hdcsim::test
