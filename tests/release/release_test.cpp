// The files that each release wrote, opened by today's program. write.sh made the folders here.
// Cycles, energy and area may be corrected later, so only their keys are compared.
#include <map>
#include <set>
#include <sstream>

#include <nlohmann/json.hpp>

#include "base/file.hpp"
#include "base/processes.hpp"
#include "base/text.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"
#include "workloads/data/csv_scanner.hpp"
#include "workloads/job/reference_library.hpp"

namespace hdcsim::test {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;
using Json = nlohmann::json;

std::vector<std::string> releases() {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(source_dir() / "tests/release")) {
    if (entry.is_directory()) names.push_back(entry.path().filename());
  }
  return names;
}

Arguments arguments_in(std::string_view line) {
  const std::vector<std::string_view> words = words_of(line, " \n");
  return {words.begin(), words.end()};
}

/// A copy of a release's folder, in which today's program runs.
struct Release {
  explicit Release(const std::string& name) {
    fs::copy(source_dir() / "tests/release" / name, folder.path(), fs::copy_options::recursive);
  }

  [[nodiscard]] fs::path path(const fs::path& name) const { return folder.path() / name; }

  std::string run(const Arguments& arguments) const {  // NOLINT(modernize-use-nodiscard)
    const Answer answer =
        run_program(Arguments{"env", "-C", folder.path(), built_program()} + arguments);
    INFO(answer.text);
    REQUIRE(answer.succeeded);
    return answer.text;
  }

  [[nodiscard]] Json json(const Arguments& arguments) const {
    run(arguments + Arguments{"--json", "today.json"});
    return Json::parse(read_bytes(path("today.json")));
  }

  void build_references() const {
    for (const char* library : {"native/reference.so", "native/every_name.so"}) {
      const Answer answer = run_program(build_command(path(library)));
      INFO(answer.text);
      REQUIRE(answer.succeeded);
    }
  }

  TempDir folder;
};

/// Whether the value at this JSON pointer must never change. A preset may be corrected, but a
/// machine that `show` wrote out whole may not.
bool is_fixed(const std::string& pointer, const std::string& result) {
  if (result == "shown" && pointer.starts_with("/architecture/")) return true;
  for (const char* start :
       {"/workload", "/mode", "/cores", "/instructions", "/saturations", "/check", "/metrics",
        "/parameters", "/hashes/buffer:", "/estimate/technology"}) {
    if (pointer.starts_with(start)) return true;
  }
  return false;
}

void check_results(const Release& release) {
  std::istringstream commands(read_text(release.path("commands.txt")));
  for (std::string name, line; commands >> name && std::getline(commands, line);) {
    const Json then = Json::parse(read_bytes(release.path("results/" + name + ".json"))).flatten();
    const Json now = release.json(arguments_in(line));
    for (const auto& entry : then.items()) {
      INFO(name << ": " << entry.key());
      const Json::json_pointer pointer(entry.key());
      REQUIRE(now.contains(pointer));
      // Flattening turns an empty list or table into null.
      if (!entry.value().is_null() && is_fixed(entry.key(), name))
        CHECK(now.at(pointer) == entry.value());
    }
  }
}

/// The cells under each heading.
std::map<std::string, Arguments> columns_in(const fs::path& file) {
  const std::string text = read_text(file);
  CsvScanner scanner(text, ',');
  CsvRow header;
  scanner.next(header);
  std::map<std::string, Arguments> columns;
  for (CsvRow row; scanner.next(row);) {
    for (std::size_t i = 0; i < row.cells.size(); ++i)
      columns[cell_text(header.cells.at(i))].push_back(cell_text(row.cells[i]));
  }
  return columns;
}

std::set<fs::path> names_in(const fs::path& folder) {
  std::set<fs::path> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder))
    names.insert(entry.path().filename());
  return names;
}

TEST_CASE("a release's workloads, machines and traces give the results that they gave") {
  const Release release(GENERATE(from_range(releases())));
  if (GENERATE(false, true)) {
    fs::copy_file(source_dir() / "include/hdcsim/reference.h", release.path("native/reference.h"),
                  fs::copy_options::overwrite_existing);
  }
  release.build_references();
  check_results(release);
}

TEST_CASE("a release's trace replays as its workload runs today") {
  const Release release(GENERATE(from_range(releases())));
  for (const char* machine : {"default", "shown.toml"}) {
    const Json live = release.json({"run", "file", "--arch", machine});
    const Json replayed = release.json({"replay", "file.trace", "--arch", machine});
    for (const char* key : {"cycles", "breakdown", "counters"})
      CHECK(replayed.at(key) == live.at(key));
  }
}

TEST_CASE("a release's sweep folder is taken up, and its points are timed afresh") {
  const Release release(GENERATE(from_range(releases())));
  const auto then = columns_in(release.path("finished/results.csv"));
  const std::set<fs::path> points = names_in(release.path("finished/points"));
  const Arguments sweep = arguments_in(read_text(release.path("sweep.txt")));
  for (const std::string out : {"finished", "half-finished"}) {
    INFO(out);
    // Figures from two builds must not meet in one table.
    CHECK_THAT(release.run(sweep + Arguments{"--out", out}),
               ContainsSubstring("Points run: 4. Kept from an earlier run: 0."));
    CHECK(names_in(release.path(out + "/points")) == points);
    const auto now = columns_in(release.path(out + "/results.csv"));
    for (const auto& column : then) CHECK(now.contains(column.first));
    for (const char* fixed : {"simd.width_bits", "dim", "status", "instructions", "checked"})
      CHECK(now.at(fixed) == then.at(fixed));
  }
}

}  // namespace
}  // namespace hdcsim::test
