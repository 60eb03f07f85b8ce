// The description of a machine: a value for every declared parameter.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/preset.hpp"

namespace hdcsim {

namespace custom {
struct Modules;
}

inline constexpr int kArchitectureFormat = 1;

class Architecture {
 public:
  /// Every parameter at its declared default.
  Architecture();

  /// Reads a TOML file, or the preset in `presets` that has this name.
  static Architecture load(const std::string& name_or_path, const std::filesystem::path& presets);

  void set(const Assignment& assignment);

  /// Throws an InputError if values that are each in range do not fit together.
  void validate() const;
  /// For a block's check. `what` says how `count` follows from the parameters.
  void require_at_most(std::uint64_t most, std::string_view what, std::uint64_t count) const;

  // An undeclared key is a bug, and throws std::logic_error.
  [[nodiscard]] std::uint64_t integer(std::string_view key) const;
  [[nodiscard]] double real(std::string_view key) const;
  [[nodiscard]] bool boolean(std::string_view key) const { return integer(key) != 0; }
  [[nodiscard]] const std::string& choice(std::string_view key) const;

  [[nodiscard]] const Parameter& parameter(std::string_view key) const;
  /// Where the parameter was set, or else the machine's name.
  [[nodiscard]] Location origin(std::string_view key) const;

  [[nodiscard]] const std::vector<Parameter>& parameters() const { return parameters_; }
  [[nodiscard]] std::uint64_t cores() const {
    return integer("clusters") * integer("cluster.cores");
  }

  /// The keys that no block has asked for, and which therefore have had no effect.
  [[nodiscard]] std::vector<std::string> unread() const;

  /// A file that describes this machine in full.
  [[nodiscard]] std::string to_toml() const;

  std::string name = "default";
  std::string description;
  std::shared_ptr<const custom::Modules> modules;  ///< the user's own, in place of units

 private:
  std::vector<Parameter> parameters_;
  std::map<std::string, std::size_t, std::less<>> index_;
  mutable std::vector<bool> was_read_;
};

}  // namespace hdcsim
