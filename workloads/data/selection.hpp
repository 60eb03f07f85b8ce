// Which columns of a table of samples are features, and which is the label.
#pragma once

#include <optional>
#include <vector>

#include "workloads/data/columns.hpp"
#include "workloads/data/files.hpp"

namespace hdcsim {

struct Selection {
  std::vector<std::size_t> features;  ///< for test samples, in the order of the training ones
  std::optional<std::size_t> label;   ///< none for queries, or if the labels have their own file
};

Selection select_columns(const DatasetRequest& request, const TableColumns& columns);

/// Whether people head a column of labels with this word.
bool is_label_name(std::string_view name);

}  // namespace hdcsim
