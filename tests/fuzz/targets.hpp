// The fuzz targets, each in a file of its name, and what they share.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace hdcsim::fuzz {

using Inputs = std::vector<std::string>;

struct Target {
  /// Throws an InputError to refuse the input. Any other exception is a finding.
  void (*read)(std::string_view input) = nullptr;
  /// Inputs to start from, most of which it accepts.
  Inputs (*seeds)() = nullptr;

  [[nodiscard]] bool accepts(std::string_view input) const;
};

Target assembly();
Target data_files();
Target hosts();
Target recorded_traces();
Target settings();
Target tensor_programs();
Target text_traces();

/// Makes a finding of a property that does not hold.
void require(bool holds, std::string_view property);

/// An input that stands for several files or options has this line between them.
inline constexpr std::string_view kPartMark = "\n@@\n";
/// At least `least` parts; those that the input lacks are empty.
Inputs parts_of(std::string_view input, std::size_t least);
std::string joined(const Inputs& parts);

/// A path in a folder of this process's own, which is removed when it exits.
std::filesystem::path scratch(const std::string& name);
std::filesystem::path write_scratch(const std::string& name, std::string_view bytes);

std::filesystem::path source_path(const std::string& relative);
/// The contents of the repository's files under `folder` whose names end in `ending`.
Inputs source_files(const std::string& folder, std::string_view ending);

}  // namespace hdcsim::fuzz
