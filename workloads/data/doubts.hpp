// Signs that a table is not what it was read as. None is proof, so each is only a warning.
#pragma once

#include "workloads/data/csv_table.hpp"
#include "workloads/data/selection.hpp"

namespace hdcsim {

/// A first row that was read as data, and could be a header.
void doubt_first_row(const CsvTable& table, const Warn& warn);

/// That, a first column that could be an index, and commas that could be decimal.
void doubt_array(const CsvTable& table, const Warn& warn);

/// Test samples with no header and no labels, which could be labelled ones that lack a feature.
void doubt_queries(const Dataset& queries, const DatasetRequest& request, const std::string& file);

/// Features that could be an index or the label.
void doubt_features(const Dataset& dataset, const DatasetRequest& request,
                    const TableColumns& columns, const Selection& selection);

}  // namespace hdcsim
