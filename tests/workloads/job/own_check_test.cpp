// A user's workload, checked by a library of their own or by a shipped host.
#include <fmt/core.h>

#include "base/file.hpp"
#include "base/processes.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"
#include "tests/support/native.hpp"

namespace hdcsim::test {
namespace {

using Catch::Matchers::ContainsSubstring;

constexpr std::string_view kDoubles = R"(
  const int32_t* x = (const int32_t*)job->buffer(job, "x", "i32");
  int32_t* y = (int32_t*)job->expected(job, "y", "i32");
  if (job->failed(job)) return;
  for (int i = 0; i < 3; ++i) y[i] = (int32_t)job->integer(job, "factor") * x[i];
)";

struct Own {
  Own() {
    dir.write("workload.toml", R"(program = "k.s"
reference = "reference.so"
[parameters]
factor = 2
word = "four"
[buffers]
x = { type = "i32", values = [1, 2, 3, 0] }
y = { type = "i32", values = [0, 0, 0, 9], check = "exact" }
)");
    dir.write("k.s", "vlen 3\nvload.i32 v0, [x]\nvmul.i32 v0, v0, factor\nvstore.i32 [y], v0\n");
    dir.write("reference.h", read_bytes(source_dir() / "include/hdcsim/reference.h"));
  }
  void build_file(const std::string& source, const std::string& flags = "") const {
    dir.write("reference.c", source);
    build_reference(dir.path(), flags);
  }
  void build(std::string_view body, std::string_view rest = "",
             const std::string& flags = "") const {
    build_file(fmt::format("#include \"reference.h\"\n#include <stdio.h>\n#include <string.h>\n"
                           "void hdcsim_reference(hdcsim_job* job) {{{}}}\n{}\n",
                           body, rest),
               flags);
  }

  TempDir dir;
  std::string path = dir.path().string();
};

}  // namespace

TEST_CASE("a reference library checks a run, reports metrics and is timed") {
  const Own own;
  own.build(std::string(kDoubles) + R"(
    job->metric(job, "letters", (double)strlen(job->text(job, "word")));
    job->metric(job, "half", job->real(job, "factor") / 2);)",
            R"(void hdcsim_score(hdcsim_job* job) {
    job->metric(job, "third", ((const int32_t*)job->buffer(job, "y", "i32"))[2]); })",
            "-std=c99 -pedantic -Wall -Wextra -Werror -fvisibility=hidden");
  const Reply reply = run_checked(own.path, {"factor=5"});
  CHECK(reply.number("/metrics/letters") == 4);
  CHECK(reply.number("/metrics/half") == 2.5);
  CHECK(reply.number("/metrics/third") == 15);
  CHECK(reply.number("/host/reference_seconds") > 0);
  CHECK(command({"compare", own.path, "--arch", "edge", "--arch", "default"}).status == 0);

  own.build(std::string(kDoubles) + "y[1] = 77;");
  require_failure({"run", own.path}, 1, {"expected 77, actual 4"});
  require_failure({"compare", own.path, "--arch", "edge", "--arch", "default"}, 1, {"expected 77"});
}

TEST_CASE("a sweep runs its points again when the reference library changes") {
  const Own own;
  const Arguments sweep{"sweep", own.path, "--vary", "factor=2,3", "--out", own.path + "/out"};
  own.build(kDoubles);
  REQUIRE(command(sweep).status == 0);
  own.build(std::string(kDoubles) + "y[1] = 77;");
  CHECK(command(sweep).status == 1);
  CHECK_THAT(read_text(own.dir.path() / "out/results.csv"), ContainsSubstring("expected 77"));
}

TEST_CASE("a reference library is loaded only for a check") {
  const Own own;
  const std::filesystem::path mark = own.dir.path() / "loaded";
  own.build(
      kDoubles,
      fmt::format(
          R"(__attribute__((constructor)) static void mark(void) {{ fclose(fopen("{}", "w")); }})",
          mark.string()));
  CHECK_THAT(command({"show", own.path}).out, ContainsSubstring("runs the native code"));
  CHECK(command({"asm", own.path}).status == 0);
  CHECK(command({"run", own.path, "--mode", "timing"}).status == 0);
  CHECK_FALSE(exists(mark));
  run_checked(own.path);
  CHECK(exists(mark));
}

