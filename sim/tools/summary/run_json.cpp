// A run for scripts, which rely on its keys and their order.
#include "base/file.hpp"
#include "sim/run/installation.hpp"
#include "sim/tools/summary/figures.hpp"
#include "sim/tools/summary/run_report.hpp"

namespace hdcsim {
namespace {

using Object = Json::Object;

Json breakdown_json(const Breakdown& breakdown, bool with_zeros) {
  Json json = Object{};
  for (std::size_t cause = 0; cause < causes().size(); ++cause) {
    if (with_zeros || breakdown[cause] > 0) json[causes()[cause].name] = breakdown[cause];
  }
  return json;
}

void add_counts(Json& json, const Statistics& statistics, bool timed) {
  json["breakdown"] = timed ? breakdown_json(statistics.breakdown, true) : Object{};
  json["utilisation"] = Json::object_of(statistics.utilisation());
  json["counters"] = Json::object_of(statistics.counters);
}

void add_figures(Json& json, const Study& study, const Statistics& part) {
  for (const RunFigure& figure : run_figures()) {
    if (figure.per_launch) json[figure.key] = figure.value(study, part);
  }
}

Json launches_json(const Study& study) {
  Json launches = Json::List{};
  for (const LaunchResult& launch : study.result.launches) {
    Json json = Object{{"name", launch.name}};
    add_figures(json, study, launch.statistics);
    add_counts(json, launch.statistics, study.result.timed());
    launches.push_back(std::move(json));
  }
  return launches;
}

Json writer_json(const Writer& writer) {
  Json source = Json::List{};
  for (const Origin& origin : writer.source)
    source.push_back(Object{{"file", origin.file}, {"line", origin.line}, {"text", origin.text}});
  return Object{{"launch", writer.launch},
                {"group", writer.group},
                {"thread", writer.thread},
                {"source", source}};
}

Json check_json(const CheckResult& check) {
  Json mismatches = Json::List{};
  for (const Mismatch& m : check.mismatches) {
    mismatches.push_back(Object{{"buffer", m.buffer},
                                {"index", m.index},
                                {"expected", m.expected},
                                {"actual", m.actual},
                                {"count", m.count},
                                {"written", m.written},
                                {"writer", m.writer ? writer_json(*m.writer) : Json()}});
  }
  return Object{{"passed", check.passed()},
                {"buffers", Json::list_of(check.buffers)},
                {"mismatches", mismatches}};
}

Json data_json(const DataRead& data) {
  if (data.parts.empty()) return {};
  Json json;
  for (const PartRead& part : data.parts) {
    json[part.name] = Object{{"file", part.file.empty() ? Json() : part.file},
                             {"rows", part.rows},
                             {"features", part.features},
                             {"labels", part.labels.empty() ? Json() : part.labels},
                             {"label_column", part.label_column},
                             {"classes", part.classes}};
  }
  json["classes"] = Json::list_of(data.classes);
  return json;
}

Json fit_json(const Study& study) {
  const RunResult& result = study.result;
  if (result.kernels.empty()) return {};
  Json json = Object{{"machine", result.fit.machine}, {"tuned", !result.fit.variants.empty()}};
  for (const KernelChoice& choice : result.kernels) {
    Json kernel =
        Object{{"name", choice.kernel},     {"source", choice.source},    {"text", choice.text},
               {"result", choice.result},   {"method", choice.method},    {"groups", choice.groups},
               {"threads", choice.threads}, {"launches", choice.launches}};
    add_figures(kernel, study, result.by_kernel.at(choice.kernel));
    json["kernels"].push_back(std::move(kernel));
  }
  return json;
}

Json estimate_json(const Study& study, const Die& die) {
  Json json = Object{{"technology", die.technology}};
  for (const RunFigure& figure : run_figures()) {
    if (figure.source == RunFigure::Source::estimate) json[figure.key] = figure.value(study);
  }
  for (const DieUnit& unit : die.units) {
    const bool timed = unit.nanoseconds > 0;
    json["units"][unit.name] =
        Object{{"joules", die.joules(study.result.total, unit)},
               {"square_mm", unit.square_mm},
               {"max_clock_ghz", timed ? Json(1 / unit.nanoseconds) : Json()},
               {"slowest_path", timed ? Json(unit.slowest) : Json()}};
  }
  return json;
}

Json profile_json(const Profile& profile, const std::vector<Limit>& limits) {
  Json json = Object{{"operations", profile.operations},
                     {"limits", Json::List{}},
                     {"lines", Json::List{}},
                     {"banks", Object{{"words", Json::list_of(profile.banks.words)},
                                      {"conflicts", Json::list_of(profile.banks.conflicts)}}},
                     {"intervals", Json::List{}}};
  for (const Limit& limit : limits) {
    json["limits"].push_back(Object{{"resource", limit.resource},
                                    {"cycles", limit.cycles},
                                    {"speedup", limit.speedup},
                                    {"settings", Json::list_of(limit.settings)}});
  }
  for (const ProfiledLine& line : profile.lines) {
    json["lines"].push_back(Object{{"file", line.file},
                                   {"line", line.line},
                                   {"text", line.text},
                                   {"depth", line.depth},
                                   {"instructions", line.instructions},
                                   {"cycles", sum(line.breakdown)},
                                   {"breakdown", breakdown_json(line.breakdown, false)},
                                   {"conflict_passes", line.conflict_passes},
                                   {"joules", line.joules}});
  }
  for (const Interval& interval : profile.intervals) {
    json["intervals"].push_back(Object{{"first", interval.first},
                                       {"cycles", interval.cycles},
                                       {"breakdown", breakdown_json(interval.breakdown, false)},
                                       {"utilisation", Json::object_of(interval.utilisation)},
                                       {"dram_bytes", interval.dram_bytes}});
  }
  return json;
}

}  // namespace

Json run_json(const Study& study) {
  const auto& [result, analysis] = study;
  Json json = Object{{"schema", kJsonSchema},
                     {"version", version()},
                     {"workload", result.workload},
                     {"mode", kModeNames[static_cast<std::size_t>(result.mode)]},
                     {"cores", result.architecture.cores()}};
  for (const RunFigure& figure : run_figures()) {
    if (figure.source != RunFigure::Source::estimate) json[figure.key] = figure.value(study);
  }
  add_counts(json, result.total, result.timed());
  json["launches"] = launches_json(study);
  json["saturations"] = result.saturations;
  json["warnings"] = Json::list_of(warnings_of(study));
  json["notes"] = Json::list_of(notes_of(result));
  json["fit"] = fit_json(study);
  json["check"] = check_json(result.check);
  json["metrics"] = Json::object_of(result.metrics);
  json["replay"] = Object{{"exact", result.replay_exact},
                          {"depends_on", result.replay_exact ? Json() : result.timing_dependence}};
  json["data"] = data_json(result.data);
  json["parameters"] = parameters_json(result.parameters);
  const Json machine = parameters_json(result.architecture.parameters());
  json["architecture"] = Object{{"name", result.architecture.name}, {"parameters", machine}};
  json["hashes"] = Json::object_of(result.hashes);
  json["hashes"]["architecture"] = content_hash(machine.dump());
  if (analysis.die) json["hashes"]["technology"] = analysis.die->technology_hash;
  json["estimate"] = analysis.die ? estimate_json(study, *analysis.die) : Json();
  if (analysis.profile && analysis.limits)
    json["profile"] = profile_json(*analysis.profile, *analysis.limits);
  return json;
}

Json host_json(const RunResult& result) {
  const std::optional<double>& reference = result.reference_seconds;
  const bool comparable = reference && result.total.cycles > 0;
  return Object{
      {"cpu_seconds", result.cpu_seconds},
      {"reference_seconds", reference},
      {"all_reference_seconds", result.all_reference_seconds},
      {"speedup", comparable ? *reference / result.seconds(result.total.cycles) : Json()}};
}

Json parameters_json(const std::vector<Parameter>& parameters) {
  Json json = Object{};
  for (const Parameter& parameter : parameters) {
    Json& value = json[parameter.key] = parameter.value;
    if (parameter.kind == Parameter::Kind::boolean) value = parameter.text() == "true";
    if (parameter.kind == Parameter::Kind::path) value = reported_name(parameter.text());
  }
  return json;
}

}  // namespace hdcsim
