// What the compiler knows of the machine that it fits a program to.
#pragma once

#include <string>

#include "base/constant.hpp"
#include "isa/numbers/operand_classes.hpp"

namespace hdcsim::tensor {

class Machine {
 public:
  /// `constants` has "machine.KEY" for each key of an architecture file.
  Machine(const Constants& constants, int which) : variant(which), constants_(constants) {}

  [[nodiscard]] std::int64_t operator[](const std::string& key) const {
    return std::get<std::int64_t>(constants_.at("machine." + key));
  }
  [[nodiscard]] double real(const std::string& key) const {
    const Constant& value = constants_.at("machine." + key);
    const auto* number = std::get_if<double>(&value);
    return number != nullptr ? *number : static_cast<double>(std::get<std::int64_t>(value));
  }
  [[nodiscard]] bool is(const std::string& key, std::string_view choice) const {
    return std::get<std::string>(constants_.at("machine." + key)) == choice;
  }

  [[nodiscard]] std::int64_t cores() const { return (*this)["cores"]; }
  [[nodiscard]] bool has_tiles(Type type) const {
    return !is("tile.placement", "none") && real("tile.rate." + operand_class(type)) > 0;
  }
  [[nodiscard]] bool has_caches() const { return is("global.model", "dram"); }
  /// Of a load that misses the L1.
  [[nodiscard]] std::int64_t latency() const {
    return has_caches() ? (*this)["l1.latency"] + (*this)["llc.latency"]
                        : (*this)[is("global.model", "sram") ? "global.sram_latency"
                                                             : "global.ideal_latency"];
  }

  /// 0 for the fit that looks best, and others for those that tuning also tries.
  int variant;

 private:
  const Constants& constants_;
};

}  // namespace hdcsim::tensor
