// The numbers in a CSV table, from and to arrays.
#pragma once

#include <filesystem>
#include <span>

#include "workloads/data/array.hpp"
#include "workloads/data/csv_table.hpp"
#include "workloads/data/reading.hpp"

namespace hdcsim {

/// The given columns of the first `rows` rows. `hint` is added where a cell is not a number.
Array read_csv_numbers(const CsvTable& table, std::size_t rows,
                       std::span<const std::size_t> columns, Type type, std::string_view hint = "");

/// Every cell but the rows' names.
Array read_csv_array(const CsvTable& table, Type type, const Warn& warn);

void write_csv(const std::filesystem::path& path, const Array& array);

}  // namespace hdcsim
