#include "sim/run/installation.hpp"
#include "sim/tools/compare/side_by_side.hpp"
#include "sim/tools/summary/json.hpp"
#include "sim/tools/summary/reports.hpp"

namespace hdcsim {

std::string comparison_json(const SideBySide& comparison) {
  Json machines = Json::array();
  Json differences = Json::object();
  for (std::size_t machine = 0; machine < comparison.machines.size(); ++machine) {
    const Architecture& architecture = comparison.machines[machine];
    machines.push_back({{"name", architecture.name},
                        {"speedup", comparison.speedup(machine)},
                        {"energy_ratio", comparison.energy_ratio(machine)}});
    const Json values = parameters_json(architecture.parameters());
    for (const std::size_t place : comparison.differences()) {
      const std::string& key = architecture.parameters()[place].key;
      differences[key].push_back(values.at(key));
    }
  }

  Json runs = Json::array();
  Json hosts = Json::array();
  for (const Contest& contest : comparison.contests) {
    for (std::size_t machine = 0; machine < contest.runs.size(); ++machine) {
      Json run = run_json(contest.runs[machine].result, contest.runs[machine].analysis);
      hosts.push_back(run.at("host"));
      run.erase("host");
      run["speedup"] = contest.speedup(machine);
      for (std::size_t cause = 0; cause < causes().size(); ++cause)
        run["moved_seconds"][std::string(causes()[cause].name)] =
            contest.moved_seconds(machine, cause);
      runs.push_back(std::move(run));
    }
  }
  return json_text({{"schema", kJsonSchema},
                    {"version", version()},
                    {"machines", machines},
                    {"differences", differences},
                    {"runs", runs},
                    {"host", {{"runs", hosts}}}});
}

}  // namespace hdcsim
