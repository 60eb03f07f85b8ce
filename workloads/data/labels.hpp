// Class labels, from a column of the samples or from a file of their own.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "workloads/data/csv_table.hpp"
#include "workloads/data/files.hpp"
#include "workloads/data/stored_array.hpp"

namespace hdcsim {

/// The labels in one column of the samples, a row each.
std::vector<std::string> column_labels(const CsvTable& table, std::size_t column);
std::vector<std::string> column_labels(const StoredArray& array, std::size_t column);

/// The labels in request.labels, of which there must be `samples`; or one fewer, if the first
/// sample `may_be_header`.
std::vector<std::string> file_labels(const DatasetRequest& request, std::size_t samples,
                                     bool may_be_header = false);

/// Whether the first stands out as a column's name does: it never recurs, though labels do.
bool starts_with_name(std::span<const std::string> labels);

}  // namespace hdcsim
