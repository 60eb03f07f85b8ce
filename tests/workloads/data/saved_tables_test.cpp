// One data set as pandas, NumPy, R and spreadsheets save it. Each file gives the clean file's
// predictions, or a message that names the cause.
#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "base/file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"
#include "workloads/job/seeded_random.hpp"

namespace hdcsim::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// The header, then a line for each of 60 samples. In `row`, {0} to {2} are features, {3} is the
/// label and {4} its name; {5} and {6} count from 0 and from 1, and {7} is a shuffled index.
std::string table_of(const std::string& header, const std::string& row) {
  SeededRandom random(1, "samples");
  std::string text = header.empty() ? "" : header + "\n";
  for (int i = 0; i < 60; ++i) {
    const int label = i % 3;
    std::array<std::uint64_t, 3> x{random.below(7), random.below(7), random.below(7)};
    x.at(label) += 3;
    text += fmt::format(fmt::runtime(row + "\n"), x[0], x[1], x[2], label,
                        std::array{"ash tree", "beech", "cedar"}.at(label), i, i + 1, i * 7 % 60);
  }
  return text;
}

const std::string kClean = table_of("a,b,c,label", "{0},{1},{2},{3}");

struct Classified {
  Reply reply;
  std::string predictions;

  /// The error, or else the warnings.
  [[nodiscard]] std::string messages() const {
    return reply.status == 0 ? reply.json("/warnings") : reply.err;
  }
};

using NamedTexts = std::vector<std::pair<std::string, std::string>>;

/// Each text is saved, and given as the parameter of its name.
Classified classified(const NamedTexts& files, const Arguments& parameters = {"dim=256"},
                      const std::string& workload = "classify") {
  const TempDir folder;
  const std::string dump = (folder.path() / "predictions.csv").string();
  Arguments arguments{"run", workload, "--mode=functional",  "--json",
                      "-",   "--dump", "predictions=" + dump};
  for (const auto& [name, text] : files)
    arguments.insert(arguments.end(), {"-p", name + "=" + folder.write(name, text).string()});
  for (const std::string& parameter : parameters)
    arguments.insert(arguments.end(), {"-p", parameter});
  const Reply reply = command(arguments);
  return {reply, reply.status == 0 ? read_text(dump) : ""};
}

void check_same(const Classified& saved, const Classified& clean) {
  REQUIRE(saved.messages() == "[]");
  CHECK(saved.predictions == clean.predictions);
  CHECK(saved.reply.json("/metrics") == clean.reply.json("/metrics"));
}

TEST_CASE("a data set gives one result however it was saved", "[tables]") {
  const Classified clean = classified({{"train", kClean}});
  for (const auto& [header, row] : NamedTexts{
           // pandas
           {",a,b,c,label", "{7},{0},{1},{2},{3}"},
           {",0,1,2,3", "{5},{0}.0,{1}.0,{2}.0,{3}.0"},
           {",0,1,2,kind", "{5},{0},{1},{2},{4}"},
           {"0,1,2,3", "{0},{1},{2},{3}"},
           {"0,1,2,y", "{0},{1},{2},{3}"},
           {"0,1,2,tree", "{0},{1},{2},{4}"},
           {"label,0,1,2", "{3},{0},{1},{2}"},
           {"Label,a,b,c", "{3},{0},{1},{2}"},
           {"a,label,b,c", "{0},{4},{1},{2}"},
           {" a b c label", "{5} {0} {1} {2} {3}"},
           // NumPy
           {"", "{0}.000e+00 {1}.000e+00 {2}.000e+00 {3}.000e+00"},
           {"# a b c label", "{0} {1} {2} {3}"},
           {"# label,a,b,c", "{3},{0},{1},{2}"},
           {"label,w,x,y", "{3},{0},{1},{2}"},
           {"# trees of May", "{0},{1},{2},{3}"},
           // R
           {R"("","V1","V2","V3","V4")", R"("{6}",{0},{1},{2},"{4}")"},
           {R"("";"a";"b";"c";"kind")", R"("{6}";{0},5;{1},5;{2},5;{3})"},
           {R"("a" "b" "c" "kind")", R"("{6}" {0} {1} {2} "{4}")"},
           {"a\tb\tc\tkind", "{6}\t{0}\t{1}\t{2}\t{4}"},
           // Spreadsheets
           {"sensor 0\tsensor 1\tsensor 2\tKind", "{0}\t{1}\t{2}\t{3}"},
           {"", "{0}\t{1}\t{2}\tclass {3}"},
           {"\xEF\xBB\xBFlabel;x;y;z\r", "{4};{0};{1};{2}\r"},
           {"x,y,z,activity", "{0},{1},{2},{3}"},
       }) {
    CAPTURE(header, row);
    check_same(classified({{"train", table_of(header, row)}}), clean);
  }
  for (const auto& [header, row] : NamedTexts{{"", "{3}"},
                                              {"tree", "{4}"},
                                              {"0", "{4}"},
                                              {",0", "{5},{3}"},
                                              {R"("x")", R"("{6}" "{4}")"},
                                              {"id,label", "{6},{3}"}}) {
    for (const char* names : {"", "a,b,c", "0,1,2"}) {
      CAPTURE(header, row, names);
      check_same(classified({{"train", table_of(names, "{0},{1},{2}")},
                             {"train_labels", table_of(header, row)}}),
                 clean);
    }
  }
}

