// How labelled data was read. Every report says so, since a misread table still gives a score.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace hdcsim {

/// Takes a sentence about something that could be read in more than one way.
using Warn = std::function<void(const std::string&)>;
inline void no_warning(const std::string& /*sentence*/) {}

/// The last part of a path. Reports show no more, so that they are the same wherever the files lie.
inline std::string reported_name(const std::filesystem::path& path) {
  const std::filesystem::path normal = path.lexically_normal();
  return (normal.has_filename() ? normal : normal.parent_path()).filename();
}

struct PartRead {
  std::string name;  ///< such as "train"
  std::string file;  ///< the last part of its path; empty for samples made from the seed
  std::size_t rows = 0;
  std::optional<std::size_t> features;      ///< none for texts and graphs
  std::string labels;                       ///< where they were, in words; empty for queries
  std::optional<std::size_t> label_column;  ///< as the parameter 'label' numbers it
  std::size_t classes = 0;                  ///< that have a sample here
};

struct DataRead {
  std::vector<PartRead> parts;
  std::vector<std::string> classes;  ///< in the order in which predictions number them
};

}  // namespace hdcsim
