// Each rule of docs/hdc-hardware.md.
#include "tests/support/catch.hpp"
#include "tests/support/programs.hpp"

namespace hdcsim::test {
namespace {

using Settings = std::vector<std::string>;

double step_with(const std::string& prologue, const std::string& body, Settings settings) {
  settings.insert(settings.begin(), "global.ideal_latency=1");
  return cycles_per_step("hdim 1024\n" + prologue, body, {settings});
}

std::uint64_t counted(const std::string& text, const Settings& settings, const std::string& key) {
  return simulate("hdim 1024\n" + text, {settings}).statistics.counters.at(key);
}

TEST_CASE("the encoder takes a symbol in each cycle of each fold", "[hdc units]") {
  const std::string tables = "hitems r2, [data + 4096], 16\nhitems.random r3, 1, 0, 50";
  const std::string pairs = "hpairs.u8 h0, [data], 50, r2, r3, h1";
  const std::string grams = "hgrams.u8 h0, [data], 50, r2, 3, h1";
  CHECK(step_with(tables, pairs, {"encoder.width_bits=1024", "encoder.generator=lfsr"}) == 50 + 3);
  CHECK(step_with(tables, pairs, {"encoder.width_bits=300", "encoder.generator=lfsr"}) == 4 * 53);
  CHECK(step_with(tables, grams, {"encoder.width_bits=1024", "encoder.overhead=7"}) == 52 + 7);
  CHECK(step_with(tables, grams, {"encoder.width_bits=1024", "encoder.registers=1"}) == 150 + 3);
  // Items that do not fit come through the port, 128 bytes each.
  CHECK(step_with(tables, grams,
                  {"encoder.width_bits=1024", "encoder.item_bytes=2047",
                   "load_store.load_bytes=16"}) >= 52 * 8);
  // With no encoder, 8-bit counters take 16 beats for each term.
  CHECK(step_with(tables, pairs, {}) > 50 * 16);
}

TEST_CASE("exact sums leave the encoder before its counters can saturate", "[hdc units]") {
  const auto drained = [](const std::string& bits) {
    return counted("hitems r2, [data + 4096], 1\ncgrams.u8 c0, [data], 100, r2, 1",
                   {"encoder.width_bits=1024", "encoder.counter_bits=" + bits}, "simd.bits");
  };
  CHECK(drained("8") == 1024 * 32);
  CHECK(drained("5") == 7 * 1024 * 32);
}

TEST_CASE("the associative memory is folded by rows and by columns", "[hdc units]") {
  const auto search = [](Settings settings) {
    settings.insert(settings.begin(), {"am.kind=digital", "am.interval=1", "am.dimension=1024"});
    return step_with("", "hsearch _, _, h0, [data], 20", settings);
  };
  CHECK(search({"am.rows=1", "am.width_bits=1024"}) == 20 + 2);
  CHECK(search({"am.rows=32", "am.width_bits=1"}) == 1024 + 2 + 5);
  CHECK(search({"am.rows=8", "am.width_bits=100", "am.interval=3"}) == 3 * 11 * 3 + 2 + 3);
  // Three turns, each of which is written first.
  CHECK(search({"am.rows=1", "am.width_bits=1024", "am.classes=8", "am.write_cycles=4"}) ==
        20 * 4 + 20 + 3 * 2);
}

TEST_CASE("a table stays in its unit until it is written to, or its room is needed",
          "[hdc units]") {
  const auto loads = [](const std::string& between) {
    const std::string search = "hsearch _, _, h0, [data], 20\n";
    return counted(search + between + "\n" + search, {"am.kind=cam"}, "am.written_bits") / 1024;
  };
  CHECK(loads("store.u8 [data + 2560], 1") == 20);
  CHECK(loads("store.u8 [data + 2559], 1") == 40);
  CHECK(loads("dma.copy [data + 128], [data + 8192], 8\ndma.wait") == 40);
  CHECK(loads("hclasses [data + 4096], 12") == 32);
  CHECK(loads("hclasses [data + 4096], 13") == 53);
}

TEST_CASE("the crossbar reads each block once for each slice of the inputs", "[hdc units]") {
  const auto product = [](const std::string& setting) {
    return step_with("xweights.i8 r2, [data + 4096], 300, 7", "xproject.u8 c0, [data], r2, 8",
                     {"crossbar.kind=digital", "crossbar.interval=10", setting});
  };
  constexpr int kBlocks = 2 * 4 * 7;
  const double loading = product("crossbar.arrays=1") - kBlocks * 8 * 10;
  CHECK((loading >= 0 && loading <= 3));
  CHECK(product("crossbar.arrays=8") == kBlocks / 8.0 * 8 * 10 + loading);
  CHECK(product("crossbar.input_bits=3") == kBlocks * 3 * 10 + loading);
  CHECK(product("crossbar.cell_bits=4") == 2 * 4 * 2 * 8 * 10 + loading);
  // It does not fit, so each row of each column of blocks is written again.
  CHECK(product("crossbar.depth=55") >= kBlocks * 8 * 10 + 300 * 4 * 7);
}

}  // namespace
}  // namespace hdcsim::test
