#include <sstream>

#include "tests/workloads/shipped/matrices.hpp"

namespace hdcsim::test {
namespace {

const Arguments kFormats{"mxfp8_e4m3", "mxfp8_e5m2", "mxfp6_e2m3",
                         "mxfp6_e3m2", "mxfp4_e2m1", "mxint8"};

template <class T>
std::vector<T> elements(const std::filesystem::path& file, Type type) {
  const Array array = read_array(file, type);
  return {array.view<T>().begin(), array.view<T>().end()};
}

template <class T>
void append_hex(std::vector<T>& values, std::string_view words) {
  std::istringstream text{std::string(words)};
  for (std::uint32_t word = 0; text >> std::hex >> word;) values.push_back(static_cast<T>(word));
}

TEST_CASE("mx-absmax leaves the rows in both orders", "[dense]") {
  const Matrices files;
  // Row r's largest magnitude is 100 + r, and it visits every column.
  for (int shift = 0; shift < 32; ++shift) {
    std::vector<std::uint16_t> block(1024, 0x8063);
    std::vector<std::uint16_t> linear;
    for (std::uint16_t row = 0; row < 32; ++row) {
      linear.push_back(100 + row);
      block[row * 32 + (row + shift) % 32] = linear.back() | (row % 3 == 0 ? 0x8000 : 0);
    }
    const std::string x = files.npy("x", Array::of(Type::u16, block, {32, 32}));
    CHECK(elements<std::uint16_t>(files.dump("mx-absmax", {x}, "linear"), Type::u16) == linear);
    CHECK(elements<std::uint16_t>(files.dump("mx-absmax", {x}, "interleaved"), Type::u16) ==
          std::vector<std::uint16_t>{100, 116, 108, 124, 104, 120, 112, 128, 102, 118, 110,
                                     126, 106, 122, 114, 130, 101, 117, 109, 125, 105, 121,
                                     113, 129, 103, 119, 111, 127, 107, 123, 115, 131});
  }
  run_everywhere("mx-absmax", {"seed=2"});
  require_failure({"run", "mx-absmax", "-p", files.csv("x", "1,2\n3,4\n")}, 2,
                  {"shapes do not fit", "32 x 32"});
}

TEST_CASE("mx-quantize gives the blocks that gfloat does", "[dense]") {
  const std::string table = read_bytes(shared_path("numerics/mx_blocks.csv"));
  const Matrices files;
  for (const std::string& format : kFormats) {
    std::vector<std::uint32_t> values;
    std::vector<std::uint8_t> scales;
    std::vector<std::uint8_t> codes;
    std::istringstream lines(table);
    for (std::string line; std::getline(lines, line);) {
      std::istringstream row(line);
      std::array<std::string, 5> cells;
      for (std::string& cell : cells) std::getline(row, cell, ',');
      if (cells[0] != format) continue;
      append_hex(values, cells[2]);
      append_hex(scales, cells[3]);
      append_hex(codes, cells[4]);
    }
    REQUIRE(scales.size() == 50);
    const Arguments parameters{files.npy("x", Array::of(Type::f32, values, {5, 320})),
                               "format=" + format};
    CHECK(elements<std::uint8_t>(files.dump("mx-quantize", parameters, "scales"), Type::u8) ==
          scales);
    CHECK(elements<std::uint8_t>(files.dump("mx-quantize", parameters, "codes"), Type::u8) ==
          codes);
  }
}

TEST_CASE("an MX block is scaled by its largest value, or spoilt by NaN", "[dense]") {
  const Matrices files;
  const Arguments parameters{files.csv("x", "15,-5,0.4\n0,-0,0\n1,nan,2\n1,2,-inf\n"),
                             "format=mxfp4_e2m1"};
  CHECK(files.text("mx-quantize", parameters, "scales") == "128\n0\n255\n255\n");
  CHECK(files.text("mx-quantize", parameters, "codes") == "7,12,0\n0,8,0\n0,0,0\n0,0,0\n");
  CHECK(files.text("mx-quantize", parameters, "y") ==
        "12,-4,0\n0,-0,0\nnan,nan,nan\nnan,nan,nan\n");
  CHECK(files.text("mx-gemm",
                   {files.csv("a", "15,-5,0.4\n"), files.csv("b", "1,0.25\n1,0.5\n1,0\n"),
                    "format=mxfp4_e2m1"},
                   "c") == "8,1\n");
}

TEST_CASE("MXINT8 reaches -2, except where that would be infinite", "[dense]") {
  const Matrices files;
  const Arguments parameters{files.csv("x", "-1.995,1\n-3.4028235e38,1\n"), "format=mxint8"};
  CHECK(files.text("mx-quantize", parameters, "codes") == "128,64\n129,0\n");
  CHECK(files.text("mx-quantize", parameters, "y") == "-2,1\n-3.3762391e+38,0\n");
}

TEST_CASE("the MX workloads take any size, and awkward values", "[dense][bits]") {
  const Matrices files;
  const Arguments operands{files.awkward("a", 17, 37), files.awkward("b", 37, 33)};
  const std::string x = files.awkward("x", 17, 133);
  run_everywhere("mx-gemm", operands);
  run_everywhere("mx-quantize", {x});
  for (const std::string& name : kFormats) {
    const std::string format = "format=" + name;
    run_untimed("mx-quantize", {x, format});
    run_untimed("mx-gemm", {operands[0], operands[1], format});
    for (const int size : {1, 127, 128, 129, 300}) {
      run_untimed("mx-quantize", {format, "rows=3", set("columns", size)});
      run_untimed("mx-gemm", {format, "m=5", "n=3", set("k", size)});
    }
  }
  run_untimed("mx-gemm", {"m=129", "n=131", "k=161"});
}

}  // namespace
}  // namespace hdcsim::test