TEST_CASE("a test file is not misread for a remark, a first row or a lost feature", "[tables]") {
  const std::string row = "{0} {1} {2} {3}";
  check_same(classified({{"train", table_of("# trees for training only", row)},
                         {"test", table_of("# only trees for testing", row)}}),
             classified({{"train", kClean}, {"test", kClean}}));
  CHECK_THAT(classified({{"train", kClean}, {"test", table_of("", "{0},{1},{3}")}}).messages(),
             ContainsSubstring("lacks a feature"));
  CHECK_THAT(classified({{"train", table_of("0,1,2,label", "{0},{1},{2},{3}")},
                         {"test", table_of("2,0,1", "{0},{1},{2}")}})
                 .messages(),
             ContainsSubstring("reorders the columns"));
}

TEST_CASE("a table that would give a meaningless score says why", "[tables]") {
  for (const auto& [header, row, message] : std::vector<std::array<std::string, 3>>{
           {"", "{3},{0},{1},0", "are all '0'"},
           {"", "{0},{1},{2}.{6}1", "give -p label=COLUMN or -p train_labels=FILE"},
           {"", "{0},{1},{2},{3}.5", "fractions, such as 0.5"},
           {"", "{0},{1},{2},{7}", "60 classes of 60 rows"},
           {"", "{5},{0},{1},{2},{3}", "column 0 of train only numbers the rows"},
           {"", "{7},{0},{1},{2},{3}", "-p ignore=0"},
           {"", "{7}{3},{0},{1},{2},{3}\n{7}5,{0},{1},{2},{3}", "-p ignore=0"},
           {"a,ID,b,c,label", "{0},{6}00,{1},{2},{3}", "column 1 ('ID')"},
           {"", "{3},{0},{1},{2}", "column 0 looks more like one"},
           {"a,class,b,c", "{0},{3},{1},{2}", "column 1 ('class') looks more like one"},
           {"tree,a,b,c", "{3},{0},{1},{2}", "column 0 ('tree') looks more like one"},
           {"digit,p1,p2,p3", "{3},{0},{1},{2}", "column 0 ('digit') looks more like one"},
           {"class,w,x,y", "{3},{0},{1},{2}", "column 0 ('class') looks more like one"},
           {"label,a,b,class", "{0},{1},{2},{3}", "the last ('class') could be too"},
           {"# label is the last", "{0} {1} {2} {3}", "a comment in train is read as its header"},
           {"400,410,420,kind", "{0},{1},{2},{3}", "if it is a header"},
           {"0,1,2", "{0},{1},{3}", "counts the columns from 0"},
           {"1,1,1,NA\n1,1,1,NA", "{0},{1},{2},{3}", "'NA' is taken for a class"},
           {R"("a" "b" "c" "kind")", R"("{7}" {0} {1} {2} {3})", "without row names"},
       }) {
    CAPTURE(header, row);
    CHECK_THAT(classified({{"train", table_of(header, row)}}).messages(),
               ContainsSubstring(message));
  }
  CHECK(classified({{"train", table_of("", "{0},{1},{2}.{6}1")}}).reply.status == 2);
  CHECK(
      classified({{"train", table_of("a,class,b,c", "{0},{3},{1},{2}")}}, {"dim=64", "label=class"})
          .messages() == "[]");
}

