#include "tests/isa/instructions/lanes.hpp"

namespace hdcsim::test {
namespace {

TEST_CASE("vector arithmetic works in every type", "[dense][bits]") {
  for (const std::string& type : kNumberTypes) {
    check_lanewise("vmov", type, {"9 4 0"}, "9 4 0");
    check_lanewise("vadd", type, {"9 4 0", "3 2 0"}, "12 6 0");
    check_lanewise("vsub", type, {"9 4", "3 4"}, "6 0");
    check_lanewise("vmul", type, {"9 4", "3 2"}, "27 8");
    check_lanewise("vfma", type, {"9 4", "3 2", "1 5"}, "28 13");
    check_lanewise("vdiv", type, {"9 4", "3 2"}, "3 2");
    check_lanewise("vmin", type, {"9 1", "3 2"}, "3 1");
    check_lanewise("vmax", type, {"9 1", "3 2"}, "9 2");
    check_lanes("viota." + type + " v0, 3, 2", type, "3 5 7 9");
  }
}

TEST_CASE("lanes give the same whether or not they fill whole chunks", "[dense][bits]") {
  for (const std::string type : {"i32", "u64", "f32", "f64"}) {
    for (const int length : {15, 16, 17, 48}) {
      std::string counting;
      std::string squares_and_more;
      for (int lane = 0; lane < length; ++lane) {
        counting += fmt::format("{}{}", lane > 0 ? " " : "", lane);
        squares_and_more += fmt::format("{}{}", lane > 0 ? " " : "", lane * lane + lane);
      }
      check_lanewise("vfma", type, {counting, counting, counting}, squares_and_more);
      check_lanes(vector_of("v0", type, counting) + "vfma." + type + " v0, v0, v0, v0", type,
                  squares_and_more);
    }
  }
}

TEST_CASE("0x80 and 0xFF are negative only in signed lanes", "[dense][bits]") {
  const std::string operands =
      vector_of("v1", "u8", "0x80 0xFF 0x80 0xFF 0x7F") + vector_of("v2", "u8", "0xFF 0x80 1 2 1");
  const std::vector<std::array<std::string, 3>> cases{
      {"vadd", "127 127 -127 1 -128", "127 127 129 1 128"},
      {"vsub", "-127 127 127 -3 126", "129 127 127 253 126"},
      {"vmul", "-128 -128 -128 -2 127", "128 128 128 254 127"},
      {"vdiv", "-128 0 -128 -1 127", "0 1 128 127 127"},
      {"vdivup", "-128 1 -128 0 127", "1 2 128 128 127"},
      {"vmod", "0 -1 0 1 0", "128 127 0 1 0"},
      {"vmin", "-128 -128 -128 -1 1", "128 128 1 2 1"},
      {"vmax", "-1 -1 1 2 127", "255 255 128 255 127"},
      {"vshl", "0 0 0 -4 -2", "0 0 0 252 254"},
      {"vshr", "-1 -1 -64 -1 63", "0 0 64 63 63"},
      {"vand", "-128 -128 0 2 1", "128 128 0 2 1"},
      {"vor", "-1 -1 -127 -1 127", "255 255 129 255 127"},
      {"vxor", "127 127 -127 -3 126", "127 127 129 253 126"}};
  for (const auto& [mnemonic, with_sign, without] : cases) {
    check_lanes(fmt::format("{}{}.i8 v0, v1, v2", operands, mnemonic), "i8", with_sign);
    check_lanes(fmt::format("{}{}.u8 v0, v1, v2", operands, mnemonic), "u8", without);
  }
  check_lanewise("vabs", "i8", {"-128 -1 5"}, "-128 1 5");
  check_lanewise("vabs", "u8", {"128 255"}, "128 255");
  check_lanewise("vneg", "i8", {"-128 -1 5"}, "-128 1 -5");
  check_lanewise("vnot", "u8", {"128 255"}, "127 0");
  check_lanewise("vpopcount", "i8", {"-128 -1"}, "1 8");
  check_lanewise("vpopcount", "u64", {"18446744073709551615 6"}, "64 2");
  check_lanewise("vmul", "u16", {"65535", "65535"}, "1");
}

TEST_CASE("vector division rounds as named and never traps", "[dense][bits]") {
  const std::vector<std::string> operands{"-2 2 7 5 -2147483648", "3 -3 2 0 -1"};
  check_lanewise("vdiv", "i32", operands, "-1 -1 3 0 -2147483648");
  check_lanewise("vdivup", "i32", operands, "0 0 4 0 -2147483648");
  check_lanewise("vmod", "i32", operands, "1 -1 1 5 0");
}

TEST_CASE("float lanes keep NaN, infinities, signed zeros and subnormals", "[dense][bits]") {
  for (const std::string type : {"f16", "bf16", "f32", "f64"}) {
    check_lanewise("vadd", type, {"inf inf -0 -0", "1 -inf -0 0"}, "inf nan -0 0");
    check_lanewise("vmul", type, {"inf -1 nan", "0 0 1"}, "nan -0 nan");
    check_lanewise("vdiv", type, {"1 1 0", "0 -0 0"}, "inf -inf nan");
    check_lanewise("vmax", type, {"nan 1 0 -0", "1 nan -0 0"}, "1 nan -0 0");
    check_lanewise("vmin", type, {"nan 1 0 -0", "1 nan -0 0"}, "1 nan -0 0");
    check_lanewise("vsqrt", type, {"9 -1 -0"}, "3 nan -0");
    check_lanewise("vneg", type, {"0 -inf"}, "-0 inf");
    check_lanewise("vabs", type, {"-0 -2.5"}, "0 2.5");
    check_lanewise("vfloor", type, {"2.5 -2.5 -0"}, "2 -3 -0");
    check_lanewise("vround", type, {"2.5 3.5 -0.5"}, "2 4 -0");
  }
  check_lanewise("vadd", "f32", {"1e-45", "1e-45"}, "3e-45");
  check_lanewise("vadd", "f16", {"2048 2048 65504", "1 3 16"}, "2048 2052 inf");
  check_lanes("vmov.f32 v1, inf\nvsub.f32 v0, v1, v1", "u32", "2143289344");  // 0x7FC00000
}

TEST_CASE("only vfma keeps the low bits of a product", "[dense][bits]") {
  check_lanewise("vfma", "f32", {"4097", "4097", "-16785408"}, "1");
  check_lanes("vmov.f32 v1, 4097\nvmul.f32 v1, v1, v1\nvsub.f32 v0, v1, 16785408", "f32", "0");
  check_lanewise("vfma", "f64", {"134217729", "134217729", "-18014398777917440"}, "1");
}

TEST_CASE("masked lanes, and lanes past the length, keep their values", "[dense][bits]") {
  const std::string start = vector_of("v0", "i16", "1 2 3 4") + "vlen 3\nflag.unpack f0, 13\n";
  check_lanes(start + "vadd.i16 v0, v0, 10", "i16", "11 12 13 4");
  check_lanes(start + "mov r1, 10\nvadd.i16 v0, v0, r1 if f0", "i16", "11 2 13 4");
  check_lanes(start + "vmov.i16 v0, -1 if !f0", "i16", "1 -1 3 4");
  check_lanes(start + "vmov.f32 v1, 7\nvcvt.i16.f32 v0, v1 if f0", "i16", "7 2 7 4");
  check_refused("vlen 257", "outside 1 to 256");
  check_refused("vlen 0", "outside 1 to 256");
}

TEST_CASE("lanes convert between any two types, in place", "[dense][bits]") {
  std::vector<std::string> types = kNumberTypes;
  types.insert(types.end(), {"e4m3", "e5m2", "e2m3", "e3m2", "e2m1", "e8m0"});
  for (const std::string& from : types) {
    for (const std::string& to : types) {
      check_lanes(vector_of("v0", from, "1 4 2") + fmt::format("vcvt.{}.{} v0, v0", to, from), to,
                  "1 4 2");
    }
  }
}

TEST_CASE("lane conversions extend, wrap, truncate and clamp", "[dense][bits]") {
  const std::string bytes = vector_of("v1", "u8", "0x80 0xFF");
  check_lanes(bytes + "vcvt.i32.i8 v0, v1", "i32", "-128 -1");
  check_lanes(bytes + "vcvt.i32.u8 v0, v1", "i32", "128 255");
  check_lanes(bytes + "vcvt.u16.i8 v0, v1", "u16", "65408 65535");
  check_lanes(bytes + "vcvt.f16.i8 v0, v1", "f16", "-128 -1");
  check_lanes(bytes + "vcvt.sat.u8.i8 v0, v1", "u8", "0 0");
  check_lanes(bytes + "vcvt.sat.i8.u8 v0, v1", "i8", "127 127");
  const std::string floats = vector_of("v1", "f32", "-2.75 1000 nan -inf");
  check_lanes(floats + "vcvt.i8.f32 v0, v1", "i8", "-2 127 0 -128");
  check_lanes(floats + "vcvt.e4m3.f32 v0, v1", "e4m3", "-2.75 nan nan nan");
  check_lanes(floats + "vcvt.sat.e4m3.f32 v0, v1", "e4m3", "-2.75 448 nan -448");
  check_lanes(floats + "vcvt.e5m2.f32 v0, v1", "e5m2", "-3 1024 nan -inf");
  check_lanes(floats + "vcvt.e2m1.f32 v0, v1", "e2m1", "-3 6 0 -6");
}

TEST_CASE("vrand gives each lane a word of the stream that rand reads", "[dense][bits]") {
  const std::int64_t word = result_of("rand r1, 7, 3, 12");
  CHECK(result_of("vrand.u64 v0, 7, 3, 10\nvget.u64 r1, v0, 2") == word);
  CHECK(result_of("vrand.u8 v0, 7, 3\nvget.u8 r1, v0, 12") == (word & 0xFF));
}

TEST_CASE("a sum and a truth table take three operands", "[vector]") {
  check_lanes("vmov.u32 v1, 7\nvadd3.u32 v0, v1, 0xffffffff, v1", "u32", "13");
  for (const std::string table : {"0", "150", "232", "202", "255"})
    check_lanes("vmov.u8 v1, 0xf0\nvlogic.u8 v0, v1, 0xcc, 0xaa, " + table, "u8", table);
}

}  // namespace
}  // namespace hdcsim::test
