#include "isa/numbers/formats.hpp"

#include <bit>
#include <cmath>

#include "base/file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "workloads/data/csv_table.hpp"

namespace hdcsim::test {
namespace {

CsvTable published(const std::string& kind, Type type) {
  const std::string name = kind + "_" + std::string(type == Type::f16 ? "fp16" : name_of(type));
  return {read_text(shared_path("numerics/" + name + ".csv")), name};
}

std::uint64_t hex(std::string_view cell) { return std::stoull(std::string(cell), nullptr, 16); }

TEST_CASE("every code of the MX formats decodes as in ml_dtypes") {
  for (const Type type : {Type::e4m3, Type::e5m2, Type::e2m3, Type::e3m2, Type::e2m1, Type::e8m0}) {
    const CsvTable table = published("decode", type);
    REQUIRE(table.rows() >= 16);
    for (std::size_t i = 0; i < table.rows(); ++i) {
      const CsvRow row = table.row(i);
      CAPTURE(table.file(), row.line);
      const double actual = decode(type, hex(row.cells[0]));
      const double expected = decode(Type::f32, hex(row.cells[1]));
      if (std::isnan(expected)) {
        CHECK(std::isnan(actual));
      } else {
        CHECK(std::bit_cast<std::uint64_t>(actual) == std::bit_cast<std::uint64_t>(expected));
      }
    }
  }
}

TEST_CASE("floats round to the narrow formats as in ml_dtypes") {
  for (const Type type :
       {Type::f16, Type::bf16, Type::e4m3, Type::e5m2, Type::e2m3, Type::e3m2, Type::e2m1}) {
    const CsvTable table = published("round", type);
    REQUIRE(table.rows() == 2000);
    for (std::size_t i = 0; i < table.rows(); ++i) {
      const CsvRow row = table.row(i);
      CAPTURE(table.file(), row.line);
      const std::uint64_t input = hex(row.cells[0]);
      const std::uint64_t actual = convert(type, Type::f32, input);
      if (std::isnan(decode(Type::f32, input))) {
        // Where a format has no NaN the table shows its library's choice; ours is zero.
        CHECK((std::isnan(decode(type, hex(row.cells[2]))) ? std::isnan(decode(type, actual))
                                                           : actual == 0));
      } else {
        CHECK(actual == hex(row.cells[2]));
        CHECK(convert(type, Type::f32, input, Overflow::saturate) == hex(row.cells[3]));
      }
    }
  }
}

TEST_CASE("every 16-bit float survives decoding and encoding") {
  for (const Type type : {Type::f16, Type::bf16}) {
    std::size_t survivors = 0;
    for (std::uint64_t code = 0; code < 0x10000; ++code) {
      survivors += encode(type, decode(type, code)) == code ? 1 : 0;
    }
    // All but the NaNs, which share one code.
    CHECK(survivors == 0x10000 - (type == Type::f16 ? 2046 : 254) + 1);
  }
}

TEST_CASE("floats round to even and overflow by the chosen rule") {
  CHECK(encode(Type::f16, 2049) == 0x6800);
  CHECK(encode(Type::f16, 2051) == 0x6802);
  CHECK(encode(Type::f16, 0x1p-25) == 0);
  CHECK(encode(Type::f16, -0.0) == 0x8000);
  CHECK(encode(Type::f16, 65520) == 0x7C00);
  CHECK(encode(Type::f16, 65520, Overflow::saturate) == 0x7BFF);
  CHECK(encode(Type::e4m3, 465) == 0x7F);
  CHECK(encode(Type::e2m1, -100) == 0xF);
  CHECK(encode(Type::e8m0, 3) == 128);
}

TEST_CASE("integers truncate, wrap or saturate, and round once into floats") {
  CHECK(decode(Type::i8, encode(Type::i8, -2.9)) == -2);
  CHECK(encode(Type::u8, 300) == 255);
  CHECK(encode(Type::i64, 0x1p63) == 0x7FFFFFFFFFFFFFFF);
  CHECK(convert(Type::u8, Type::i8, 0x80) == 0x80);
  CHECK(convert(Type::u8, Type::i8, 0x80, Overflow::saturate) == 0);
  CHECK(convert(Type::i8, Type::u8, 0xFF, Overflow::saturate) == 127);
  // Just above a tie: a detour through double would drop the 1 and round down.
  CHECK(decode(Type::f32, convert(Type::f32, Type::u64, 0x1000001000000001)) == 0x1.000002p60);
}

}  // namespace
}  // namespace hdcsim::test
