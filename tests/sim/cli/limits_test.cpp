// The built program refuses what is past each limit of docs/command-line.md, quickly and in little
// memory.
#include <fmt/core.h>

#include "tests/support/process.hpp"
#include "tests/support/skip.hpp"
#include "traces/recorded/sections.hpp"

namespace hdcsim::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using Catch::Matchers::ContainsSubstring;

void refused(const Arguments& arguments, const std::string& phrase, std::uint64_t megabytes = 256) {
  const Reply reply = run_capped(
      HDCSIM_CAN_CAP_MEMORY ? Arguments{fmt::format("--as={}", megabytes << 20)} : Arguments{},
      arguments);
  INFO(phrase << "\n" << reply.out);
  CHECK(reply.status == 2);
  CHECK_THAT(reply.out, ContainsSubstring(phrase));
}

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

std::string sparse_file(const TempDir& folder, const std::string& name, std::uint64_t bytes) {
  const fs::path path = folder.write(name, "");
  fs::resize_file(path, bytes);
  return path;
}

/// A gzip file of so many times 16 MiB of zeros, as that many members.
std::string bomb(const TempDir& folder, const std::string& name, std::size_t members) {
  const Reply member =
      Process({"sh", "-c", "head -c 16777216 /dev/zero | gzip"}, folder.path() / "member").finish();
  REQUIRE(member.status == 0);
  return folder.write(name, repeated(member.out, members));
}

Arguments run_workload(const TempDir& folder, const std::string& keys) {
  folder.write("p.s", "nop");
  return {"run", folder.write("w.toml", "program = 'p.s'\n" + keys)};
}

TEST_CASE("files are limited in size, before and after decompression", "[limits]") {
  const TempDir folder;
  const std::string huge = sparse_file(folder, "huge", (std::uint64_t{4} << 30) + 1);
  refused({"run", "reduce", "-p", "x=" + huge}, "huge: is larger than the limit of 4 GiB");
  refused({"run", "histogram", "-p", "input=" + huge}, "limit of 4 GiB");
  refused({"replay", huge}, "limit of 4 GiB");

  const std::string large = sparse_file(folder, "large.s", (64 << 20) + 1);
  const std::string packed = bomb(folder, "packed.s", 5);
  for (const std::string& file : {large, packed}) {
    refused({"asm", file}, "limit of 64 MiB");
    refused({"asm", folder.write("main.s", ".include '" + file + "'")}, "limit of 64 MiB");
    refused({"run", "gemm", "--arch", file}, "limit of 64 MiB");
  }
}

TEST_CASE("data that decompresses past 4 GiB is refused without being held", "[.full][limits]") {
  const TempDir folder;
  refused({"run", "reduce", "-p", "x=" + bomb(folder, "x.gz", 257)},
          "x.gz: decompresses to more than the limit of 4 GiB");
}

TEST_CASE("gzip content that is measured first is then read whole", "[limits]") {
  const TempDir folder;
  const std::string content = read_decompressed(bomb(folder, "x.gz", 5));
  CHECK(content.size() == 80 << 20);
  CHECK(content.find_first_not_of('\0') == std::string::npos);
}

TEST_CASE("a header that claims a huge size is refused before anything is allocated", "[limits]") {
  const TempDir folder;
  const auto as_input = [&](const std::string& bytes) {
    return Arguments{"run", "reduce", "-p", "x=" + folder.write("x", bytes).string()};
  };
  const auto npy = [](const std::string& shape) {
    const std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': " + shape + "}";
    return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header;
  };
  refused(as_input(npy("(30000, 30000)")), "x: is cut short");
  refused(as_input(npy("(1152921504606846976, 0)")), "x: holds no data");
  refused(as_input("\x93NUMPY\2\0\xFF\xFF\xFF\xFF{"s), "x: the .npy header is damaged");
  refused(as_input("\0\0\x08\2\0\0\xFF\xFF\0\0\xFF\xFF"s), "x: is cut short");
  // The last four bytes of a gzip file are its size.
  refused(as_input("\x1F\x8B\x08\0\0\0\0\0\0\x03\x03\0\0\0\0\0\xFF\xFF\xFF\xFF"s),
          "x: the gzip data is corrupt");

  const auto matrix = [&](const std::string& rest) {
    return folder.write("m.mtx", "%%MatrixMarket matrix " + rest).string();
  };
  const std::string sparse = "coordinate real general\n";
  refused({"run", "spmm", "-p", "a=" + matrix(sparse + "9 9 4000000000000\n1 1 1")},
          "m.mtx:3: the file ends");
  refused({"run", "spmm", "-p", "a=" + matrix("array real general\n60000 60000\n1")},
          "m.mtx:3: the file ends");
  refused({"run", "spmm", "-p", "a=" + matrix(sparse + "9999999999 1 0")}, "from 0 to 2147483647");
  const std::string vast = matrix(sparse + "2000000000 2000000000 0");
  refused({"run", "spmm", "-p", "a=" + vast},
          "m.mtx: a matrix of 2000000000 x 2000000000 is too large");
  refused({"run", "spmm", "-p", "b=" + vast}, "m.mtx: an array of");
  refused({"run", "graph-memory", "-p", "graph=" + vast}, "m.mtx: it is 2000000000 x");
}

