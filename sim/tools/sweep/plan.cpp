#include "sim/tools/sweep/plan.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/file.hpp"
#include "sim/run/installation.hpp"
#include "sim/run/replay.hpp"

namespace hdcsim::sweep {

Plan::Plan(Request request) : request_(std::move(request)), replays_(is_trace(request_.subject)) {
  if (replays_ && (!request_.workload_settings.empty() || request_.mode != Mode::timed ||
                   request_.fitting.machine || request_.fitting.tune))
    throw InputError({request_.subject},
                     "this is a trace, so -p and --mode do not apply, nor --fit and --tune");
  request_.fitting.check(request_.mode);
  const std::vector<Parameter> workload =
      replays_ ? std::vector<Parameter>{}
               : load_workload(request_.subject, request_.workload_settings).parameters;
  if (request_.varied.empty()) throw InputError("say what to vary, with --vary KEY=V1,V2,...");
  add_base(request_.architecture);
  for (const std::string& text : request_.varied)
    add_axis(Axis::parse(text, Architecture().parameters(), workload));
  points_ = choose_points(axes_, request_.sample, request_.sample_seed);
}

void Plan::add_base(const std::string& name) {
  Architecture base = Architecture::load(name, presets_folder());
  for (const std::string& setting : request_.architecture_settings)
    base.set(Assignment::parse("--set", setting));
  static_cast<void>(technology(base));
  bases_.emplace(name, std::move(base));
}

void Plan::add_axis(Axis axis) {
  for (const Axis& earlier : axes_) {
    if (earlier.target == axis.target && earlier.key == axis.key)
      throw InputError(fmt::format("'{}' is varied twice", axis.column));
  }
  if (axis.target == Axis::Target::base_architecture) {
    for (const Constant& name : axis.values) add_base(constant_text(name));
  }
  axes_.push_back(std::move(axis));
}

std::string Plan::label(std::size_t row) const {
  std::string text;
  for (std::size_t i = 0; i < axes_.size(); ++i)
    text += fmt::format("{}{}={}", i > 0 ? " " : "", axes_[i].column, constant_text(value(row, i)));
  return text;
}

std::string Plan::identity(std::size_t row) const {
  std::vector<std::string> settings;
  settings.reserve(axes_.size());
  for (std::size_t i = 0; i < axes_.size(); ++i)
    settings.push_back(axes_[i].column + "=" + constant_text(value(row, i)));
  std::ranges::sort(settings);
  std::string text;
  for (const std::string& setting : settings) text += setting + '\0';
  return content_hash(text);
}

Architecture Plan::architecture(std::size_t row) const {
  const auto base = std::ranges::find(axes_, Axis::Target::base_architecture, &Axis::target);
  Architecture architecture =
      bases_.at(base == axes_.end() ? request_.architecture
                                    : constant_text(value(row, base - axes_.begin())));
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    if (axes_[i].target == Axis::Target::architecture)
      architecture.set({axes_[i].key, constant_text(value(row, i)), "--vary"});
  }
  architecture.validate();
  return architecture;
}

const Technology& Plan::technology(const Architecture& architecture) const {
  const std::string& name = architecture.choice("technology");
  if (!technologies_.contains(name)) technologies_[name] = technology_of(architecture);
  return technologies_[name];
}

std::vector<std::string> Plan::workload_settings(std::size_t row) const {
  std::vector<std::string> settings = request_.workload_settings;
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    if (axes_[i].target == Axis::Target::workload)
      settings.push_back(axes_[i].key + "=" + constant_text(value(row, i)));
  }
  return settings;
}

}  // namespace hdcsim::sweep
