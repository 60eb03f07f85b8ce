// NumPy's .npy format.
#pragma once

#include <filesystem>
#include <vector>

#include "workloads/data/stored_array.hpp"

namespace hdcsim {

bool is_npy(std::string_view bytes);
StoredArray parse_npy(std::string_view bytes, const std::string& file);
/// The elements of an array of strings, as UTF-8, or nothing if the bytes are anything else.
std::optional<std::vector<std::string>> parse_npy_texts(std::string_view bytes,
                                                        const std::string& file);

/// The types that NumPy lacks are written as float32, which holds all their values.
void write_npy(const std::filesystem::path& path, const Array& array);
/// The content of such a file, for an array of a type that NumPy has, or of strings.
std::string npy_bytes(const Array& array);
std::string npy_bytes(const std::vector<std::string>& texts, const Array::Shape& shape);

}  // namespace hdcsim
