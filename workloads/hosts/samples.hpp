// The training and test samples of a classifier, from users' files or from the seed.
#pragma once

#include "workloads/data/files.hpp"
#include "workloads/job/job.hpp"

namespace hdcsim {

struct LabelledSamples {
  Array train;  ///< f64, samples x features
  Array test;
  std::vector<std::int32_t> train_labels;  ///< indices of classes
  std::vector<std::int32_t> test_labels;   ///< none for queries
  /// The labels of both sets in order: by value if all are numbers, else as text.
  std::vector<std::string> classes;
  Dataset columns;    ///< the training samples without their rows
  std::string split;  ///< the settings that made up the test samples or chose them, if any did
};

/// What to do if the user gives only one of the two files. By default, refuse.
struct Split {
  double test_fraction = 0;    ///< of the training file, chosen by the seed
  std::size_t test_every = 0;  ///< or its rows n, 2n, 3n...
  bool training_optional = false;
  const Dataset* trained = nullptr;  ///< the columns of a saved model, which all samples follow
};

/// Follows the parameters train, test, train_labels, test_labels, label, ignore, train_limit,
/// test_limit and seed, and tells the job how the samples were read.
LabelledSamples load_samples(Job& job, const Split& split = {});

/// The numbers below `count`, in an order that the seed and the purpose choose.
std::vector<std::size_t> shuffled_rows(const Job& job, std::string_view purpose, std::size_t count);

/// The different labels in order: by value if all are numbers, else as text.
std::vector<std::string> ordered_classes(const std::vector<std::string>& labels);
std::vector<std::int32_t> class_indices(const std::vector<std::string>& labels,
                                        const std::vector<std::string>& classes);

/// Maps features to integers. Feature i has range i modulo the number of ranges.
class FeatureScale {
 public:
  /// Ranges and means as they are in `samples`.
  FeatureScale(const Array& samples, std::size_t ranges, std::size_t means);
  /// One range for all, whose middle stands for the mean.
  FeatureScale(double low, double high);
  /// From the parts of another, which the next three give.
  FeatureScale(std::span<const double> least, std::span<const double> most,
               std::span<const double> mean_positions);
  [[nodiscard]] const std::vector<double>& least() const { return least_; }
  [[nodiscard]] const std::vector<double>& most() const { return most_; }
  [[nodiscard]] const std::vector<double>& mean_positions() const { return mean_positions_; }

  /// u8: the nearest of `levels` even steps over the range. Values outside are clamped.
  [[nodiscard]] Array levels(const Array& samples, std::size_t levels) const;
  /// i16: the distance from the mean, with the range as long as a row's 32-bit sum allows.
  [[nodiscard]] Array centred(const Array& samples) const;

 private:
  [[nodiscard]] double position(double value, std::size_t range) const;

  std::vector<double> least_;
  std::vector<double> most_;
  std::vector<double> mean_positions_;
};

}  // namespace hdcsim
