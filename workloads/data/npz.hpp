// Data sets in NumPy's .npz archives, whose arrays are found by the names that people give them.
#pragma once

#include <filesystem>
#include <string_view>

namespace hdcsim {

/// Paths such as "mnist.npz:x_train".
struct SampleFiles {
  std::filesystem::path samples;
  std::filesystem::path labels;  ///< empty if they have no file of their own
};

/// The same files, with each archive replaced by its array for `part`, "train" or "test", and with
/// the labels that go with such an array. Throws if the names do not say which those are.
SampleFiles find_arrays(SampleFiles files, std::string_view part);

/// Whether the file is an archive that has test samples beside the training ones.
bool holds_test_samples(const std::filesystem::path& path);

}  // namespace hdcsim
