#include "base/file.hpp"
#include "sim/run/installation.hpp"
#include "sim/tools/summary/json.hpp"
#include "sim/tools/summary/reports.hpp"

namespace hdcsim {
namespace {

Json constant_json(const Constant& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

void add_statistics(Json& json, const Statistics& statistics, const RunResult& result) {
  json["cycles"] = result.timed() ? Json(statistics.cycles) : Json();
  json["seconds"] = result.timed() ? Json(result.seconds(statistics.cycles)) : Json();
  json["instructions"] = statistics.instructions;
  Json& breakdown = json["breakdown"] = Json::object();
  for (std::size_t i = 0; result.timed() && i < causes().size(); ++i) {
    breakdown[std::string(causes()[i].name)] = statistics.breakdown[i];
  }
  json["utilisation"] = statistics.utilisation();
  json["counters"] = statistics.counters;
}

Json writer_json(const Writer& writer) {
  Json source = Json::array();
  for (const Origin& origin : writer.source)
    source.push_back({{"file", origin.file}, {"line", origin.line}, {"text", origin.text}});
  return {{"launch", writer.launch},
          {"group", writer.group},
          {"thread", writer.thread},
          {"source", source}};
}

Json check_json(const CheckResult& check) {
  Json mismatches = Json::array();
  for (const Mismatch& m : check.mismatches) {
    mismatches.push_back({{"buffer", m.buffer},
                          {"index", m.index},
                          {"expected", m.expected},
                          {"actual", m.actual},
                          {"count", m.count},
                          {"written", m.written ? Json(*m.written) : Json()},
                          {"writer", m.writer ? writer_json(*m.writer) : Json()}});
  }
  return {{"passed", check.passed() ? Json(*check.passed()) : Json()},
          {"buffers", check.buffers},
          {"mismatches", mismatches}};
}

Json host_json(const RunResult& result) {
  const std::optional<double>& reference = result.reference_seconds;
  const bool comparable = reference && result.total.cycles > 0;
  return {
      {"cpu_seconds", result.cpu_seconds},
      {"reference_seconds", reference ? Json(*reference) : Json()},
      {"speedup", comparable ? Json(*reference / result.seconds(result.total.cycles)) : Json()}};
}

}  // namespace

/// A path keeps only its last part, so that how it was spelt changes nothing.
Json parameters_json(const std::vector<Parameter>& parameters) {
  Json json = Json::object();
  for (const Parameter& parameter : parameters) {
    Json& value = json[parameter.key] = constant_json(parameter.value);
    if (parameter.kind == Parameter::Kind::boolean) value = parameter.text() == "true";
    if (parameter.kind == Parameter::Kind::path) {
      const std::filesystem::path path = std::filesystem::path(parameter.text()).lexically_normal();
      value = (path.has_filename() ? path : path.parent_path()).filename().string();
    }
  }
  return json;
}

Json run_json(const RunResult& result, const Analysis& analysis) {
  Json json{{"schema", kJsonSchema},
            {"version", version()},
            {"workload", result.workload},
            {"mode", kModeNames[static_cast<std::size_t>(result.mode)]},
            {"cores", result.architecture.cores()}};
  add_statistics(json, result.total, result);
  json["launches"] = Json::array();
  for (const LaunchResult& launch : result.launches) {
    add_statistics(json["launches"].emplace_back(Json{{"name", launch.name}}), launch.statistics,
                   result);
  }
  json["saturations"] = result.saturations;
  json["check"] = check_json(result.check);
  json["metrics"] = Json::object();
  for (const auto& [name, value] : result.metrics) json["metrics"][name] = constant_json(value);
  json["replay"] = {{"exact", result.replay_exact},
                    {"depends_on", result.replay_exact ? Json() : Json(result.timing_dependence)}};
  json["parameters"] = parameters_json(result.parameters);
  json["architecture"] = {{"name", result.architecture.name},
                          {"parameters", parameters_json(result.architecture.parameters())}};
  json["hashes"] = result.hashes;
  json["hashes"]["architecture"] = content_hash(json["architecture"]["parameters"].dump());
  add_analysis(json, analysis);
  json["host"] = host_json(result);
  return json;
}

std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string json_report(const Study& study) {
  return json_text(run_json(study.result, study.analysis));
}

}  // namespace hdcsim
