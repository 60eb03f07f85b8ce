#include "sim/tools/sweep/plan.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/file.hpp"
#include "sim/run/installation.hpp"
#include "sim/run/replay.hpp"

namespace hdcsim::sweep {
namespace {

/// A key that several workloads have may take any of their choices.
void add_or_widen(std::vector<Parameter>& all, const Parameter& parameter) {
  const auto known = std::ranges::find(all, parameter.key, &Parameter::key);
  if (known == all.end()) return all.push_back(parameter);
  for (const std::string& choice : parameter.choices) {
    if (std::ranges::count(known->choices, choice) == 0) known->choices.push_back(choice);
  }
}

}  // namespace

Plan::Plan(Request request) : request_(std::move(request)) {
  const auto is_a_trace = [](const std::string& operand) { return is_trace(operand); };
  const auto trace = std::ranges::find_if(request_.suite, is_a_trace);
  const bool misplaced =
      !request_.workload_settings.empty() && std::ranges::all_of(request_.suite, is_a_trace);
  if (trace != request_.suite.end() && (misplaced || request_.mode != Mode::timed ||
                                        request_.fitting.machine || request_.fitting.tune))
    throw InputError({*trace},
                     "this is a trace, so -p and --mode do not apply, nor --fit and --tune");
  request_.fitting.check(request_.mode);
  subjects_ = subjects_of(request_.suite, request_.workload_settings, request_.fitting);
  std::vector<Parameter> workload;
  for (const Subject& subject : subjects_) {
    keys_.emplace_back();
    if (subject.trace) continue;
    for (const Parameter& parameter : load_workload(subject.operand).parameters) {
      keys_.back().insert(parameter.key);
      add_or_widen(workload, parameter);
    }
  }

  if (request_.varied.empty() == request_.points.empty())
    throw InputError("say what to vary, with --vary KEY=V1,V2,... or else with --points FILE");
  if (request_.sample && !request_.points.empty()) throw InputError("--sample needs --vary");
  add_base(request_.architecture);
  const std::vector<Parameter> machine = Architecture().parameters();
  std::vector<Axis> axes;
  axes.reserve(request_.varied.size());
  for (const std::string& text : request_.varied)
    axes.push_back(Axis::parse(text, machine, workload));
  points_ = axes.empty() ? read_points(request_.points, machine, workload, axes)
                         : choose_points(axes, request_.sample, request_.sample_seed);
  for (Axis& axis : axes) add_axis(std::move(axis));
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
    for (const Constant& name : axis.values) {
      try {
        add_base(constant_text(name));
      } catch (const InputError& error) {
        if (request_.points.empty()) throw;
        throw InputError({request_.points}, fmt::format("in the column 'arch': {}", error.what()));
      }
    }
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

std::vector<Subject> Plan::subjects(std::size_t row) const {
  std::vector<Subject> all = subjects_;
  for (const std::string& setting : workload_settings(row)) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (keys_[i].contains(setting.substr(0, setting.find('='))))
        all[i].settings.push_back(setting);
    }
  }
  return all;
}

std::vector<std::string> Plan::workload_settings(std::size_t row) const {
  std::vector<std::string> settings;
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    if (axes_[i].target == Axis::Target::workload)
      settings.push_back(axes_[i].key + "=" + constant_text(value(row, i)));
  }
  return settings;
}

}  // namespace hdcsim::sweep