TEST_CASE("a class that one side lacks is named", "[tables]") {
  const std::string sorted = "1,a\n1,a\n3,b\n3,b\n5,c\n5,c\n";
  const std::string workload = GENERATE("classify", "mlp", "stochastic");
  const auto messages = [&](const Arguments& limits) {
    return classified({{"train", sorted}, {"test", sorted}}, limits, workload).messages();
  };
  CHECK(messages({}) == "[]");
  CHECK_THAT(messages({"train_limit=4"}), ContainsSubstring("no training samples of class 'c'"));
  CHECK_THAT(messages({"test_limit=2"}),
             ContainsSubstring("no test samples of class 'b' and 1 more"));
  CHECK_THAT(messages({"train_limit=4", "test_limit=4"}),
             ContainsSubstring("leave no sample of class 'c'"));
}

TEST_CASE("test samples follow the training columns, or say why they cannot", "[tables]") {
  const auto tested = [](const std::string& header, const std::string& row) {
    return classified(
        {{"train", table_of("label,a,b,c", "{3},{0},{1},{2}")}, {"test", table_of(header, row)}});
  };
  const Classified clean = tested("label,a,b,c", "{3},{0},{1},{2}");
  check_same(tested("c,LABEL,a,b", "{2},{3},{0},{1}"), clean);
  check_same(tested("", "{3},{0},{1},{2}"), clean);
  check_same(classified({{"train", table_of("0,1,2,y", "{0},{1},{2},{3}")},
                         {"test", table_of("y,2,1,0", "{3},{2},{1},{0}")}}),
             clean);
  for (const auto& [header, row, message] : std::vector<std::array<std::string, 3>>{
           {"label,a,z,c", "{3},{0},{1},{2}", "matched by position"},
           {"truth,a,b,c", "{3},{0},{1},{2}", "taken from 'truth'"},
           {"label,a,b,c,note", "{3},{0},{1},{2},x", "'note' of test is left out"}}) {
    const Classified doubted = tested(header, row);
    CHECK_THAT(doubted.messages(), ContainsSubstring(message));
    CHECK(doubted.predictions == clean.predictions);
  }
  CHECK_THAT(tested("label,c,b,z", "{3},{2},{1},{0}").reply.err,
             ContainsSubstring("no column 'a'"));
  CHECK_THAT(tested("label,a,c", "{3},{0},{2}").reply.err, ContainsSubstring("no column 'b'"));
}

TEST_CASE("queries without labels get predictions and no accuracy", "[tables]") {
  const std::string workload = GENERATE("classify", "mlp", "stochastic");
  const auto tested = [&](const std::string& test) {
    return classified({{"train", kClean}, {"test", test}}, {}, workload);
  };
  const std::string expected = tested(kClean).predictions;
  for (const std::string& test : {table_of("", "{0},{1},{2}"), table_of("c,a,b", "{2},{0},{1}")}) {
    const Classified queries = tested(test);
    REQUIRE(queries.messages() == "[]");
    CHECK(queries.predictions == expected);
    CHECK(queries.reply.number("/metrics/tests") == 60);
    CHECK(queries.reply.json("/data/test/labels") == "null");
    CHECK_THAT(queries.reply.json("/metrics"),
               !ContainsSubstring("\"accuracy") && !ContainsSubstring("reference_accuracy"));
  }
}

TEST_CASE("queries need a header if the label's absence would shift an ignored column",
          "[tables]") {
  CHECK_THAT(classified({{"train", table_of("", "{3},{5},{0},{1}")},
                         {"test", table_of("", "{5},{0},{1}")}},
                        {"label=0", "ignore=1"})
                 .reply.err,
             ContainsSubstring("ignore columns by name"));
}

