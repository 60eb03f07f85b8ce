// Each timeline is read back, and held to the run's counters.
#include "sim/tools/timelines/timeline.hpp"

#include <cstdlib>
#include <iterator>
#include <set>
#include <sstream>

#include <nlohmann/json.hpp>

#include "base/file.hpp"
#include "sim/run/run.hpp"
#include "tests/support/skip.hpp"
#include "tests/traces/recorded/recording.hpp"

namespace hdcsim::test {
namespace {

using Totals = std::map<std::string, double>;

struct Written {
  explicit Written(const std::string& name, const Arguments& options = {})
      : path((folder.path() / name).string()),
        reply(json_of({"run", "attention", "--timeline", path}, options)),
        text(read_text(path)) {}

  /// A core's cycles after its last issue in a launch are not shown.
  void check_causes(Totals cycles) const {
    for (const CauseDeclaration& cause : causes()) {
      const std::string name(cause.name);
      INFO(name);
      if (name != "idle" && name != "drain")
        CHECK(cycles[name] == reply.number("/breakdown/" + name));
    }
  }

  TempDir folder;
  std::string path;
  Reply reply;
  std::string text;
};

TEST_CASE("a Perfetto timeline has every instruction and stall, and no overlap", "[traces]") {
  const Written written("t.json");
  const nlohmann::json json = nlohmann::json::parse(written.text);
  Totals causes;
  double operations = 0;
  std::map<std::pair<int, int>, double> free_at;
  bool overlap = false;
  for (const nlohmann::json& event : json["traceEvents"]) {
    if (event["ph"] != "X") continue;
    const double start = event["ts"];
    const double length = event["dur"];
    double& track = free_at[{event["pid"], event["tid"]}];
    overlap = overlap || start < track || length <= 0;
    track = start + length;
    event["cat"] == "cause" ? causes[event["name"]] += length : ++operations;
  }
  CHECK_FALSE(overlap);
  CHECK(operations == written.reply.number("/instructions"));
  written.check_causes(causes);
}

TEST_CASE("a Kanata log starts and retires every instruction", "[traces]") {
  const Written written("t.kanata");
  REQUIRE(written.text.starts_with("Kanata\t0004\nC=\t0\n"));
  std::istringstream lines(written.text.substr(written.text.find("\nI\t") + 1));
  double now = 0;
  std::size_t started = 0;
  std::map<std::size_t, std::pair<std::string, double>> stages;
  std::map<std::size_t, std::size_t> cores;
  std::set<std::pair<std::size_t, double>> issue_cycles;
  Totals causes;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream fields(line);
    std::string command;
    std::size_t id = 0;
    std::string second;
    std::string third;
    fields >> command >> id >> second >> third;
    if (command == "C") now += static_cast<double>(id);
    if (command == "I") {
      REQUIRE(id == started++);
      stages[id] = {"", now};
      cores[id] = std::stoul(third);
    }
    if (command == "S") {
      causes[stages.at(id).first] += now - stages.at(id).second;
      stages.at(id) = {third, now};
      if (third == "X") issue_cycles.emplace(cores[id], now);
    }
    if (command == "R") REQUIRE(stages.erase(id) == 1);
  }
  CHECK(stages.empty());
  CHECK(static_cast<double>(started) == written.reply.number("/instructions"));
  CHECK(now == written.reply.number("/cycles"));
  causes["issue"] = static_cast<double>(issue_cycles.size());
  written.check_causes(causes);
}

TEST_CASE("a VCD's wires add up to the breakdown", "[traces]") {
  const Written written("t.vcd");
  std::istringstream lines(written.text);
  std::map<std::string, std::string> names;
  std::map<std::string, std::pair<double, double>> levels;  // and since when
  Totals areas;
  double now = 0;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream fields(line);
    const Arguments words{std::istream_iterator<std::string>(fields), {}};
    if (words[0] == "$var") names[words[3]] = words[4];
    if (line[0] == '#') now = std::stod(line.substr(1));
    if (line[0] == '$' || line[0] == '#') continue;
    const std::string code = line[0] == 'b' ? words[1] : line.substr(1);
    const std::string bits = line[0] == 'b' ? words[0].substr(1) : line.substr(0, 1);
    areas[names.at(code)] += levels[code].first * (now - levels[code].second);
    levels[code] = {static_cast<double>(std::stoull(bits, nullptr, 2)), now};
  }
  CHECK(areas["issued"] == written.reply.number("/instructions"));
  written.check_causes(areas);
}

TEST_CASE("GTKWave converts the VCD, and finds its signals", "[traces]") {
  if (std::system("command -v vcd2fst >/dev/null") != 0) skip("gtkwave");
  const Written written("t.vcd");
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(written.folder.path());
  const int status = std::system("vcd2fst t.vcd t.fst >/dev/null && fst2vcd t.fst >again.vcd");
  std::filesystem::current_path(before);
  REQUIRE(status == 0);
  CHECK_THAT(read_text(written.folder.path() / "again.vcd"),
             Catch::Matchers::ContainsSubstring("in_flight") &&
                 Catch::Matchers::ContainsSubstring("\n#" + written.reply.json("/cycles") + "\n"));
}

TEST_CASE("windows divide a timeline, and a full one ends on a cycle", "[traces]") {
  Job job = load_job("attention");
  const Architecture architecture = load_architecture("default");
  Timeline early(architecture.cores(), {0, 2000});
  Timeline late(architecture.cores(), {.first = 2000});
  Timeline full(architecture.cores(), {}, 100);
  const Statistics total =
      run(job, architecture, {.machine_observers = {&early, &late, &full}}).total;
  std::vector<Timeline::Operation> all;
  for (Timeline* timeline : {&early, &late}) {
    timeline->finish();
    REQUIRE_FALSE(timeline->operations().empty());
    CHECK(timeline->window().contains(timeline->operations().front().start));
    CHECK(timeline->window().contains(timeline->operations().back().start));
    all.insert(all.end(), timeline->operations().begin(), timeline->operations().end());
  }
  CHECK(all.size() == total.instructions);
  full.finish();
  CHECK(full.shortened());
  CHECK(full.window().end == all[100].start);
  CHECK(all[full.operations().size() - 1].start < full.window().end);
  CHECK(all[full.operations().size()].start == full.window().end);
}

TEST_CASE("a replay has the live run's timeline, and watching changes nothing", "[traces]") {
  const TempDir folder;
  const std::string trace = (folder.path() / "t.trace").string();
  const Written live("t.kanata", {"--trace", trace, "--timeline-window", "100:3000"});
  json_of({"replay", trace, "--timeline", live.path, "--timeline-window", "100:3000"});
  CHECK((read_text(live.path) == live.text));
  CHECK(live.reply.stable_json() == json_of({"run", "attention"}).stable_json());
}

TEST_CASE("bad timeline options are refused before the run", "[traces]") {
  require_failure({"run", "gemm", "--timeline", "t.txt"}, 2, {".json", ".kanata", ".vcd"});
  require_failure({"run", "gemm", "--timeline", "t.vcd", "--timeline-window", "9:3"}, 2,
                  {"FIRST:END"});
  require_failure({"run", "gemm", "--timeline-window", "1:3"}, 2, {"needs --timeline"});
  require_failure({"run", "gemm", "--timeline", "t.vcd", "--mode", "functional"}, 2, {"machine"});
}

}  // namespace
}  // namespace hdcsim::test
