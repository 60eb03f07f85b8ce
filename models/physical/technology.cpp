#include "models/physical/technology.hpp"

#include <cmath>

#include <fmt/core.h>

#include "base/file.hpp"
#include "base/preset.hpp"
#include "isa/numbers/operand_classes.hpp"

namespace hdcsim {
namespace {

using Keys = std::vector<std::string>;

/// 45nm.toml says what each is.
Keys primitive_keys() {
  // clang-format off
  return {
    "supply.nominal", "supply.least", "supply.most", "supply.least_for_memory", "supply.threshold",
    "gate.area", "gate.energy", "gate.delay", "gate.leakage",
    "xor.area", "xor.delay", "mux.area", "mux.delay", "full_adder.area", "full_adder.delay",
    "flip_flop.area", "flip_flop.delay",
    "layout.energy", "layout.clock", "layout.density", "layout.effort", "wire.energy", "wire.delay", "wire.area",
    "memory.area", "memory.energy", "memory.delay", "memory.leakage",
    "low_leakage.threshold", "low_leakage.delay", "low_leakage.energy", "low_leakage.leakage",
    "sleep.area", "sleep.logic", "sleep.state", "sleep.wake",
    "array.converter", "array.cell", "array.activity", "array.delay",
    "pcm.area", "pcm.read_energy", "pcm.write_energy", "pcm.write_delay",
    "energy.dram.hbm", "energy.dram.lpddr", "energy.dram.ddr", "area.dram_pin", "area.shared_datapath"};
  // clang-format on
}

/// With the last five of those, these were all that format 1 had.
Keys block_keys() {
  Keys keys{"energy.instruction", "energy.lane",     "energy.add",        "energy.register",
            "energy.sram_8kb",    "energy.sram_1mb", "area.issue_slot",   "area.register_bit",
            "area.sram_bit",      "area.sram_bank",  "area.switch_bit",   "area.add",
            "area.lane.integer",  "area.lane.float", "area.lane.special", "leakage.mw_per_mm2"};
  for (const std::string_view operands : kOperandClasses) {
    keys.push_back(fmt::format("energy.mac.{}", operands));
    keys.push_back(fmt::format("area.mac.{}", operands));
  }
  return keys;
}

/// Each starts as NaN, so that one which no file gives is noticed.
std::vector<Parameter> declared_figures() {
  std::vector<Parameter> figures;
  for (const Keys& keys : {primitive_keys(), block_keys()}) {
    for (const std::string& key : keys) {
      const bool divides = key.starts_with("supply.") || key.starts_with("gate.") ||
                           key.starts_with("energy.sram_") || key.ends_with(".delay") ||
                           key == "layout.density" || key == "memory.energy";
      const bool share = key == "area.shared_datapath" || key == "layout.density" ||
                         key == "sleep.logic" || key == "sleep.state" || key == "array.activity";
      const bool volts = key.starts_with("supply.") || key.ends_with("threshold");
      const double most = share ? 1 : volts ? 5 : 1e12;
      figures.push_back(real_parameter(key, std::nan(""), divides ? 1e-9 : 0, most, "", ""));
    }
  }
  return figures;
}

/// A whole file of format 1 has no gates. They are those of 45 nm, scaled as its adder is from the
/// one that format 1 had for 45 nm.
void add_primitives(Technology& old, const Technology& base) {
  constexpr double kAdderArea = 137;
  constexpr double kAdderEnergy = 0.1;
  constexpr double kLeastScale = 1e-6;
  const auto scaled = [&](const char* key, double scale) {
    old.figures.emplace(key, base.figure(key) * std::max(scale, kLeastScale));
  };
  for (const char* key : {"gate.area", "memory.area"})
    scaled(key, old.figure("area.add") / kAdderArea);
  for (const char* key : {"gate.energy", "memory.energy"})
    scaled(key, old.figure("energy.add") / kAdderEnergy);
  // A gate's delay goes with its side.
  for (const char* key : {"gate.delay", "memory.delay"})
    scaled(key, std::sqrt(old.figure("area.add") / kAdderArea));
  old.figures.insert(base.figures.begin(), base.figures.end());
}

}  // namespace

std::optional<double> Technology::given(std::string_view key) const {
  const auto found = figures.find(key);
  return found == figures.end() ? std::nullopt : std::optional(found->second);
}

double Technology::figure(std::string_view key) const {
  const std::optional<double> found = given(key);
  if (!found) throw std::logic_error(fmt::format("undeclared figure '{}'", key));
  return *found;
}

std::string Technology::hash() const {
  std::string text;
  for (const auto& [key, value] : figures) text += fmt::format("{}={}\n", key, value);
  return content_hash(text);
}

Technology load_technology(const std::string& name_or_path, const std::filesystem::path& folder,
                           const Location& named_at) {
  std::vector<Parameter> read = declared_figures();
  const std::filesystem::path path =
      read_preset(name_or_path, {"technology", kTechnologyFormat, folder}, read, named_at).path;
  Technology technology{path.stem().string()};
  for (const Parameter& entry : read) {
    if (const double value = std::get<double>(entry.value); !std::isnan(value))
      technology.figures[entry.key] = value;
  }
  const auto has = [&](const std::string& key) { return technology.figures.contains(key); };
  const auto require = [&](const Keys& keys) {
    const auto missing = std::ranges::find_if_not(keys, has);
    if (missing == keys.end()) return;
    throw InputError({path.string()},
                     fmt::format("'{}' is missing; give it, or start from a shipped "
                                 "table with extends = \"45nm\"",
                                 *missing));
  };
  if (!has("gate.area") && std::ranges::any_of(block_keys(), has)) {
    require(block_keys());
    add_primitives(technology, load_technology("45nm", folder));
  }
  require(primitive_keys());
  for (const auto& [low, high] : {std::pair{"supply.least", "supply.nominal"},
                                  {"supply.nominal", "supply.most"},
                                  {"supply.threshold", "supply.nominal"},
                                  {"low_leakage.threshold", "supply.nominal"}}) {
    if (technology.figure(low) > technology.figure(high))
      throw InputError({path.string()}, fmt::format("'{}' is above '{}'", low, high));
  }
  return technology;
}

}  // namespace hdcsim
