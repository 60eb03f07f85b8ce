// Arrays and labelled data sets from and to users' files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "workloads/data/array.hpp"
#include "workloads/data/npz.hpp"
#include "workloads/data/reading.hpp"

namespace hdcsim {

/// Reads .npy, IDX, Matrix Market or CSV, recognised by content, as elements of `type`. Floats
/// round to nearest. A value that an integer type cannot hold is an error, never a wrap.
Array read_array(const std::filesystem::path& path, Type type, const Warn& warn = no_warning);

/// A file's bytes as they are, of which there may be `most`.
Array read_byte_array(const std::filesystem::path& path, std::size_t most);

/// Writes .npy or .csv, by the extension.
void write_array(const std::filesystem::path& path, const Array& array);

/// Throws the InputError that write_array would for this extension or folder, before a long run.
void check_array_destination(const std::filesystem::path& path);

struct Dataset {
  Array features;  ///< f64, samples x features, all finite
  /// A sample each, or none for queries. Numbers are in one spelling: "3", not "3.0".
  std::vector<std::string> labels;
  std::vector<std::string> names;  ///< of the features; empty if there is no header
  std::string label_name;          ///< of its column; empty if it has none, or no header
  std::size_t label_place = 0;     ///< how many features come before that column
  std::optional<std::size_t> label_column;
  std::vector<std::string> labels_past_limit;
  /// For each feature of ARFF, the words whose places it holds, if it does.
  std::vector<std::string> nominal_values;
  SampleFiles files;  ///< that it was read from
};

struct DatasetRequest {
  std::filesystem::path samples;
  std::filesystem::path labels;  ///< empty when the labels are a column of `samples`
  /// A name, or an index from 0 (negative from the end). By default `label`, or else the last.
  std::string label_column;
  std::string ignore;     ///< comma list of columns that are not features
  std::size_t limit = 0;  ///< keep the first rows only; 0 keeps all
  /// For test samples, whose columns follow these. With no column to spare, they are queries.
  const Dataset* training = nullptr;
  Warn warn = no_warning;
};

Dataset read_dataset(const DatasetRequest& request);

}  // namespace hdcsim