TEST_CASE("a trace's section cannot claim more than it holds", "[limits]") {
  const TempDir folder;
  const auto content_of = [&](const std::string& claim) {
    // A zstd frame's magic number, a flag for a size of eight bytes, and the size.
    const std::string frame = "\x28\xB5\x2F\xFD\xE0" + claim;
    SectionReader file(folder.write("t", "\x89HDCTRC\n\1\0\0\0"s + frame + "\x89HDCEND\n"));
    return file.content({.offset = 12, .size = static_cast<std::uint32_t>(frame.size())});
  };
  CHECK_THROWS_WITH(content_of("\0\0\0\x40\0\0\0\0"s), ContainsSubstring("claims more bytes"));
  CHECK_THROWS_WITH(content_of("\1\0\0\x40\0\0\0\0"s), ContainsSubstring("too large"));
  refused({"replay", folder.write("t", "\x89HDCTRC\n\1\0\0\0H\0\xFF\xFF\xFF\xFF\x89HDCEND\n"s)},
          "impossible size");
}

TEST_CASE("assembly is limited in depth and repetition", "[limits]") {
  const TempDir folder;
  const auto assembled = [&](const std::string& text) {
    return Arguments{"asm", folder.write("p.s", text)};
  };
  for (int i = 0; i < 100; ++i)
    folder.write(fmt::format("{}.s", i), fmt::format(".include '{}.s'", i + 1));
  folder.write("100.s", "nop");
  CHECK(command(assembled(".include '2.s'")).status == 0);
  refused(assembled(".include '1.s'"), "nest too deeply: the limit is 100");
  refused(assembled(".macro m\nm\n.end\nm"), "nest too deeply: the limit is 100");
  refused(assembled(repeated(".scope\n", 101) + repeated(".end\n", 101)), "the limit is 100");
  refused(assembled("mov r1, " + repeated("(-", 100000)), "nests too deeply: the limit is 200");
  refused(assembled(repeated("loop 2\n", 17)), "at most 16 deep");
  refused(assembled(".macro m a\nm a + a\n.end\nm 1"), "more than 10000 tokens");
  refused(assembled(".rept 1 << 40\n.end"), "outside 0 to 2000000");
  refused(assembled(".rept 2000\n.rept 2000\n.end\n.end"), "more than 2000000 lines", 1024);
  refused(assembled(".rept 9999\n.assert 1, '" + std::string(100000, 'a') + "'\n.end"),
          "more than 256 MiB");
  refused(assembled(".rept 1100\n" + repeated("nop\n", 1000) + ".end"),
          "at most 1048576 instructions", 2048);
  refused(assembled(".shared s, (1 << 30) + 1"), "at most 1073741824 bytes");
}

TEST_CASE("TOML and JSON are limited in depth", "[limits]") {
  const TempDir folder;
  const std::string dotted = repeated("a.", 200000) + "a";
  for (const std::string& text :
       {dotted + " = 1", "[" + dotted + "]", repeated("'#,'.", 200000) + "a = 1",
        "a = " + repeated("[", 65) + repeated("]", 65)}) {
    refused(run_workload(folder, text), "w.toml:2");
    refused(run_workload(folder, text), "nest at most 64 deep");
  }
  refused(run_workload(folder, "a = " + repeated("{a=", 200000)), "depth");
  CHECK(command(run_workload(folder, "# " + dotted + "\nbuffers.x = { type = 'f32', values = [" +
                                         repeated("0.5, ", 100) + "] }"))
            .status == 0);
  refused(
      {"run", "raven", "-p", "puzzles=" + folder.write("p.json", repeated("[", 200000)).string()},
      "nest too deeply");
  const std::string circle = folder.write("a.toml", "extends = 'a.toml'");
  refused({"run", "gemm", "--arch", circle}, "more than 32 deep");
  refused({"run", "gemm", "--technology", circle}, "more than 32 deep");
}

