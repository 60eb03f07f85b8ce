#include "base/file.hpp"
#include "sim/run/installation.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"
#include "tests/support/native.hpp"
#include "workloads/job/workload.hpp"

namespace hdcsim::test {

TEST_CASE("a new workload passes at once, and fails with a bug") {
  const TempDir dir;
  for (const std::string check : {"file", "native", "host"}) {
    const std::string folder = (dir.path() / "it's new" / check).string();
    REQUIRE(command({"new", folder, "--check", check}).status == 0);
    run_checked(folder);
    run_checked(folder, {"dim=1001", "seed=7"}, {"--arch", "edge", "--check-races"});

    const std::string program = folder + (check == "host" ? "/dollar-of-mexico.s" : "/kernel.s");
    std::string text = read_text(program);
    text.replace(text.find("hmajority"), 9, "hchoose");
    text.insert(text.find("store.i32"), "add nearest, nearest, 1\n");
    write_file(program, text);
    require_failure({"run", folder}, 1, {"last written by", "store.i32"});
  }
}

TEST_CASE("the command that new prints builds the reference") {
  const TempDir dir;
  const std::filesystem::path folder = dir.path() / "a 'b' $c";
  const std::string out = command({"new", folder.string(), "--check", "native"}).out;
  REQUIRE(remove(folder / "reference.so"));
  const std::size_t start = out.find("  cc ");
  REQUIRE(std::system(out.substr(start, out.find('\n', start) - start).c_str()) == 0);
  CHECK(run_checked(folder.string()).number("/metrics/accuracy") == 1);
}

TEST_CASE("a copy of any shipped workload is the same program") {
  const TempDir dir;
  for (const std::string& name : workload_names(workloads_folder())) {
    INFO(name);
    const std::filesystem::path folder = dir.path() / name;
    REQUIRE(command({"new", folder.string(), "--from", name}).status == 0);
    CHECK(command({"asm", folder.string()}).status == 0);
    CHECK(command({"show", name}).status == 0);
  }
  CHECK(run_checked((dir.path() / "polynomial").string()).stable_json() ==
        run_checked("polynomial").stable_json());
}

TEST_CASE("new never overwrites, and writes nothing when it refuses") {
  const TempDir dir;
  const std::filesystem::path mine = dir.write("used/workload.toml", "mine");
  require_failure({"new", mine.parent_path().string()}, 2, {"workload.toml", "already exists"});
  require_failure({"new", mine.string()}, 2, {"already exists"});
  CHECK(read_bytes(mine) == "mine");
  CHECK_FALSE(exists(dir.path() / "used/kernel.s"));

  dir.write("built/reference.so", "mine");
  require_failure({"new", (dir.path() / "built").string(), "--check", "native"}, 2,
                  {"reference.so"});
  create_symlink(dir.path() / "nowhere", dir.path() / "built/kernel.s");
  require_failure({"new", (dir.path() / "built").string()}, 2, {"kernel.s"});

  const std::string fresh = (dir.path() / "fresh").string();
  require_failure({"new", fresh, "--from", "languag"}, 2, {"did you mean 'language'"});
  require_failure({"new", fresh, "--check", "python"}, 2, {"native"});
  require_failure({"new", fresh, "--check", "file", "--from", "gemm"}, 2, {"--from"});
  CHECK_FALSE(std::filesystem::exists(fresh));
}

}  // namespace hdcsim::test
