#include "sim/tools/sweep/slurm.hpp"

#include <sstream>

#include "tests/sim/tools/sweep/slurm_site.hpp"

namespace hdcsim::test {
namespace {

constexpr const char* kAwkward = "a b'c\"d $(touch made) `touch made`;%j\r\n#SBATCH <script>";

TEST_CASE("a batch script passes any text as it is, and deals out every row", "[sweep]") {
  const TempDir folder;
  const std::string script = folder.write(
      "job.sh", sweep::batch_script({"printf", "[%s]", kAwkward, "=1", ""}, {2, 3, 5, 7, 11}, 2));
  const auto task = [&](const std::string& id) {
    return Process({"env", "SLURM_ARRAY_TASK_ID=" + id, "sh", script}, folder.path() / "log")
        .finish()
        .out;
  };
  CHECK(task("0") == fmt::format("[{}][=1][][--rows][2,5,11]", kAwkward));
  CHECK(task("1") == fmt::format("[{}][=1][][--rows][3,7]", kAwkward));
}

TEST_CASE("the array limit is the lowest of the site's", "[sweep]") {
  CHECK(sweep::array_limit("MaxArraySize            = 4000\n", 0) == 4000);
  CHECK(sweep::array_limit("MaxArraySize = 5000\nSchedulerParameters = a,max_array_tasks=40,b",
                           0) == 40);
  CHECK(sweep::array_limit("MaxArraySize = 5000\nMaxJobCount = 20\n", 6) == 7);
  CHECK_THROWS_WITH(sweep::array_limit("MaxJobCount = 20\n", 19),
                    ContainsSubstring("MaxJobCount is 20"));
}

TEST_CASE("asking for Slurm where there is none says so", "[sweep]") {
  const Counting counting;
  const Reply reply =
      Process(Arguments{"env", "PATH=" + counting.folder.path().string(), built_program()} +
                  counting.sweep() + Arguments{"--vary", "n=1", "--slurm"},
              counting.out("log"))
          .finish();
  CHECK(reply.status == 2);
  CHECK_THAT(reply.out, ContainsSubstring("cannot run scontrol"));
}

TEST_CASE("Slurm gives the same results.csv, and gets only the missing points again", "[slurm]") {
  const SlurmSite site("MaxArraySize=3");
  const Counting counting;
  const Arguments note{"-p", std::string("note=") + kAwkward};
  REQUIRE(command(counting.sweep_of_200("local") + note).status == 0);
  const std::filesystem::path out = counting.out(kAwkward);
  const Arguments sweep =
      Arguments{built_program()} + counting.sweep_of_200(kAwkward) + note + Arguments{"--slurm"};

  const Reply refused = site.run(sweep + Arguments{"--partition", "absent"});
  CHECK(refused.status == 2);
  CHECK_THAT(refused.out, ContainsSubstring("invalid partition"));

  // The site allows 3 tasks. Each is held at its first point with n = 7 that makes a machine.
  counting.close_gate();
  {
    const Process killed(
        site.here(sweep + Arguments{"--partition", "chosen", "--sbatch=--time=17"}),
        counting.out("log"));
    const bool held = eventually([&] { return stored_points(out) == 121; });
    INFO(killed.output());
    REQUIRE(held);
  }
  CHECK(site.run({"squeue", "--noheader", "--array", "--sort=i", "--format=%K %P %l"}).out ==
        "0 chosen 17:00\n1 chosen 17:00\n2 chosen 17:00\n");

  // A second run does not submit the points of the job that the first left.
  {
    const Process again(site.here(sweep), counting.out("log"));
    REQUIRE(eventually([&] { return again.output().find("waiting") != std::string::npos; }));
  }
  site.empty_queue();
  counting.open_gate();
  const Reply reply = site.run(sweep + Arguments{"--tasks", "2", "--jobs", "2"});
  INFO(reply.out);
  CHECK(reply.status == 0);
  CHECK_THAT(reply.out, ContainsSubstring(counts_text(79, 121)));
  CHECK(read_bytes(out / "results.csv") == read_bytes(counting.out("local") / "results.csv"));

  std::size_t logs = 0;
  std::size_t good_points = 0;
  for (const auto& entry : std::filesystem::directory_iterator(out / "slurm")) {
    if (entry.path().extension() != ".log") continue;
    ++logs;
    std::istringstream log(read_bytes(entry.path()));
    for (std::string line; std::getline(log, line);) good_points += line.ends_with(": ok") ? 1 : 0;
  }
  CHECK(logs == 3 + 2);
  CHECK(good_points == 190);
  CHECK_THAT(site.run(sweep).out, !ContainsSubstring("submitted"));
}

TEST_CASE("a Slurm sweep survives a small site, the user's settings and a requeue", "[slurm]") {
  const SlurmSite site("MaxJobCount=7");
  const Counting counting;
  const Arguments environment{"SQUEUE_PARTITION=other", "SQUEUE_STATES=all", "SBATCH_WAIT=1",
                              "SBATCH_OPEN_MODE=truncate", built_program()};
  // Three tasks, of which the first has n = 1, 4 and 7, and is held at the last.
  const Arguments sweep =
      environment + counting.sweep() +
      Arguments{"--vary=n=1..9",       "--max-cycles=0",   "--slurm",     "--partition=chosen",
                "--sbatch=--time=120", "--sbatch=--quiet", "--sbatch=-QW"};
  counting.close_gate();
  Process waiting(site.here(sweep), counting.out("log"));
  const auto await = [&](const auto& condition) {
    const bool held = eventually(condition);
    INFO(waiting.output());
    REQUIRE(held);
  };
  await([&] { return waiting.output().find("pending: PartitionTimeLimit") != std::string::npos; });
  CHECK_THAT(waiting.output(), ContainsSubstring("`scancel 1`"));

  site.run({"scontrol", "update", "job=1", "TimeLimit=30"});
  await([&] { return stored_points(counting.out()) == 8; });
  REQUIRE(site.run({"scontrol", "requeuehold", "1_0"}).status == 0);
  await([&] { return waiting.output().find("held state") != std::string::npos; });
  counting.open_gate();
  // Slurm would otherwise leave it for two minutes. It refuses a start in the second of the end.
  REQUIRE(site.run({"scontrol", "update", "job=1_0", "StartTime=now+2"}).status == 0);
  REQUIRE(site.run({"scontrol", "release", "1_0"}).status == 0);
  const Reply reply = waiting.finish();
  INFO(reply.out);
  CHECK(reply.status == 0);
  CHECK(column_of(counting.out(), "status") == Arguments(9, "ok"));
  CHECK_THAT(read_bytes(counting.out() / "slurm/1_0.log"),
             Catch::Matchers::StartsWith("n=1: ok\nn=4: ok\n") &&
                 ContainsSubstring("n=7: ok\n" + counts_text(1, 2)));
}

TEST_CASE("a search makes each batch a Slurm job, and finds what it does here", "[slurm]") {
  const std::string python = source_dir() / "build/venv/bin/python";
  if (!std::filesystem::exists(python)) skip("build/venv");
  const SlurmSite site("");
  const TempDir out;
  const Reply reply = site.run({python, "-B", "-c", R"(
import sys, hdcsim
given = {"vary": {"clusters": "1..4", "shared.banks": "2..32x2"}, "budget": 10, "batch": 2}
there = hdcsim.search("reduce", **given, slurm=True, tasks=2, out=sys.argv[1])
print(len(there), there.equals(hdcsim.search("reduce", **given))))",
                                out.path()});
  CHECK_THAT(reply.out, ContainsSubstring("10 True"));
  CHECK(std::ranges::count_if(
            std::filesystem::directory_iterator(out.path() / "slurm"),
            [](const auto& file) { return file.path().string().ends_with("_0.log"); }) == 2);
}

}  // namespace
}  // namespace hdcsim::test
