// The pieces of the JSON reports, for those that are made of several runs.
#pragma once

#include <nlohmann/json.hpp>

#include "sim/tools/profile/analysis.hpp"

namespace hdcsim {

using Json = nlohmann::ordered_json;

Json parameters_json(const std::vector<Parameter>& parameters);
Json run_json(const RunResult& result, const Analysis& analysis);
/// Adds `estimate`, and `profile` if it was asked for.
void add_analysis(Json& json, const Analysis& analysis);

/// As a file holds it.
std::string json_text(const Json& json);

}  // namespace hdcsim
