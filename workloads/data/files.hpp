// Arrays and labelled data sets from and to users' files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "workloads/data/array.hpp"

namespace hdcsim {

/// Reads .npy, IDX or CSV, gzipped or not, recognised by content, as elements of `type`. Floats
/// round to nearest. A value that an integer type cannot hold is an error, never a wrap.
Array read_array(const std::filesystem::path& path, Type type);

/// A file's bytes as they are, of which there may be `most`.
Array read_byte_array(const std::filesystem::path& path, std::size_t most);

/// Writes .npy or .csv, by the extension.
void write_array(const std::filesystem::path& path, const Array& array);

/// Throws the InputError that write_array would for this extension or folder, before a long run.
void check_array_destination(const std::filesystem::path& path);

struct DatasetRequest {
  std::filesystem::path samples;
  std::filesystem::path labels;  ///< empty when the labels are a column of `samples`
  std::string label_column;      ///< a name, or an index from 0 (negative from the end); "" = last
  std::string ignore;            ///< comma list of columns that are not features
  std::size_t limit = 0;         ///< keep the first rows only; 0 keeps all
};

struct Dataset {
  Array features;                   ///< f64, samples x features, all finite
  std::vector<std::string> labels;  ///< a sample each; numbers are in one spelling ("3", not "3.0")
  std::vector<std::string> names;   ///< of the features; empty if there is no header
};

Dataset read_dataset(const DatasetRequest& request);

}  // namespace hdcsim
