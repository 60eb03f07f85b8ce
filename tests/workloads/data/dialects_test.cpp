// However a table was saved, it gives the clean file's result or a message.
#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"
#include "workloads/data/files.hpp"
#include "workloads/data/matrix_market.hpp"
#include "workloads/job/seeded_random.hpp"
#include "workloads/shipped/network/topology.hpp"

namespace hdcsim::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Cells = std::vector<std::vector<std::string>>;

/// Eighths of the odd numbers have three decimals, which could be thousands, so these are quarters.
Array random_matrix(SeededRandom& random) {
  Array array(Type::f64, {3 + random.below(6), 2 + random.below(5)});
  for (double& value : array.view<double>())
    value = (static_cast<double>(random.below(40000)) - 20000) / 4;
  return array;
}

Cells cells_of(const Array& array) {
  Cells rows(array.rows());
  for (std::size_t i = 0; i < array.size(); ++i) rows[i / array.columns()].push_back(array.text(i));
  return rows;
}

std::string encoded(const std::string& ascii, std::uint64_t encoding) {
  if (encoding < 2) return (encoding == 0 ? "" : "\xEF\xBB\xBF") + ascii;
  std::string bytes = encoding == 2 ? "\xFF\xFE" : "\xFE\xFF";
  for (const char c : ascii) bytes += encoding == 2 ? std::string{c, 0} : std::string{0, c};
  return bytes;
}

std::string saved_somehow(Cells rows, SeededRandom& random) {
  const auto toss = [&] { return random.below(2) == 0; };
  const std::string delimiter = std::array{",", ", ", ";", "\t", "|"}[random.below(5)];
  const std::string line_end = std::array{"\n", "\r\n", "\r"}[random.below(3)];
  const std::string quote = toss() ? "\"" : "";
  const bool decimal_commas = (delimiter[0] != ',' || !quote.empty()) && toss();
  std::string text;
  if (toss()) {
    rows.insert(rows.begin(),
                std::vector<std::string>(rows[0].size(), toss() ? "Width" : "MASS IN KG"));
    if (toss()) text = "Measurements of May" + line_end;
  }
  for (std::vector<std::string>& row : rows) {
    for (std::string& cell : row) {
      if (decimal_commas) std::ranges::replace(cell, '.', ',');
      text += fmt::format("{0}{1}{2}{1}", &cell == row.data() ? "" : delimiter, quote, cell);
    }
    text += line_end;
    if (random.below(8) == 0) text += (toss() ? "" : "# a note") + line_end;
  }
  return encoded(text, random.below(4));
}

TEST_CASE("a random table reads the same in a random dialect", "[dialects]") {
  const TempDir folder;
  for (int seed = 0; seed < 1000; ++seed) {
    SeededRandom random(seed, "dialect");
    const Array array = random_matrix(random);
    const std::string bytes = saved_somehow(cells_of(array), random);
    INFO("seed " << seed << "\n" << bytes);
    const Array copy = read_array(folder.write(std::to_string(seed), bytes), Type::f64);
    REQUIRE(copy.shape() == array.shape());
    REQUIRE(std::ranges::equal(copy.bytes(), array.bytes()));
  }
}

TEST_CASE("a missing cell or a ragged row is refused in any dialect", "[dialects]") {
  const TempDir folder;
  for (int seed = 0; seed < 1000; ++seed) {
    SeededRandom random(seed, "damage");
    Cells rows = cells_of(random_matrix(random));
    std::vector<std::string>& row = rows[random.below(rows.size())];
    if (seed % 3 == 0) row[random.below(row.size())].clear();
    if (seed % 3 == 1) row.pop_back();
    if (seed % 3 == 2) row.emplace_back("7");
    const std::string bytes = saved_somehow(rows, random);
    INFO("seed " << seed << "\n" << bytes);
    REQUIRE_THROWS_WITH(read_array(folder.write(std::to_string(seed), bytes), Type::f64),
                        Catch::Matchers::Matches(R"(.*/\d+:\d+.*)"));
  }
}

TEST_CASE("a header alone is named as such, and no-break spaces part a matrix's fields",
          "[dialects]") {
  const TempDir folder;
  CHECK_THROWS_WITH(read_array(folder.write("t", "a,b\n"), Type::f64),
                    ContainsSubstring("t:1: holds a header, but no data"));
  const Array matrix = read_array(
      folder.write("m",
                   "%%MatrixMarket\u00A0matrix coordinate real general\n1 2 1\n1\u00A02\u00A05\n"),
      Type::f32);
  CHECK(matrix.value(1) == 5);
}

TEST_CASE("a topology whose named columns were moved is refused", "[dialects]") {
  const TempDir folder;
  for (const char* text : {"Layer,IFMAP Height,IFMAP Width,Filter Height,Filter Width,Num "
                           "Filter,Channels,Strides\na,8,8,3,3,16,1,1",
                           "k,n,m,layer\n1,2,3,4"}) {
    CHECK_THROWS_WITH(read_topology(folder.write("t", text)),
                      ContainsSubstring("t:1: the columns must be in the order"));
  }
}

TEST_CASE("one label spelt in two ways is refused", "[dialects]") {
  const TempDir folder;
  const auto classify = [&](const std::string& first, const std::string& second) {
    return Arguments{"run",
                     "classify",
                     "--mode=functional",
                     "-p",
                     "dim=64",
                     "-p",
                     "train=" + folder.write("train", "1," + first + "\n2,other\n").string(),
                     "-p",
                     "test=" + folder.write("test", "1," + second + "\n").string()};
  };
  for (const auto& [first, second] :
       std::vector<std::pair<std::string, std::string>>{{"oak", "OAK"},
                                                        {">50K", ">50K."},
                                                        {"oak", "\uFF4Fak"},
                                                        {"caf\u00E9", "cafe\u0301"},
                                                        {"\u00C9pi", "\u00E9pi"}}) {
    require_failure(classify(first, second), 2,
                    {"'" + first + "'", "'" + second + "'", "two ways"});
  }
  CHECK(command(classify("a", "A")).status == 0);
  CHECK(command(classify("p\u00EAche", "p\u00E8che")).status == 0);
}

TEST_CASE("test samples follow the names of the training columns", "[dialects]") {
  const TempDir folder;
  const std::string train = folder.write("train", "a,b,c,kind\n9,0,0,x\n0,9,0,y\n0,0,9,z\n");
  const std::string test = folder.write("test", "B,C,A,kind\n0,0,9,x\n9,0,0,y\n0,9,0,z\n");
  CHECK(run_checked("classify", {"train=" + train, "test=" + test}).number("/metrics/accuracy") ==
        1);
}

}  // namespace
}  // namespace hdcsim::test
