#include "sim/tools/summary/json.hpp"

namespace hdcsim {
namespace {

Json estimate_json(const Estimate& estimate) {
  Json units = Json::object();
  for (const UnitEstimate& unit : estimate.units)
    units[unit.name] = {{"joules", unit.joules}, {"square_mm", unit.square_mm}};
  return {{"technology", estimate.technology},
          {"joules", estimate.joules},
          {"leakage_joules", estimate.leakage_joules},
          {"square_mm", estimate.square_mm},
          {"units", units}};
}

/// Without the causes that are zero, as most are.
Json breakdown_json(const Breakdown& breakdown) {
  Json json = Json::object();
  for (std::size_t cause = 0; cause < causes().size(); ++cause) {
    if (breakdown[cause] > 0) json[std::string(causes()[cause].name)] = breakdown[cause];
  }
  return json;
}

Json profile_json(const Profile& profile, const std::vector<Limit>& limits) {
  Json json{{"operations", profile.operations},
            {"limits", Json::array()},
            {"lines", Json::array()},
            {"banks", {{"words", profile.banks.words}, {"conflicts", profile.banks.conflicts}}},
            {"intervals", Json::array()}};
  for (const Limit& limit : limits) {
    json["limits"].push_back({{"resource", limit.resource},
                              {"cycles", limit.cycles},
                              {"speedup", limit.speedup},
                              {"settings", limit.settings}});
  }
  for (const ProfiledLine& line : profile.lines) {
    json["lines"].push_back({{"file", line.file},
                             {"line", line.line},
                             {"text", line.text},
                             {"depth", line.depth},
                             {"instructions", line.instructions},
                             {"cycles", sum(line.breakdown)},
                             {"breakdown", breakdown_json(line.breakdown)},
                             {"conflict_passes", line.conflict_passes}});
  }
  for (const Interval& interval : profile.intervals) {
    json["intervals"].push_back({{"first", interval.first},
                                 {"cycles", interval.cycles},
                                 {"breakdown", breakdown_json(interval.breakdown)},
                                 {"utilisation", interval.utilisation},
                                 {"dram_bytes", interval.dram_bytes}});
  }
  return json;
}

}  // namespace

void add_analysis(Json& json, const Analysis& analysis) {
  json["estimate"] = analysis.estimate ? estimate_json(*analysis.estimate) : Json();
  if (analysis.estimate) json["hashes"]["technology"] = analysis.estimate->technology_hash;
  if (analysis.profile && analysis.limits)
    json["profile"] = profile_json(*analysis.profile, *analysis.limits);
}

}  // namespace hdcsim
