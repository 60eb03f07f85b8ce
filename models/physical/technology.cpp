#include "models/physical/technology.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "base/file.hpp"
#include "base/preset.hpp"
#include "isa/numbers/operand_classes.hpp"

namespace hdcsim {
namespace {

/// Each starts as NaN, so that one which no file gives is noticed.
std::vector<Parameter> declared_figures() {
  std::vector<Parameter> figures;
  const auto declare = [&](const std::string& key, double least = 0, double most = 1e12) {
    figures.push_back(real_parameter(key, std::nan(""), least, most, "", ""));
  };
  for (const char* key :
       {"energy.instruction", "energy.lane", "energy.add", "energy.register", "energy.dram.hbm",
        "energy.dram.lpddr", "energy.dram.ddr", "leakage.mw_per_mm2", "area.issue_slot",
        "area.register_bit", "area.sram_bit", "area.sram_bank", "area.switch_bit", "area.add",
        "area.lane.integer", "area.lane.float", "area.lane.special", "area.dram_pin"}) {
    declare(key);
  }
  // Other sizes follow from the ratio of these two, so neither may be zero.
  declare("energy.sram_8kb", 1e-6, 1e6);
  declare("energy.sram_1mb", 1e-6, 1e6);
  declare("area.shared_datapath", 0, 1);
  for (const std::string_view operands : kOperandClasses) {
    declare(fmt::format("energy.mac.{}", operands));
    declare(fmt::format("area.mac.{}", operands));
  }
  return figures;
}

}  // namespace

double Technology::figure(std::string_view key) const {
  const auto found = std::ranges::find(figures, key, &Parameter::key);
  if (found == figures.end()) throw std::logic_error(fmt::format("undeclared figure '{}'", key));
  return std::get<double>(found->value);
}

std::string Technology::hash() const {
  std::string text;
  for (const Parameter& entry : figures) text += entry.key + "=" + entry.text() + "\n";
  return content_hash(text);
}

Technology load_technology(const std::string& name_or_path, const std::filesystem::path& folder) {
  Technology technology{.figures = declared_figures()};
  const auto [path, description] =
      read_preset(name_or_path, {"technology", kTechnologyFormat, folder}, technology.figures);
  technology.name = path.stem().string();
  technology.description = description;
  for (const Parameter& entry : technology.figures) {
    if (std::isnan(std::get<double>(entry.value))) {
      throw InputError({path.string()},
                       fmt::format("'{}' is missing; give it, or start from a shipped table with "
                                   "extends = \"45nm\"",
                                   entry.key));
    }
  }
  return technology;
}

}  // namespace hdcsim