TEST_CASE("a reference library that cannot be used says why") {
  const Own own;
  const auto refused = [&](const std::string& cause) {
    require_failure({"run", own.path}, 2, {"workload.toml:2:", "reference.so", cause});
  };
  refused("no such file");
  own.dir.write("reference.c", "");
  refused("build it with\n  cc ");
  own.dir.write("reference.so", "not a library");
  refused("cannot be loaded");
  own.build_file("void hdcsim_reference(void* job) {}");
  refused("must include hdcsim's reference.h");
  own.build_file("const int hdcsim_reference_version = 99;");
  refused("version 99");
  own.build_file("#include \"reference.h\"");
  refused("does not define");

  const std::map<std::string, std::string> mistakes{
      {R"(job->integer(job, "factr");)", "did you mean 'factor'"},
      {R"(job->integer(job, "word");)", "'word' as an integer"},
      {R"(job->buffer(job, "x", "f32");)", "as f32, but that holds i32"},
      {R"(job->expected(job, "z", "i32");)", "no buffer 'z'"},
      {R"(job->text(job, NULL);)", "NULL"},
      {R"(job->metric(job, "a,b", 1);)", "'a,b' is not a name"},
      {R"(job->fail(job, "first"); job->fail(job, "second");)", "first"}};
  for (const auto& [body, cause] : mistakes) {
    own.build(body);
    refused(cause);
  }
  own.build("");
  require_failure({"run", own.path}, 2, {"workload.toml:8:", "buffer 'y' has a check"});
}

TEST_CASE("a user's workload can use a shipped host, and is told what does not fit") {
  const TempDir dir;
  dir.write("k.s", R"(
    mov r0, data
    loop data.size
      load.u8 r1, [r0]+=1
      mul r1, r1, 4
      atom.add.u32 _, [bins + r1], 1
    endloop)");
  const auto write = [&](std::string_view parameter, std::string_view data, std::string_view bins,
                         std::string_view more = "") {
    return dir
        .write("mine.toml", fmt::format(R"(program = "k.s"
host = "histogram"
{}
parameters = {{ {} = {{ path = "" }} }}
[buffers]
data = {{ type = "{}", shape = 50, random = [0, 100] }}
bins = {{ type = "u32", shape = {}, check = "exact" }})",
                                        more, parameter, data, bins))
        .string();
  };
  run_checked(write("input", "u8", "256"));
  require_failure({"run", write("other", "u8", "256")}, 2,
                  {"mine.toml:2:", "'input'", "hdcsim show histogram"});
  require_failure({"run", write("input", "i8", "256")}, 2, {"mine.toml:2:", "'data' of u8"});
  require_failure({"run", write("input", "u8", "200")}, 2, {"mine.toml:7:", "256 elements"});

  // A library has the last word.
  dir.write("reference.h", read_bytes(source_dir() / "include/hdcsim/reference.h"));
  dir.write("reference.c", R"(#include "reference.h"
    void hdcsim_reference(hdcsim_job* job) {
      if (job->integer(job, "seed") == 2) job->expected(job, "bins", "u32");
    })");
  build_reference(dir.path());
  const std::string both = write("input", "u8", "256", "reference = 'reference.so'");
  run_checked(both);
  require_failure({"run", both, "-p", "seed=2"}, 1, {"expected 0"});
}

TEST_CASE("a buffer that a host scores must fit even without a check") {
  const TempDir dir;
  dir.write("k.s", "halt");
  dir.write("workload.toml", R"(program = "k.s"
host = "dollar-of-mexico"
parameters = { dim = 64 }
buffers = { answer = { type = "i32", shape = 0 } })");
  require_failure({"run", dir.path().string()}, 2, {"workload.toml:4:", "'answer', which has 0"});
}

TEST_CASE("a reference library can be C++, and can throw") {
  const Own own;
  const auto build = [&](const std::string& body) {
    own.dir.write(
        "reference.cpp",
        "#include <stdexcept>\n#include \"reference.h\"\nvoid hdcsim_reference(hdcsim_job* job) {" +
            body + "}");
    const std::string line = shell_line(
        {"c++", "-shared", "-fPIC", "-o", own.path + "/reference.so", own.path + "/reference.cpp"});
    REQUIRE(std::system(line.c_str()) == 0);
  };
  build(std::string(kDoubles) + R"(if (y[0] == 3) throw std::runtime_error("three will not do");)");
  run_checked(own.path);
  require_failure({"run", own.path, "-p", "factor=3"}, 2, {"three will not do"});
}

TEST_CASE("show lists what a host works with") {
  const std::string text = command({"show", "language"}).out;
  CHECK_THAT(text, ContainsSubstring("type = i32, shape = classes, dim, check = exact"));
  CHECK_THAT(text, ContainsSubstring("train_text       buffer of u16"));
  CHECK_THAT(text, ContainsSubstring("alphabet         constant"));
}

}  // namespace hdcsim::test
