// What limits a run, found by making one resource ideal at a time and simulating again.
#include <algorithm>

#include <fmt/core.h>

#include "base/ratio.hpp"
#include "sim/tools/profile/analysis.hpp"

namespace hdcsim {
namespace {

using Keys = std::vector<std::string>;

Keys ideal_settings(const Ideal& resource, const Architecture& architecture) {
  Keys settings;
  for (const Parameter& parameter : architecture.parameters()) {
    const auto among = [&](const Keys& keys) {
      return std::ranges::any_of(keys,
                                 [&](const auto& key) { return parameter.key.starts_with(key); });
    };
    const std::string start = parameter.key + "=";
    const bool time = parameter.unit == "cycles" || parameter.unit == "passes";
    std::string setting;
    if (time && among(resource.fastest)) setting = start + fmt::format("{}", parameter.least);
    if (among(resource.largest)) setting = start + fmt::format("{}", parameter.most);
    for (const std::string& choice : resource.chosen) {
      if (choice.starts_with(start)) setting = choice;
    }
    if (!setting.empty() && setting != start + parameter.text()) settings.push_back(setting);
  }
  return settings;
}

}  // namespace

std::vector<Limit> find_limits(const Subject& subject, const RunResult& result,
                               const RunOptions& options) {
  const RunOptions unwatched{.mode = options.mode,
                             .max_cycles = options.max_cycles,
                             .sample_budget = options.sample_budget,
                             .progress = options.progress};
  const auto counted = [&](const std::string& key) { return result.total.counters.at(key) > 0; };
  std::vector<Limit> limits;
  for (const Ideal& resource : all_ideals()) {
    Limit limit{resource.name, resource.description, ideal_settings(resource, result.architecture)};
    const bool used = resource.signs.empty() || std::ranges::any_of(resource.signs, counted);
    if (!used || limit.settings.empty()) continue;
    Architecture ideal = result.architecture;
    for (const std::string& setting : limit.settings)
      ideal.set(Assignment::parse("--set", setting));
    try {
      limit.cycles = subject.simulate(ideal, unwatched).total.cycles;
    } catch (const ProgramFault& fault) {
      throw ProgramFault(fmt::format("with '{}' made ideal: {}", resource.name, fault.what()));
    }
    limit.speedup = ratio(result.total.cycles, limit.cycles);
    limits.push_back(std::move(limit));
  }
  std::ranges::stable_sort(limits, std::greater{}, &Limit::speedup);
  return limits;
}

}  // namespace hdcsim
