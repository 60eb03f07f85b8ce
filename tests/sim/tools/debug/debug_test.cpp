// hdcsim debug.
#include <sstream>

#include <fmt/core.h>

#include "base/file.hpp"
#include "sim/report/numbers.hpp"
#include "sim/tools/debug/debugger.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"

namespace hdcsim::test {
namespace {

constexpr std::string_view kSums = R"(.include "twice.s"
.kernel main
    .scalar me, at, sum
    id.thread me
    mul at, me, 4
    load.i32 sum, [x + at]
    loop 2
        twice sum
    endloop
save:
    store.i32 [y + at], sum
.end
)";

/// y = 4 x on two threads, unless it is given another program.
struct Session {
  explicit Session(std::string_view program = kSums, int threads = 2, int groups = 1) {
    dir.write("k.s", program);
    dir.write("twice.s",
              ".macro twice value\n.scalar at\nmov at, value\nadd value, value, at\n.end\n");
    dir.write("workload.toml", fmt::format(R"(program = "k.s"
parameters = {{ last = 20 }}
launches = [{{ name = "main", threads = {}, groups = {} }}]
[buffers]
x = {{ type = "i32", values = [3, 5] }}
y = {{ type = "i32", shape = 2, expect = [12, "last"] }}
m = {{ type = "f32", shape = [2, 3], values = [1, 2, 3, 4, 5, 6.5] }})",
                                           threads, groups));
  }

  [[nodiscard]] Reply run(std::string_view script, const Arguments& options = {}) const {
    Arguments arguments{"debug", dir.path().string(), "--script",
                        dir.write("script", script).string()};
    arguments.insert(arguments.end(), options.begin(), options.end());
    return command(arguments);
  }

  /// Requires the status, and that the output has the phrases in this order.
  void says(std::string_view script, const Arguments& phrases, int status = 0,
            const Arguments& options = {}) const {
    const Reply reply = run(script, options);
    INFO(reply.out << reply.err);
    REQUIRE(reply.status == status);
    std::size_t at = 0;
    for (const std::string& phrase : phrases) {
      INFO(phrase);
      at = reply.out.find(phrase, at);
      REQUIRE(at != std::string::npos);
      at += phrase.size();
    }
  }

  TempDir dir;
};

std::size_t occurrences(const std::string& text, const std::string& phrase) {
  std::size_t count = 0;
  for (auto at = text.find(phrase); at != std::string::npos; at = text.find(phrase, at + 1))
    ++count;
  return count;
}

}  // namespace

TEST_CASE("the debugger stops before an instruction, and steps into and over macros") {
  const Session session;
  session.says("step 2\np sum\ns\np sum\nnext\nnext\np sum\nstep\nwhere\nfinish\np sum",
               {"k.s:4: id.thread me", "k.s:6: load", "sum (r2): i64 = 0", "k.s:7", "= 3",
                "k.s:8: twice sum", "k.s:8: twice sum", "= 6",
                "twice.s:4: add value, value, at\n    from k.s:8", "`add r2, r2, r3`", "k.s:11",
                "= 12", "nothing was checked"});
  session.says("next 7\nstep\nwhere", {"k.s:12", "Thread 0.0 has halted", "Thread 0.1"});
}

TEST_CASE("breakpoints go on lines, macros, their uses and labels, for any thread or one") {
  const Session session;
  const auto hits = [&](const std::string& place) {
    const Reply reply = session.run("break " + place + "\nc\nc\nc\nc\nc\nc");
    REQUIRE(reply.status == 0);
    return occurrences(reply.out, "Breakpoint 1. ");
  };
  CHECK(hits("8") == 4);
  CHECK(hits("twice.s:4") == 4);
  CHECK(hits("k.s:8 thread 0.1") == 2);
  CHECK(hits("save") == 2);
  CHECK(hits("save thread 1") == 1);
  CHECK(hits("main") == 1);  // the first thread is there already
  session.says(
      "b 9\nb save\nd 1\nlist\nd\nlist\nc",
      {"Breakpoint 1: k.s:11", "list\nBreakpoint 2: save\n", "no breakpoints", "Check: passed"});
}

TEST_CASE("a register's name means what it does at the line shown") {
  Session().says(
      "b 8 thread 1\nb twice.s:4 thread 1\nc\np at\nc\np at\np value\np me\np "
      "x[me]\nregisters\nthread 0\np me",
      {"at (r1): i64 = 4", "at (r3): i64 = 5", "value (r2): i64 = 5", "= 1", "x[1]: i32 = 5",
       "me (r0)", "Thread 0.0", "me (r0): i64 = 0"});
  Session(
      ".macro fill all\n.rept 3, i\nmov all[i], i + 7\n.end\n.end\n.scalar other, row[3]\nfill "
      "row\nend: halt",
      1)
      .says("b end\nc\np row\np row[2]", {"row[0] (r1): i64 = 7", "row[1] (r2): i64 = 8",
                                          "row[2] (r3): i64 = 9", "row[2] (r3): i64 = 9"});
}