TEST_CASE("a run says how it read its data", "[tables]") {
  const TempDir folder;
  const std::string train =
      "train=" + folder.write("trees.csv", table_of("a,label,b,c", "{0},<{4}>,{1},{2}")).string();
  const std::string page = (folder.path() / "page.html").string();
  const Reply reply = run_checked("classify", {train, "dim=64"}, {"--html", page});
  CHECK(reply.json("/data/train/file") == R"("trees.csv")");
  CHECK(reply.number("/data/train/rows") == 48);
  CHECK(reply.number("/data/test/rows") == 12);
  CHECK(reply.number("/data/train/features") == 3);
  CHECK(reply.number("/data/train/label_column") == 1);
  CHECK(reply.json("/data/classes") == R"(["<ash tree>","<beech>","<cedar>"])");
  CHECK_THAT(read_text(page), ContainsSubstring("from 0: &#60;ash tree&#62;"));
  CHECK_THAT(command({"run", "classify", "-p", train, "-p", "dim=64"}).out,
             ContainsSubstring("train  trees.csv    48         3  column 1, 'label'        3"));
  CHECK(run_checked("graph-classify", {"dim=64"}).number("/data/graphs/rows") == 90);
}

TEST_CASE("a corpus warns of a stray file, and takes a file of queries", "[tables]") {
  const TempDir folder;
  for (const std::string part : {"train/", "test/"}) {
    folder.write(part + "en.txt", "the other thing\n");
    folder.write(part + "fi.txt", "kukka kaali\n");
  }
  const auto tested = [&](const std::string& test) {
    return classified({},
                      {"dim=512", "train=" + (folder.path() / "train").string(),
                       "test=" + (folder.path() / test).string()},
                      "language");
  };
  CHECK(tested("test").messages() == "[]");
  folder.write("queries", "kaali\nother\n");
  CHECK(tested("queries").predictions == "1\n0\n");
  const std::string stray = GENERATE("README.txt", "desktop.ini");
  folder.write("train/" + stray, "notes");
  CHECK_THAT(tested("test").messages(), ContainsSubstring(stray + " is taken for a language"));
}

TEST_CASE("an array warns of a header or an index that was read as data", "[tables]") {
  const TempDir folder;
  const auto warnings = [&](const std::string& text) {
    return run_checked("gemm", {"a=" + folder.write("a.csv", text).string(), "n=4"})
        .json("/warnings");
  };
  CHECK(warnings(table_of(",0,1,2", "{5},{0},{1},{2}")) == "[]");
  CHECK(warnings("0,1,2\n3,4,5\n") == "[]");
  CHECK_THAT(warnings(table_of("0,1,2", "{0}.5,{1},{2}")), ContainsSubstring("header=False"));
  CHECK_THAT(warnings(table_of("", "{5},{0},{1}")), ContainsSubstring("only numbers the rows"));
  CHECK_THAT(warnings("3,14\n2,05\n"), ContainsSubstring("decimal comma"));
  require_failure({"run", "gemm", "-p", "a=" + folder.write("a.csv", "5,6,7\n").string(), "-p",
                   "b=" + folder.write("b.csv", "0,1,2\n7,7,7\n8,8,8\n9,9,9\n").string()},
                  2, {"shapes do not fit", "header=False"});
}

TEST_CASE("a training that diverged says so", "[tables]") {
  const auto messages = [](Arguments parameters) {
    parameters.insert(parameters.end(), {"train_limit=32", "test_limit=8", "hidden=127"});
    return classified({}, parameters, "mlp").messages();
  };
  CHECK_THAT(messages({"batch=2", "rate=1.0"}), ContainsSubstring("training diverged"));
  // After one step, only the test's outputs show it.
  CHECK_THAT(messages({"batch=32", "epochs=1", "rate=100"}),
             ContainsSubstring("training diverged"));
  CHECK(messages({"rate=0.05"}) == "[]");
}

}  // namespace
}  // namespace hdcsim::test
