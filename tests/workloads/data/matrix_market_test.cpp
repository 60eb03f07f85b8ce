#include "workloads/data/matrix_market.hpp"

#include "base/error.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace hdcsim::test {
namespace {

using Floats = std::vector<float>;

Floats dense(const std::string& text) {
  const TempDir folder;
  const Array array =
      read_matrix_market(folder.write("a.mtx", "%%MatrixMarket matrix " + text)).dense();
  return {array.view<float>().begin(), array.view<float>().end()};
}

TEST_CASE("Matrix Market files of every format, field and symmetry are read", "[memory]") {
  CHECK(dense("coordinate real general\n% note\n\n2 3 3\n1 3 -.5\n2 1 1e1\n1 3 2") ==
        Floats{0, 0, 1.5, 10, 0, 0});
  CHECK(dense("Coordinate INTEGER symmetric\r\n2 2 2\r\n1\t1 3\r\n 2 1 4 \r\n") ==
        Floats{3, 4, 4, 0});
  CHECK(dense("coordinate real skew-symmetric\n2 2 1\n2 1 4\n") == Floats{0, -4, 4, 0});
  CHECK(dense("coordinate pattern symmetric\n2 2 1\n2 1\n") == Floats{0, 1, 1, 0});
  CHECK(dense("coordinate real general\n1 2 0\n") == Floats{0, 0});
  CHECK(dense("array real general\n2 3\n1\n2\n3\n4\n5\n6\n") == Floats{1, 3, 5, 2, 4, 6});
  CHECK(dense("array integer symmetric\n2 2\n1\n2\n3\n") == Floats{1, 2, 2, 3});
  CHECK(dense("array real skew-symmetric\n3 3\n1\n2\n3\n") == Floats{0, -1, -2, 1, 0, -3, 2, 3, 0});
}

TEST_CASE("a bad Matrix Market file is refused with its line and the cause", "[memory]") {
  const auto [text, message] = GENERATE(table<std::string, std::string>(
      {{"coordinate complex general\n", "a.mtx:1: 'complex' is not supported"},
       {"array pattern general\n", "a.mtx:1: an array cannot"},
       {"coordinate real general\n", "a.mtx:1: the file ends before"},
       {"coordinate real general\n2 -2 0\n", "a.mtx:2: the number of columns is '-2'"},
       {"coordinate real symmetric\n2 3 0\n", "a.mtx:2: a matrix of 2 x 3 cannot"},
       {"coordinate real general\n2 2 1\n0 1 1\n", "a.mtx:3: the row is '0'"},
       {"coordinate real general\n2 2 1\n1 3 1\n", "a.mtx:3: the column is '3'"},
       {"coordinate real general\n2 2 1\n1 1\n", "a.mtx:3: expected a row, a column and a value"},
       {"coordinate real general\n2 2 1\n1 1 1,234\n", "a.mtx:3: '1,234' is not a number"},
       {"coordinate real general\n2 2 1\n1 1 1e300\n", "a.mtx:3: 1e300 does not fit"},
       {"coordinate real general\n2 2 999999999999\n1 1 1\n", "a.mtx:3: the file ends after 1 of"},
       {"coordinate real general\n2 2 1\n1 1 1\n2 2 1\n", "a.mtx:4: there are more than"},
       {"coordinate real skew-symmetric\n2 2 1\n1 1 1\n", "a.mtx:3: a skew-symmetric"}}));
  CHECK_THROWS_WITH(dense(text), Catch::Matchers::ContainsSubstring(message));
}

}  // namespace
}  // namespace hdcsim::test