TEST_CASE("the debugger shows every kind of register and memory") {
  const Session session(R"(.shared s, 16
    vlen 3
    vload.f32 v0, [m + 12]
    vcmp.gt.f32 f0, v0, 4.5
    mov.f32 r0, 1.5
    mov r1, m + 4
    hdim 70
    hrange h0, 2, 66
    cadd c0, h0
    cadd c0, h0
    tenable
    tshape 2, 1, 3
    tload.f32 x0, [m], 12
    tload.f32 y0, [m], 4
    tmma.f32 z0, x0, y0
    tload.b1 x1, [x], 4
    tload.transposed.b1 y1, [x + 4]
    store.i32 [s + 8], -2
    end: halt)",
                        1);
  session.says("p h0\np shared\np z0", {"1024 bits, 0 set", "4 i32 = 0 0 0 0", "empty"});
  const std::map<std::string, std::string> answers{
      {"v0", "3 f32 = 4 5 6.5"},
      {"v0[0] u32 hex", "0x40800000"},
      {"f0", "2 set = 011"},
      {"r0", "f32 = 1.5"},
      {"r1", "the address m + 4"},
      {"h0", "70 bits, 64 set = 00111111 1"},
      {"h0[64:]", "= 110000\n"},
      {"h0 hex", "0xfffffffffffffffc 0x0000000000000003"},
      {"c0[1:3]", "= -2 2\n"},
      {"x0[1, :]", "= 4 5 6.5"},
      {"z0", "row 0: 14\n  row 1: 33.5"},
      {"x1", "row 0: 1 1 0\n  row 1: 1 0 1"},
      {"y1", "row 0: 1\n  row 1: 0\n  row 2: 1"},
      {"m[4]", "= 5\n"},
      {"m[:, 1:3]", "row 0: 2 3\n  row 1: 5 6.5"},
      {"[r1 + 4]", "[m + 8]: f32 = 3"},
      {"[r1][0:2]", "= 2 3"},
      {"0x20000000004", "[x + 4]: i32 = 5"},
      {"shared[2]", "= -2"},
      {"[shared + 8] u8", "= 254"},
      {"last", "last = 20"}};
  for (const auto& [what, answer] : answers)
    session.says("b end\nc\nprint " + what, {"print " + what, answer});
}

TEST_CASE("a watch gives the old and new values, the line and the thread") {
  const Session session;
  session.says("watch y[1]\nc\nc", {"Watch 1. y[1] was written by k.s:11", "old 0, new 20",
                                    "Thread 0.1", "Check: passed"});
  session.says("watch y\nc\nc", {"element 0: old 0, new 12", "element 1: old 0, new 20"});
  session.says("watch [y + 4] u8 hex\nc", {"old 0x00, new 0x14"});
  const Session grouped(
      ".shared s, 8\nid.group r0\nadd r0, r0, 7\nstore.i32 [s + 4], r0\ndma.copy [m + 12], [s], 8",
      1, 2);
  grouped.says("thread 1.0\nwatch shared[1]\nc\nc\nlist",
               {"shared[1] of group 1", "old 0, new 8", "ended", "no breakpoints"}, 1);
  grouped.says("watch m[1, :]\nc", {"dma.copy", "element 3: old 4, new 0"});
}

TEST_CASE("why names the cycles, the cause, and the register or unit") {
  const Session session(R"(.scalar quotient, sum
    div quotient, 6, 3
    add sum, quotient, 1
    hdim 8192
    hnot h0, h1
    hnot h2, h3)",
                        1);
  session.says("why\ns\nwhy\nwhy\np sum\ns\nwhy\ns 2\nwhy",
               {"first instruction", "stalls for 39 cycles", "Cause: scalar",
                "quotient (r0) is ready in cycle 40", "k.s:2: div", "stalls for 39 cycles", "= 0",
                "No stall", "Cause: simd_busy"},
               0, {"--set", "scalar.divide_latency=40"});
  const Session crowded("mov r0, 1\nmov r1, 1\nmov r2, 1", 4);
  const Arguments one_core{"--set",           "clusters=1", "--set",
                           "cluster.cores=1", "--set",      "core.issue_width=1"};
  crowded.says("s\nwhy",
               {"stalls for 3 cycles",
                "Other threads took every issue slot of core 0 for the last 3 cycles"},
               0, one_core);
  CHECK(occurrences(crowded.run("s\nwhy", one_core).out, "Cause") == 0);
  Session("id.thread r0\nbeq r0, 0, meet\ndiv r0, r0, 1\nmov r1, r0\nmeet: barrier\nmov r2, 1")
      .says("b 4\nc\nthreads\nthread 0\nwhy",
            {"  0.0    waits at k.s:5", "* 0.1    k.s:4", "Cause: barrier"});
}