TEST_CASE("buffers and launches are limited", "[limits]") {
  const TempDir folder;
  refused(run_workload(folder, "buffers.x = { type = 'u8', shape = '(16 << 30) + 1' }"),
          "limit of 16 GiB");
  refused(run_workload(folder, "buffers.x = { type = 'u8', shape = [" + repeated("1,", 65) + "] }"),
          "at most 64 sizes");
  refused({"run", "gemm", "-p", "m=1000000", "-p", "k=1000000"}, "limit of 16 GiB");
  refused(run_workload(folder, "launches = [{ name = 'main', threads = 4097 }]"),
          "outside 1 to 4096");
  refused(run_workload(folder, "launches = [{ name = 'main', groups = '1 << 31' }]"),
          "to 2147483647");
  refused(run_workload(folder, "launches = [{ name = 'main', repeat = 1000001 }]"), "to 1000000");
  refused(run_workload(folder,
                       "launches = [" + repeated("{ name = 'main', repeat = 600000 },", 2) + "]"),
          "at most 1000000 launches");
}

TEST_CASE("all the buffers together are limited, before any is filled", "[limits]") {
  if (!HDCSIM_CAN_CAP_MEMORY) skip("a build without AddressSanitizer");
  const TempDir folder;
  std::string buffers = "[buffers]\n";
  for (int i = 0; i < 100; ++i)
    buffers += fmt::format("b{} = {{ type = 'u8', shape = '1 << 30', random = [1, 9] }}\n", i);
  // They take addresses but no memory until they are filled.
  refused(run_workload(folder, buffers),
          "w.toml:67:1: the buffers together are larger than the limit of 64 GiB", 66 << 10);
}

TEST_CASE("machines, access traces and sweeps are limited", "[limits]") {
  const auto machine = [](const Arguments& settings) {
    Arguments arguments{"run", "dollar-of-mexico"};
    for (const std::string& setting : settings) arguments = arguments + Arguments{"--set", setting};
    return arguments;
  };
  refused(machine({"clusters=1000000000"}), "from 1 to 4096");
  refused(machine({"clusters=4096", "cluster.cores=2"}), "the most is 4096");
  refused(machine({"clusters=1024", "l1.bytes=67108864"}), "the most is 268435456");
  refused(machine({"clusters=1024", "l1.outstanding=65536"}), "the most is 16777216");

  const TempDir folder;
  refused({"replay", folder.write("a.access", "4096 load shared 0")}, "from 0 to 4095");
  refused({"replay", folder.write("a.access", "0 load shared 1073741824")}, "an address from 0");
  refused({"replay", folder.write("a.access", "0 load shared" + repeated(" 0", 257))},
          "at most 256 lanes");
  const Arguments sweep{"sweep", "gemm", "--out", folder.path() / "out", "--vary"};
  refused(sweep + Arguments{"seed=0..9000000000000"}, "at most 100000 values");
  refused(sweep + Arguments{"m=1..1000", "--vary", "n=1..1000"}, "up to 100000");
}

TEST_CASE("running out of memory anywhere ends with a message", "[limits]") {
  if (!HDCSIM_CAN_CAP_MEMORY) skip("a build without AddressSanitizer");
  const TempDir folder;
  const std::string phrase = "more memory than the host has";
  refused(run_workload(folder, "buffers.x = { type = 'u8', shape = '1 << 30' }"), phrase);
  refused({"run", "reduce", "-p", "x=/dev/zero"}, phrase);
  // While the machine is built, and inside its simulation. The libraries map nearly 50 MB.
  for (const std::uint64_t megabytes : {64, 69, 77, 96}) {
    refused(
        {"run", "dollar-of-mexico", "--set", "clusters=1024", "--set", "load_store.in_flight=1024"},
        phrase, megabytes);
  }
  const Arguments greedy = run_workload(folder, "launches = [{ name = 'main', threads = 4096 }]");
  folder.write("p.s", "hdim 1 << 20\nczero c0\ncadd c0, h0\nbarrier");
  refused(greedy, phrase);
}

}  // namespace
}  // namespace hdcsim::test
