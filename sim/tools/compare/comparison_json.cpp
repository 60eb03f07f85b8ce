#include "sim/run/installation.hpp"
#include "sim/tools/compare/comparison_report.hpp"
#include "sim/tools/summary/run_report.hpp"

namespace hdcsim {

Json comparison_json(const SideBySide& comparison) {
  Json json = Json::Object{{"schema", kJsonSchema},
                           {"version", version()},
                           {"warnings", Json::list_of(comparison.warnings())},
                           {"machines", Json::List{}},
                           {"differences", Json::Object{}}};
  for (std::size_t machine = 0; machine < comparison.machines.size(); ++machine) {
    const Architecture& architecture = comparison.machines[machine];
    json["machines"].push_back(Json::Object{{"name", architecture.name},
                                            {"speedup", comparison.speedup(machine)},
                                            {"energy_ratio", comparison.energy_ratio(machine)}});
    const Json values = parameters_json(architecture.parameters());
    for (const std::size_t place : comparison.differences()) {
      const std::string& key = architecture.parameters()[place].key;
      json["differences"][key].push_back(values.at(key));
    }
  }
  for (const Contest& contest : comparison.contests) {
    for (std::size_t machine = 0; machine < contest.runs.size(); ++machine) {
      Json run = run_json(contest.runs[machine]);
      run["speedup"] = contest.speedup(machine);
      for (std::size_t cause = 0; cause < causes().size(); ++cause)
        run["moved_seconds"][causes()[cause].name] = contest.moved_seconds(machine, cause);
      json["runs"].push_back(std::move(run));
      json["host"]["runs"].push_back(host_json(contest.runs[machine].result));
    }
  }
  return json;
}

}  // namespace hdcsim
