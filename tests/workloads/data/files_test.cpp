#include "workloads/data/files.hpp"

#include <cmath>
#include <random>

#include "base/file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace hdcsim::test {
namespace {

using namespace std::string_literals;
using Catch::Matchers::ContainsSubstring;

/// "2 x 1: 3 4", or the error.
std::string read_saved(const std::string& bytes, Type type = Type::f64) {
  const TempDir dir;
  try {
    const Array array = read_array(dir.write("f", bytes), type);
    std::string text = to_string(array.shape()) + ":";
    for (std::size_t i = 0; i < array.size(); ++i) text += " " + array.text(i);
    return text;
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

std::string npy(const std::string& type, const std::string& order, const std::string& shape,
                const std::string& data, char version = 1) {
  const std::string header =
      "{'descr': '" + type + "', 'fortran_order': " + order + ", 'shape': " + shape + ", }\n";
  return "\x93NUMPY"s + version + '\0' + static_cast<char>(header.size()) +
         std::string(version == 1 ? 1 : 3, '\0') + header + data;
}

TEST_CASE("CSV reads the same however it was saved") {
  for (const char* text : {
           "1.5,2,3\n4,-5,6\n",
           "\xEF\xBB\xBF 1.5, 2, 3\r\n4, -5, 6",
           "1,5;2;3\n4;-5;6\n",
           "1,5\t2\t3\n4\t\u22125\t6\n",
           "  1.5   2 3 \n4\t-5  6\n",
           "\"1,5\",\"2\",3\n+4,-5,6e0\n",
           "a,\"b,\n\"\"c\"\"\",d\n1.5,2,3,\n4,-5,6,\n",
           "Results of 2024,,\n\na,b,c\n# note\n1.5,2,3\n,,\n4,-5,6\n\n",
           "sep=;\na;b;c\n1,5;2;3\n4;-5;6\n",
           ",a,b,c\n7,1.5,2,3\n0,4,-5,6\n",
       }) {
    CAPTURE(text);
    CHECK(read_saved(text) == "2 x 3: 1.5 2 3 4 -5 6");
  }
  CHECK(read_saved("x\n1\n2\n") == "2 x 1: 1 2");
  CHECK(read_saved("1,2") == "1 x 2: 1 2");
  CHECK(read_saved("TRUE,false\n0,1\n") == "2 x 2: 1 0 0 1");
}

TEST_CASE("broken or ambiguous CSV is refused with its place") {
  for (const auto& [text, message] : std::vector<std::pair<const char*, const char*>>{
           {"1,2,3\n4,,6\n", "f:2:2: the cell in column 2 is missing"},
           {"1,2,\n4,5,6\n", "f:1:3: the cell"},
           {"1\n\"\"\n2\n", "f:2:1: the cell"},
           {"1,2\n3,4,5\n6,7,8\n", "f:1:3: this row has 2 cells"},
           {"a,b\n1,2\n3,4\n5,6,7\n", "f:4:3: this row has 3 cells"},
           {"7\n1,2\n3,4\n", "f:1:2: this row has 1 cell"},
           {"x,2\n3,4\n", "f:1:1: 'x' is not a number"},
           {"1O\n2\n", "f:1:1: '1O' is not a number"},
           {"NA,NA\n1,2\n", "f:1:1: the value is missing"},
           {"1,2\n#DIV/0!,3\n", "f:2:1:"},
           {"1,2\n\"3,4\n", "f:2: a quote is never closed"},
           {"1,234\t5\n", "decimals or thousands"},
           {"1.234;5\n", "decimals or thousands"},
           {"1,5;2.5\n", "different decimal marks"},
           {"x\n1,5\n2,5\n", "two columns, or one with decimal commas"},
           {"a,b\n1,2,3\n", "f:1: the header has 2 names"},
           {"\n", "holds no data"},
       }) {
    CHECK_THAT(read_saved(text), ContainsSubstring(message));
  }
}

TEST_CASE("numbers in CSV are exact or refused") {
  CHECK(read_saved("NaN,-Inf,-0,1e-45,1e99", Type::f32) == "1 x 5: nan -inf -0 1e-45 inf");
  CHECK(read_saved("0xFF,3.0,1e2", Type::u8) == "1 x 3: 255 3 100");
  CHECK(read_saved("18446744073709551615", Type::u64) == "1 x 1: 18446744073709551615");
  CHECK(read_saved("-9223372036854775808,9007199254740993.0", Type::i64) ==
        "1 x 2: -9223372036854775808 9007199254740993");
  for (const char* text : {"128", "-129", "1.5", "nan", "0xFF"}) {
    CHECK_THAT(read_saved(text, Type::i8), ContainsSubstring("whole numbers from -128 to 127"));
  }
  CHECK_THAT(read_saved("-1", Type::u64), ContainsSubstring("does not fit"));
  CHECK_THAT(read_saved("-9223372036854775809", Type::i64), ContainsSubstring("does not fit"));
  CHECK_THAT(read_saved("nan", Type::e2m1), ContainsSubstring("has no NaN"));
  CHECK_THAT(read_saved("0x3C00", Type::f16), ContainsSubstring("only into integer types"));
}

TEST_CASE("npy is read in every version, byte order and layout") {
  CHECK(read_saved(npy(">i2", "False", "(2,)", "\xFF\xFE\x01\0"s)) == "2: -2 256");
  CHECK(read_saved(npy("|u1", "True", "(2, 3)", "\1\4\2\5\3\6", 2)) == "2 x 3: 1 2 3 4 5 6");
  CHECK(read_saved(npy("|u1", "True", "(2, 2, 2)", "\1\5\3\7\2\6\4\10")) ==
        "2 x 2 x 2: 1 2 3 4 5 6 7 8");
  CHECK(read_saved(npy("<f2", "False", "()", "\0\x3E"s, 3)) == "1: 1.5");
  CHECK(read_saved(npy("|b1", "False", "(2,)", "\1\0"s)) == "2: 1 0");
  CHECK_THAT(read_saved(npy("<c8", "False", "(1,)", "12345678")), ContainsSubstring("type 'c8'"));
  CHECK_THAT(read_saved(npy("<f8", "False", "(4294967296, 4294967296)", "")),
             ContainsSubstring("cut short"));
  CHECK_THAT(read_saved(npy("|i1", "False", "(1,)", "\xFF"), Type::u8),
             ContainsSubstring("element 0"));
}

TEST_CASE("IDX is read in every type") {
  CHECK(read_saved("\0\0\x08\2\0\0\0\1\0\0\0\2\xFF\1"s) == "1 x 2: 255 1");
  CHECK(read_saved("\0\0\x09\1\0\0\0\1\xFF"s) == "1: -1");
  CHECK(read_saved("\0\0\x0B\1\0\0\0\1\1\0"s) == "1: 256");
  CHECK(read_saved("\0\0\x0C\1\0\0\0\1\xFF\xFF\xFF\xFE"s) == "1: -2");
  CHECK(read_saved("\0\0\x0D\1\0\0\0\1\x3F\xC0\0\0"s) == "1: 1.5");
  CHECK(read_saved("\0\0\x0E\1\0\0\0\1\x3F\xF8\0\0\0\0\0\0"s) == "1: 1.5");
  CHECK_THAT(read_saved("\0\0\x08\1\xFF\xFF\xFF\xFF\1"s), ContainsSubstring("cut short"));
  CHECK_THAT(read_saved("\0\0\x08\3\0\0"s), ContainsSubstring("cut short"));
}

TEST_CASE("written arrays of every type read back exactly") {
  const TempDir dir;
  std::mt19937_64 random(1);
  for (std::size_t t = 0; t < static_cast<std::size_t>(Type::b1); ++t) {
    Array array(static_cast<Type>(t), {50, 20});
    for (std::size_t i = 0; i < array.size(); ++i) {
      array.set_bits(i, random());
      // Drops NaN payloads and the unused bits of the narrowest formats.
      if (is_float(array.type())) array.set_value(i, array.value(i));
    }
    for (const char* name : {"a.npy", "a.CSV"}) {
      CAPTURE(name, name_of(array.type()));
      write_array(dir.path() / name, array);
      const Array copy = read_array(dir.path() / name, array.type());
      CHECK(copy.shape() == array.shape());
      CHECK(std::ranges::equal(copy.bytes(), array.bytes()));
    }
  }
}

TEST_CASE("the extension picks the format that is written") {
  const TempDir dir;
  const Array array = Array::of(Type::f32, std::vector{0.1F, 2.0F});
  write_array(dir.path() / "a.csv", array);
  CHECK(read_bytes(dir.path() / "a.csv") == "0.1\n2\n");
  write_array(dir.path() / "a.npy", array);
  CHECK(read_bytes(dir.path() / "a.npy").size() == 128 + 8);
  CHECK_THROWS_WITH(check_array_destination(dir.path() / "a.txt"), ContainsSubstring(".npy or"));
  CHECK_THROWS_WITH(check_array_destination(dir.path() / "x/a.csv"),
                    ContainsSubstring("no folder"));
}

TEST_CASE("an array keeps to its limit and its size") {
  CHECK_THROWS_WITH(Array(Type::f32, {1ULL << 32, 1ULL << 32}), ContainsSubstring("16 GiB"));
  Array array(Type::i16, {2, 3, 4});
  CHECK(array.columns() == 12);
  array.reshape({6, 4});
  CHECK(array.rows() == 6);
  CHECK_THROWS_WITH(array.reshape({5}), ContainsSubstring("6 x 4"));
}

}  // namespace
}  // namespace hdcsim::test