TEST_CASE("a fault stops in the debugger, with the state still there") {
  Session("mov r0, 80\nstore.i32 [y + r0], 1", 1)
      .says("s\nwhy\nc\np r0\nwhere\nc",
            {"faults before", "Fault: ", "out of bounds", "r0: i64 = 80", "k.s:2", "cannot go on"},
            3);
  Session("id.thread r0\nbeq r0, 0, out\nbarrier\nout: halt")
      .says("c\nthreads\np r0", {"deadlock", "0.0    halted", "waits at k.s:3", "r0: i64 = 1"}, 3);
  Session("again: add r0, r0, 1\nbne r0, 0, again", 1)
      .says("c\np r0", {"cycle limit", "r0: i64 = "}, 3, {"--max-cycles", "100"});
}

TEST_CASE("the debugger ends with the check, and the line that wrote a wrong element") {
  Session().says(
      "c\np y\nexpected y[1]\nstep",
      {"FAILED", "thread 1 at k.s:11", "= 12 20", "expected y[1]: i32 = 21", "has ended"}, 1,
      {"-p", "last=21"});
}

TEST_CASE("the debugger prints an expression over registers and constants") {
  Session().says("b save thread 0.1\nc\np sum - me\np (sum + last) / 8 hex\np -at",
                 {"sum - me: i64 = 19", "(sum + last) / 8: i64 = 0x", "5\n", "-at: i64 = -4"});
}

TEST_CASE("a bad command names its line in the script") {
  const Session session;
  const std::map<std::string, std::string> mistakes{{"stepp", "did you mean 'step'"},
                                                    {"step 0", "count"},
                                                    {"step 1 2", "the form is"},
                                                    {"break", "the form is"},
                                                    {"break 99", "no instruction"},
                                                    {"break sav", "'save'"},
                                                    {"break other.s:1", "other.s"},
                                                    {"break 8 thread 2", "no launch"},
                                                    {"delete 4", "no breakpoint"},
                                                    {"print summ", "'sum'"},
                                                    {"print v3", "does not use"},
                                                    {"print r64", "out of range"},
                                                    {"print y[2]", "0"},
                                                    {"print y[1:1]", "2"},
                                                    {"print y f33", "a type"},
                                                    {"print [y + 6]", "has 8 bytes"},
                                                    {"print [y - 1]", "offset -1"},
                                                    {"print 12", "in no buffer"},
                                                    {"print shared", "has 0 bytes"},
                                                    {"watch sum", "only memory"},
                                                    {"watch m[:, 1]", "whole rows"},
                                                    {"expected x", "with a check"},
                                                    {"thread 7.0", "not on the machine"},
                                                    {"finish", "not in a macro"}};
  for (const auto& [line, cause] : mistakes) {
    const Reply reply = session.run("# a comment\r\n\r\n" + line + "\r\ncontinue");
    INFO(line << "\n" << reply.err);
    CHECK(reply.status == 2);
    CHECK(occurrences(reply.err, "script:3:") == 1);
    CHECK(occurrences(reply.err, cause) > 0);
    CHECK(occurrences(reply.out, "ended") == 0);
  }
  for (const std::string line :
       {"p r0", "p shared", "where", "why", "threads", "registers", "thread 0"})
    CHECK(occurrences(session.run("c\n" + line).err, "the threads have ended") == 1);
}

TEST_CASE("at a prompt an error is forgiven, and an empty line steps again") {
  const Session session;
  Job job = load_job(session.dir.path().string());
  const Architecture machine = load_architecture("default");
  std::istringstream in("nonsense\nstep\n\nhelp why\ncontinue\n");
  std::ostringstream out;
  std::ostringstream err;
  CHECK(debug::Debugger(job, machine, {in, "stdin", true, out, err}).run({}) ==
        debug::Ending::passed);
  CHECK(occurrences(err.str(), "unknown command") == 1);
  CHECK(occurrences(out.str(), "k.s:6") == 1);
  CHECK(occurrences(out.str(), "stalls") == 1);
}

TEST_CASE("debugging changes no cycle and no value") {
  const TempDir dir;
  const std::string script =
      dir.write("script", "s 9\nwhy\nregisters\nn 3\nthreads\nwhy\nc\n").string();
  for (const std::string name : {"atomics", "dollar-of-mexico", "histogram", "polynomial"}) {
    for (const std::string machine : {"default", "h100-sm"}) {
      const auto cycles =
          static_cast<std::uint64_t>(run_checked(name, {}, {"--arch", machine}).number("/cycles"));
      const Reply reply = command({"debug", name, "--arch", machine, "--script", script});
      INFO(reply.out << reply.err);
      CHECK(occurrences(reply.out, "ended after " + with_commas(cycles) + " cycles") == 1);
      CHECK(occurrences(reply.out, "Check: passed") == 1);
    }
  }
}

TEST_CASE("the session in the debugging page is what the debugger prints") {
  const std::string page = read_text(source_dir() / "docs/debugging.md");
  const std::size_t start = page.find("```text\n") + 8;
  const std::string shown = page.substr(start, page.find("```", start) - start);
  std::string script;
  std::istringstream lines(shown);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("(hdcsim) ")) script += line.substr(9) + "\n";
  }
  const TempDir dir;
  REQUIRE(command({"new", dir.path().string()}).status == 0);
  CHECK(command({"debug", dir.path().string(), "--script", dir.write("script", script).string()})
            .out == shown);
}

}  // namespace hdcsim::test
