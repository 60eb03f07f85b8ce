#include "base/file.hpp"

#include <array>
#include <unistd.h>

#include "base/atomic_file.hpp"
#include "base/encoding.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace hdcsim::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using Catch::Matchers::ContainsSubstring;

/// "abc" in one stored block.
std::string gzip_abc() {
  return "\x1F\x8B\x08\0\0\0\0\0\0\x03\x01\x03\0\xFC\xFF"s + "abc\xC2\x41\x24\x35\x03\0\0\0"s;
}

TEST_CASE("a file that cannot be read is named with the cause") {
  const TempDir dir;
  CHECK_THROWS_WITH(read_bytes(dir.path() / "gone"), ContainsSubstring("gone: no such file"));
  CHECK_THROWS_WITH(read_bytes(dir.path()), ContainsSubstring("is a folder"));
  const fs::path sparse = dir.write("huge", "");
  fs::resize_file(sparse, kMaxFileBytes + 1);
  CHECK_THROWS_WITH(read_bytes(sparse), ContainsSubstring("limit of 4 GiB"));
}

TEST_CASE("pipes are written and read") {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  write_file("/dev/fd/" + std::to_string(ends[1]), "a\r\n");
  close(ends[1]);
  CHECK(read_text("/dev/fd/" + std::to_string(ends[0])) == "a\n");
  close(ends[0]);
}

TEST_CASE("gzip is read whole or refused") {
  const TempDir dir;
  const std::string good = gzip_abc();
  CHECK(read_text(dir.write("two", good + good)) == "abcabc");
  CHECK(read_bytes(dir.write("one", good)) == good);
  for (std::size_t size = 2; size < good.size(); ++size) {
    CHECK_THROWS_WITH(gunzip(good.substr(0, size), "f"), ContainsSubstring("cut short"));
  }
  std::string flipped = good;
  flipped[16] = 'x';
  CHECK_THROWS_WITH(gunzip(flipped, "f"), ContainsSubstring("corrupt"));
  CHECK_THROWS_WITH(gunzip(good + "junk", "f"), ContainsSubstring("corrupt"));
  CHECK_THROWS_WITH(gunzip(good, "f", 2), ContainsSubstring("limit"));
}

TEST_CASE("text in any common encoding becomes UTF-8") {
  for (const std::string& bytes :
       {"a\xC3\xA9\n"s, "\xEF\xBB\xBF\x61\xC3\xA9\r\n"s, "a\xE9\r"s, "\xFF\xFE\x61\0\xE9\0\n\0"s,
        "\xFE\xFF\0a\0\xE9\0\n"s, "a\0\xE9\0\n\0"s, "\0a\0\xE9\0\r\0\n"s}) {
    CHECK(decode_text(bytes, "f") == "a\xC3\xA9\n");
  }
  CHECK(decode_text("\x80\x9F", "f") == "\u20AC\u0178");
  CHECK(decode_text("\xFF\xFE\x3D\xD8\0\xDE"s, "f") == "\U0001F600");
  CHECK(decode_text("", "f").empty());
  CHECK_THROWS_WITH(decode_text("\xFF\xFE\x3D\xD8"s, "f"), ContainsSubstring("damaged"));
  CHECK_THROWS_WITH(decode_text("some\0\0bytes"s, "f"), ContainsSubstring("binary"));
  CHECK_THROWS_WITH(decode_text("PK\x03\x04", "f"), ContainsSubstring("save it as CSV"));
}

TEST_CASE("one character at the end of a long table decides its encoding") {
  std::string table;
  for (int row = 0; row < 50000; ++row) table += "1,2,a\n";
  for (const char* accent : {"\xC3\xA9", "\xE9"})
    CHECK((decode_text(table + accent, "f") == table + "\u00E9"));
  // A byte that Windows-1252 leaves undefined, as files of other code pages have.
  CHECK(decode_text("\x81", "f") == "\xC2\x81");
}

TEST_CASE("long UTF-16 keeps every pair of surrogates together") {
  std::string bytes = "\xFF\xFE";
  std::string text;
  for (int i = 0; i < 50000; ++i) {
    bytes += "\x3D\xD8\0\xDE"s;
    text += "\U0001F600";
  }
  CHECK((decode_text(bytes, "f") == text));
  CHECK_THROWS_WITH(decode_text(bytes + "a", "f"), ContainsSubstring("damaged"));
}

TEST_CASE("the content hash is XXH3") { CHECK(content_hash("") == "2d06800538d394c2"); }

TEST_CASE("writing keeps links and permissions") {
  const TempDir dir;
  const fs::path real = dir.write("sub/real", "old");
  fs::permissions(real, fs::perms::owner_all);
  fs::create_symlink("sub/real", dir.path() / "link");
  write_file(dir.path() / "link", "new");
  CHECK(fs::is_symlink(dir.path() / "link"));
  CHECK(read_bytes(real) == "new");
  CHECK(fs::status(real).permissions() == fs::perms::owner_all);
}

TEST_CASE("an abandoned output leaves the older file and nothing else") {
  const TempDir dir;
  const fs::path path = dir.write("out", "old");
  AtomicFile(path).write("new");
  CHECK(read_bytes(path) == "old");
  CHECK(std::distance(fs::directory_iterator(dir.path()), {}) == 1);
}

TEST_CASE("a file that cannot be written is named with the cause") {
  const TempDir dir;
  CHECK_THROWS_WITH(write_file(dir.path(), "x"), ContainsSubstring("is a folder"));
  CHECK_THROWS_WITH(write_file(dir.path() / "no/out", "x"), ContainsSubstring("no folder"));
  CHECK_THROWS_WITH(write_file("/dev/full", "x"), ContainsSubstring("the disk is full"));
}

}  // namespace
}  // namespace hdcsim::test
