#include "base/error.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/programs.hpp"

namespace hdcsim::test {
namespace {

using Words = std::vector<std::int32_t>;

/// Runs four lanes with the words 0, 1, 2, ... at `table`, and returns the first words of `data`.
Words after(const std::string& text, std::size_t count = 4) {
  return execute(
             ".const table = data + 4096\n.shared s, 256\nvlen 64\nviota.i32 v9, 0, 1\n"
             "vstore.i32 [table], v9\nvlen 4\n" +
             text)
      .read<std::int32_t>(count);
}

TEST_CASE("a scalar load extends by its type, at any alignment", "[memory]") {
  const std::string stored = "store.u32 [data + 17], 0x8001FF80\n";
  CHECK(result_of(stored + "load.i8 r1, [data + 17]") == -128);
  CHECK(result_of(stored + "load.u8 r1, [data + 17]") == 128);
  CHECK(result_of(stored + "load.i16 r1, [data + 19]") == -32767);
  CHECK(result_of(stored + "load.u64 r1, [data + 16]") == 0x8001FF8000);
  CHECK(result_of("load.u8 r2, [data + r1]+=3\nload.u8 r2, [data + r1]+=r1") == 6);
}

TEST_CASE("vectors move by stride and by index", "[memory]") {
  CHECK(after("vload.strided.i32 v0, [table + 40], -12\nvstore.i32 [data], v0") ==
        Words{10, 7, 4, 1});
  CHECK(after("vstore.strided.i32 [data], v9, 8", 7) == Words{0, 0, 1, 0, 2, 0, 3});
  CHECK(after("viota.i32 v0, 2, -2\nvgather.i32 v0, [table + 20], v0\nvstore.i32 [data], v0") ==
        Words{7, 5, 3, 1});
  CHECK(after("vshr.i32 v0, v9, 1\nvscatter.i32 [data], v0, v9") == Words{1, 3, 0, 0});
}

TEST_CASE("inactive lanes touch nothing, even outside the buffer", "[memory]") {
  CHECK(after("flag.unpack f0, 6\nvstore.i32 [data], 9 if f0") == Words{0, 9, 9, 0});
  CHECK(after("flag.first f0, 2\nvload.i32 v9, [data - 8] if !f0\nvstore.i32 [data], v9") ==
        Words{0, 1, 0, 0});
  CHECK_THROWS_AS(after("flag.first f0, 1\nvload.i32 v9, [data - 8] if !f0"), ProgramFault);
  CHECK_THROWS_AS(after("vstore.i32 [s + 244], v9"), ProgramFault);
}

TEST_CASE("DMA copies rows between any two places", "[memory]") {
  CHECK(
      after("dma.copy [s], [table + 4], 8, 3, 8, 32\ndma.wait\ndma.copy [data], [s], 24\ndma.wait",
            7) == Words{1, 2, 9, 10, 17, 18, 0});
  CHECK(after("dma.copy [data], [table + 12], 4, 4, 4, -4\ndma.wait") == Words{3, 2, 1, 0});
  CHECK(after("dma.copy [data], [table], 16, 0\ndma.wait") == Words{0, 0, 0, 0});
  CHECK_THROWS_AS(after("dma.copy [s], [table], 8, 3, 128, 8"), ProgramFault);
}

}  // namespace
}  // namespace hdcsim::test
