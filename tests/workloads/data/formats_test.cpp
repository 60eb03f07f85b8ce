// .npz, ARFF and LIBSVM, and the formats that are named but not read.
#include <fmt/ranges.h>

#include "base/file.hpp"
#include "base/zip.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"
#include "workloads/data/files.hpp"
#include "workloads/data/npy.hpp"

namespace hdcsim::test {
namespace {

using namespace std::string_literals;
using Catch::Matchers::ContainsSubstring;

/// "2 x 1: 3 4 | a b", or the error. With `training`, the text is of test samples.
std::string samples_in(const std::string& text, DatasetRequest request = {},
                       const std::string& training = "") {
  const TempDir folder;
  try {
    const Dataset trained =
        training.empty() ? Dataset{} : read_dataset({folder.write("train", training)});
    if (!training.empty()) request.training = &trained;
    request.samples = folder.write("f", text);
    const Dataset data = read_dataset(request);
    return fmt::format("{}: {} | {}", to_string(data.features.shape()),
                       fmt::join(data.features.view<double>(), " "), fmt::join(data.labels, " "));
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

std::string pebbles(const std::string& rows, const std::string& colours = "red,'dark blue'") {
  return "% Pebbles\n@RELATION 'two kinds'\n\n@attribute size REAL\n@attribute \"the colour\" {" +
         colours +
         "}\n@attribute\tholes{5, 0}\n@attribute class { flat, 'it\\'s round' }\n@data\n" + rows;
}

TEST_CASE("ARFF reads the same, dense or sparse", "[formats]") {
  for (const char* rows : {
           "1.5,red,5,flat\n0,'dark blue',0,'it\\'s round'\n",
           "% note\r\n 1.5, red, 5, \"flat\" % why\r\n\r\n0\t\"dark blue\"\t0\t\"it's round\",{1}",
           "{0 1.5}\n{ 1 'dark blue', 2 0, 3 'it\\'s round' }\n",
       }) {
    CAPTURE(rows);
    CHECK(samples_in(pebbles(rows)) == "2 x 3: 1.5 0 5 0 1 0 | flat it's round");
  }
  CHECK(samples_in(pebbles("?,red,5,flat\n"), {.label_column = "holes", .ignore = "size"}) ==
        "1 x 2: 0 0 | 5");
  const std::string training = pebbles("1,red,5,flat\n");
  CHECK(samples_in(pebbles("2,red,0,?\n"), {}, training) == "1 x 3: 2 0 0 | ");
  CHECK_THAT(samples_in(pebbles("2,red,0,flat\n", "'dark blue',red"), {}, training),
             ContainsSubstring("'the colour' is not declared as it is for the training samples"));
}

TEST_CASE("LIBSVM fills in its zeros, and test samples keep the indices of training", "[formats]") {
  CHECK(samples_in("+1 1:0.5 3:-1\n-1\n2.0 qid:4 2:1e1 # note\n") ==
        "3 x 3: 0.5 0 -1 0 0 0 0 10 0 | 1 -1 2");
  CHECK(samples_in("# from 0\n7\n1 0:4 1:5\n", {.label_column = "0"}) == "2 x 2: 0 0 4 5 | 7 1");
  CHECK(samples_in("1 1:5\n", {}, "1 0:1 2:1\n") == "1 x 3: 0 5 0 | 1");
  std::string warned;
  CHECK(samples_in("1 0:3 2:5\n", {.warn = [&](const std::string& text) { warned = text; }},
                   "1 1:1 2:1\n") == "1 x 2: 0 5 | 1");
  CHECK_THAT(warned, ContainsSubstring("index 0 of f is left out"));
}

TEST_CASE("a table with a time in it is not taken for LIBSVM", "[formats]") {
  CHECK(samples_in("1\t12:30\t5\n2\t12:31\t6\n", {.ignore = "1"}) == "2 x 1: 1 2 | 5 6");
  CHECK(samples_in("1,5,2020-01-01 12:30\n", {.label_column = "0", .ignore = "2"}) ==
        "1 x 1: 5 | 1");
}

TEST_CASE("broken ARFF or LIBSVM is refused with its line", "[formats]") {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {pebbles("1,red,5\n"), "f:9: this row has 3 values, but 4 attributes"},
           {pebbles("1,green,5,flat\n"), "f:9: 'green' is not among the values"},
           {pebbles("x,red,5,flat\n"), "f:9: 'size' is numeric, but has 'x'"},
           {pebbles("1,red,5,flat\n?,red,5,flat\n"), "f:10: the value of 'size' is missing"},
           {pebbles("1,red,5,?\n"), "f:9: the value of 'class' is missing"},
           {pebbles("1,'red,5,flat\n"), "f:9: a quote is never closed"},
           {pebbles("1,red,5,flat,{3}\n"), "f:9: this row has a weight"},
           {pebbles("{4 1}\n"), "f:9: the indices of a sparse row must rise, from 0 up to 3"},
           {pebbles("{0 1, 2\n"), "f:9: a sparse row is"},
           {pebbles(""), "holds no data"},
           {"@relation r\n@attribute a real\n", "ends before its @data"},
           {"@relation r\n@attribute a relational\n", "f:2: the type 'relational' is not read"},
           {"@relation r\n@attribute a date\n@attribute b real\n@data\n2020,1\n", "'a' holds text"},
           {"1 1:2\n1 2:1 2:3\n", "f:2: expected LIBSVM's INDEX:VALUE"},
           {"1 1:2\n1 2:1,5\n", "f:2: expected LIBSVM's INDEX:VALUE"},
           {"1 9999999999:2\n", "at most 1048576"},
           {"1,2 1:2\n", "f:1: a LIBSVM line starts with one number"},
           {R"([{"a":1,"b":2}])", "is JSON"},
           {"1 1:nan\n", "f:1: the value of 'index 1' is missing"},
       }) {
    CHECK_THAT(samples_in(text), ContainsSubstring(message));
  }
}

TEST_CASE("an .npz gives the arrays that its names say", "[formats]") {
  const TempDir folder;
  const std::string train = npy_bytes(Array::of(Type::u8, "\1\2\11\10\2\1\10\11"s, {4, 1, 2}));
  const std::string test = npy_bytes(Array::of(Type::u8, "\11\11\1\1"s, {2, 1, 2}));
  const std::string labels = npy_bytes({"a", "\u00E4b", "a", "\u00E4b"}, {4});
  const std::string answers = npy_bytes({"\u00E4b", "a"}, {2});
  const auto archive = [&](const Arguments& names, const Arguments& arrays) {
    std::map<std::string, std::string> members;
    for (std::size_t i = 0; i < names.size(); ++i) members[names[i] + ".npy"] = arrays[i];
    return folder.write(names[0] + ".npz", zip_bytes(members)).string();
  };
  const auto result = [](Arguments parameters) {
    parameters.emplace_back("dim=256");
    const Reply reply = run_checked("classify", parameters, {"--mode", "functional"});
    return reply.json("/hashes") + reply.json("/metrics");
  };
  const std::string plain =
      result({"train=" + folder.write("a.csv", "1,2,a\n9,8,\u00E4b\n2,1,a\n8,9,\u00E4b\n").string(),
              "test=" + folder.write("b.csv", "9,9,\u00E4b\n1,1,a\n").string()});
  const Arguments four{train, labels, test, answers};
  for (const Arguments& names :
       {Arguments{"x_train", "y_train", "x_test", "y_test"},
        {"Xtrain", "Ytrain", "Xtest", "Ytest"},
        {"training_images", "training_labels", "test_images", "test_labels"}})
    CHECK(result({"train=" + archive(names, four)}) == plain);
  CHECK(result({"train=" + archive({"X", "y"}, {train, labels}),
                "test=" + archive({"arr_0", "arr_1"}, {test, answers})}) == plain);
  const std::string odd = archive({"p", "q", "x_val", "y_val"}, four);
  CHECK(result({"train=" + odd + ":p", "train_labels=" + odd + ":q.npy",
                "test=" + odd + ":x_val"}) == plain);

  const auto refused = [](const std::string& file, const Arguments& phrases) {
    require_failure({"run", "classify", "-p", "train=" + file}, 2, phrases);
  };
  refused(odd, {"holds 'p', 'q', 'x_val', 'y_val'", "p.npz:NAME"});
  require_failure({"run", "classify", "-p", "train=" + odd + ":x_val", "-p",
                   "test=" + odd + ":x_val", "--dump", "model=" + odd},
                  2, {"cannot both be"});
  refused(odd + ":r", {"has no 'r'", "'p', 'q'"});
  refused(archive({"arr_0", "arr_1", "arr_2", "arr_3"}, four), {"say which"});
  refused(archive({"data", "kinds"}, {train, labels}), {"none is named as the labels of 'data'"});
}

TEST_CASE("an archive of one array reads as that array, unless it is damaged", "[formats]") {
  const TempDir folder;
  const std::string bytes =
      zip_bytes({{"a.npy", npy_bytes(Array::of(Type::i16, std::vector<std::int16_t>{3, -4}))}});
  CHECK(read_array(folder.write("a", bytes), Type::f32).value(1) == -4);
  CHECK_THROWS_WITH(read_array(folder.write("a", bytes.substr(0, 150)), Type::f32),
                    ContainsSubstring("damaged or cut short"));
  std::string changed = bytes;
  changed[changed.find("\xFC\xFF")] = 0;
  CHECK_THROWS_WITH(read_array(folder.write("a", changed), Type::f32),
                    ContainsSubstring("a:a: its data is damaged"));
}

TEST_CASE("NumPy's own compressed archive is read", "[formats]") {
  // savez_compressed(FILE, X=array([[1.5, 2], [3, 4]], order="F"), y=["cat", "Müll"], z=[b"a",
  // b"bc"])
  const std::string file = source_dir() / "tests/workloads/data/numpy.npz";
  const Dataset data = read_dataset({file + ":X", file + ":y"});
  CHECK(fmt::format("{}", fmt::join(data.features.view<double>(), " ")) == "1.5 2 3 4");
  CHECK(data.labels == Arguments{"cat", "M\u00FCll"});
  CHECK(read_dataset({file + ":X", file + ":z"}).labels == Arguments{"a", "bc"});
}

TEST_CASE("Matrix Market is never taken for a table", "[formats]") {
  const TempDir folder;
  const auto file = folder.write(
      "a", "%%MatrixMarket matrix coordinate unsigned-integer general\n1 2 1\n1 2 7\n");
  const Array matrix = read_array(file, Type::f32);
  CHECK(fmt::format("{}", fmt::join(matrix.view<float>(), " ")) == "0 7");
  CHECK_THROWS_WITH(read_array(file, Type::i32), ContainsSubstring("only as f32"));
  CHECK_THROWS_WITH(read_dataset({file}), ContainsSubstring("is Matrix Market"));
  CHECK_THROWS_WITH(read_array(folder.write("b", "1 1:2\n"), Type::f32),
                    ContainsSubstring("is LIBSVM"));
}

TEST_CASE("a format that is not read is named, with the way in", "[formats]") {
  const auto [name, bytes, format, way] =
      GENERATE(table<std::string, std::string, std::string, std::string>(
          {{"a", "MATLAB 5.0 MAT-file Platform: posix\0\1IM"s, "MATLAB", "loadmat"},
           {"a", "\x89HDF\r\n\x1A\n\0"s, "HDF5", "h5py"},
           {"a.onnx", "\x08\x07\x12\x07pytorch", "ONNX", "topology"},
           {"a", zip_bytes({{"m/data.pkl", "\x80\x02"}, {"m/version", "3"}}), "PyTorch",
            "numpy.save"},
           {"a", "\x80\x04\x95", "pickle", "numpy.savez"},
           {"a", zip_bytes({{"xl/workbook.xml", ""}, {"x", ""}}), "Excel", "CSV"},
           {"a", zip_bytes({{"indptr.npy", ""}, {"data.npy", ""}}), "sparse matrix", "mmwrite"},
           {"a", "PAR1\x15\x04", "Parquet", "to_csv"},
           {"a", "BZh91AY&SY\1", "bzip2", "bzcat"}}));
  const TempDir folder;
  const std::string file = folder.write(name, bytes);
  require_failure({"run", "classify", "-p", "train=" + file}, 2, {file, format, way});
  require_failure({"run", "gemm", "-p", "a=" + file}, 2, {file, format, way});
  require_failure({"run", "network", "-p", "topology=" + file}, 2, {file, format, way});
}

TEST_CASE("SCALE-Sim's configuration is told from an architecture", "[formats]") {
  const TempDir folder;
  const std::string file =
      folder.write("a.cfg", "[general]\nrun_name = x\n[architecture_presets]\nArrayHeight: 8\n");
  require_failure({"run", "gemm", "--arch", file}, 2, {"SCALE-Sim", "--arch systolic-32x32"});
}

}  // namespace
}  // namespace hdcsim::test
