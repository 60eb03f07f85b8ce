#include "workloads/hosts/samples.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include <fmt/core.h>

#include "base/text.hpp"
#include "workloads/data/csv_table.hpp"
#include "workloads/hosts/classification.hpp"
#include "workloads/job/seeded_random.hpp"

namespace hdcsim {
namespace {

/// Noisy copies of a few random prototypes.
Dataset synthetic(const Job& job, const std::string& part, std::size_t count) {
  const auto size = [&](const char* name, std::size_t usual) {
    return job.constants.contains(name) ? job.count(name) : usual;
  };
  const std::size_t classes = size("seeded_classes", 5);
  const std::size_t features = size("seeded_features", 32);
  constexpr double kNoise = 0.7;
  SeededRandom prototype(job.integer("seed"), "prototypes");
  std::vector<double> centres(classes * features);
  for (double& centre : centres) centre = prototype.uniform();
  const std::size_t limit = job.size(part + "_limit");
  Dataset data{Array(Type::f64, {limit == 0 ? count : limit, features})};
  SeededRandom noise(job.integer("seed"), part);
  for (std::size_t i = 0; i < data.features.size(); ++i) {
    data.features.view<double>()[i] = centres[i % centres.size()] + noise.uniform(-kNoise, kNoise);
    if (i % features == 0) data.labels.push_back(std::to_string(i / features % classes));
  }
  return data;
}

/// `source` is the parameter that gives them, which for an archive need not be the part's own.
Dataset read_part(const Job& job, const std::string& part, const std::string& source,
                  std::size_t limit, const Dataset* training) {
  if (job.text(source).empty())
    job.refuse(fmt::format("give the {0} samples too, with -p {0}=FILE", part));
  const SampleFiles files = find_arrays({job.text(source), job.text(part + "_labels")}, part);
  Dataset data = read_dataset({files.samples, files.labels, job.text("label"), job.text("ignore"),
                               limit, training, job.warner()});
  if (data.features.size() == 0)
    throw InputError({files.samples}, "there are no samples, or no features");
  return data;
}

Dataset take_rows(const Dataset& all, std::span<const std::size_t> rows, std::size_t limit) {
  const std::size_t count = limit == 0 ? rows.size() : std::min(limit, rows.size());
  const std::size_t width = all.features.columns();
  Dataset part{.features = Array(Type::f64, {count, width}),
               .names = all.names,
               .label_name = all.label_name,
               .label_place = all.label_place,
               .label_column = all.label_column,
               .nominal_values = all.nominal_values,
               .files = all.files};
  for (const std::size_t row : rows.subspan(count))
    part.labels_past_limit.push_back(all.labels[row]);
  auto next = part.features.view<double>().begin();
  for (const std::size_t row : rows.first(count)) {
    next = std::ranges::copy(all.features.view<double>().subspan(row * width, width), next).out;
    part.labels.push_back(all.labels[row]);
  }
  return part;
}

/// The training part, then the test part.
std::pair<Dataset, Dataset> hold_out(const Job& job, const Split& split) {
  const Dataset all = read_part(job, "train", "train", 0, split.trained);
  std::vector<std::size_t> rows(all.labels.size());
  std::size_t tests = 0;
  if (split.test_every > 0) {
    std::iota(rows.begin(), rows.end(), 0);
    std::ranges::sort(rows, {}, [&](std::size_t row) {
      return std::pair((row + 1) % split.test_every != 0, row);
    });
    tests = rows.size() / split.test_every;
  } else {
    rows = shuffled_rows(job, "split", rows.size());
    tests = std::lround(split.test_fraction * static_cast<double>(rows.size()));
  }
  if (tests == 0 || tests >= rows.size()) {
    throw InputError(
        {job.text("train")},
        fmt::format("'{}' holds out {} of its {} samples, but training and test "
                    "each need one; change it, or give -p test=FILE",
                    split.test_every > 0 ? "test_every" : "test_fraction", tests, rows.size()));
  }
  return {take_rows(all, std::span(rows).subspan(tests), job.size("train_limit")),
          take_rows(all, std::span(rows).first(tests), job.size("test_limit"))};
}

std::pair<Dataset, Dataset> both_parts(const Job& job, const Split& split) {
  const auto given = [&](const std::string& part) {
    return !job.text(part).empty() || !job.text(part + "_labels").empty();
  };
  const bool splits = split.test_every > 0 || job.workload.given.contains("test_fraction");
  const bool archived = !given("test") && !splits && holds_test_samples(job.text("train"));
  const auto read = [&](const std::string& part, const Dataset* training = nullptr) {
    return read_part(job, part, archived ? "train" : part, job.size(part + "_limit"),
                     split.trained != nullptr ? split.trained : training);
  };
  const bool one_file = given("train") && !given("test") && !archived;
  if (one_file && (split.test_fraction > 0 || split.test_every > 0)) return hold_out(job, split);
  if (split.test_every > 0) job.refuse("'test_every' splits one file: give 'train' and no 'test'");
  if (!given("train") && !given("test"))
    return {synthetic(job, "train", 200), synthetic(job, "test", 100)};
  if (given("train") || !split.training_optional) {
    Dataset train = read("train");
    Dataset test = read("test", &train);
    return {std::move(train), std::move(test)};
  }
  Dataset test = read("test");
  Dataset none = take_rows(test, {}, 0);
  return {std::move(none), std::move(test)};
}

PartRead describe_part(const std::string& name, const Dataset& data) {
  PartRead read{name,
                reported_name(data.files.samples),
                data.features.rows(),
                data.features.columns(),
                reported_name(data.files.labels),
                data.label_column};
  if (data.label_column) read.labels = fmt::format("column {}", *data.label_column);
  if (!data.label_name.empty()) read.labels += ", " + quote_cell(data.label_name);
  if (read.labels.empty() && !data.labels.empty()) read.labels = "their own";
  return read;
}

/// In a sorted file, the limits can drop a class from both sides at once.
void warn_of_dropped_class(const Job& job, const Dataset& data,
                           const std::vector<std::string>& classes) {
  const std::set<std::string_view> kept(classes.begin(), classes.end());
  const auto dropped = std::ranges::find_if(
      data.labels_past_limit, [&](const std::string& label) { return !kept.contains(label); });
  if (dropped == data.labels_past_limit.end()) return;
  job.warn(
      fmt::format("'train_limit' and 'test_limit' leave no sample of class {}; shuffle the "
                  "rows, or take more of them.",
                  quote_cell(*dropped)));
}

}  // namespace

LabelledSamples load_samples(Job& job, const Split& split) {
  auto [train, test] = both_parts(job, split);
  if (train.features.columns() != test.features.columns()) {
    throw InputError({test.files.samples},
                     fmt::format("its samples have {} features, and those of {} have {}",
                                 test.features.columns(), train.files.samples.string(),
                                 train.features.columns()));
  }
  std::vector<std::string> labels = train.labels;
  labels.insert(labels.end(), test.labels.begin(), test.labels.end());
  const std::vector<std::string> classes = ordered_classes(labels);
  LabelledSamples samples{.train_labels = class_indices(train.labels, classes),
                          .test_labels = class_indices(test.labels, classes),
                          .classes = classes};
  std::vector<SamplePart> parts;
  if (train.features.rows() > 0) {
    parts.push_back({describe_part("train", train), samples.train_labels, true});
    warn_of_dropped_class(job, train, classes);
  }
  const bool one_source = job.text("test").empty() && test.files.samples == train.files.samples;
  const bool drawn = one_source && split.test_every == 0 && !job.text("train").empty();
  if (one_source) {
    samples.split = split.test_every > 0 ? fmt::format("test_every={}", split.test_every)
                                         : fmt::format("seed={}", job.integer("seed"));
  }
  if (drawn) samples.split += fmt::format(" test_fraction={}", split.test_fraction);
  parts.push_back({.read = describe_part("test", test),
                   .labels = samples.test_labels,
                   .tests = true,
                   .drawn = drawn});
  review_data(job, classes, parts);
  samples.columns = take_rows(train, {}, 0);
  samples.train = std::move(train.features);
  samples.test = std::move(test.features);
  return samples;
}

std::vector<std::size_t> shuffled_rows(const Job& job, std::string_view purpose,
                                       std::size_t count) {
  std::vector<std::size_t> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  SeededRandom random(job.integer("seed"), purpose);
  for (std::size_t left = count; left > 1; --left)
    std::swap(rows[left - 1], rows[random.below(left)]);
  return rows;
}

std::vector<std::string> ordered_classes(const std::vector<std::string>& labels) {
  const std::set<std::string> distinct(labels.begin(), labels.end());
  std::vector<std::string> classes(distinct.begin(), distinct.end());
  const auto number = [](const std::string& text) {
    double value = 0;
    return parse_all(text, value) ? value : NAN;
  };
  if (std::ranges::none_of(classes,
                           [&](const std::string& text) { return std::isnan(number(text)); })) {
    std::ranges::sort(classes, {},
                      [&](const std::string& text) { return std::pair(number(text), text); });
  }
  return classes;
}

std::vector<std::int32_t> class_indices(const std::vector<std::string>& labels,
                                        const std::vector<std::string>& classes) {
  std::map<std::string_view, std::int32_t> index;
  for (const std::string& name : classes) index.emplace(name, index.size());
  std::vector<std::int32_t> indices(labels.size());
  std::ranges::transform(labels, indices.begin(),
                         [&](const std::string& label) { return index.at(label); });
  return indices;
}

FeatureScale::FeatureScale(const Array& samples, std::size_t ranges, std::size_t means)
    : least_(ranges, INFINITY), most_(ranges, -INFINITY), mean_positions_(means) {
  const std::span<const double> values = samples.view<double>();
  for (std::size_t i = 0, at = 0; i < values.size(); ++i, at = at + 1 == ranges ? 0 : at + 1) {
    least_[at] = std::min(least_[at], values[i]);
    most_[at] = std::max(most_[at], values[i]);
  }
  const double share = static_cast<double>(means) / static_cast<double>(values.size());
  for (std::size_t i = 0; means > 0 && i < values.size(); ++i)
    mean_positions_[i % means] += position(values[i], i % ranges) * share;
}

FeatureScale::FeatureScale(std::span<const double> least, std::span<const double> most,
                           std::span<const double> mean_positions)
    : least_(least.begin(), least.end()),
      most_(most.begin(), most.end()),
      mean_positions_(mean_positions.begin(), mean_positions.end()) {}

FeatureScale::FeatureScale(double low, double high)
    : least_{low}, most_{high}, mean_positions_{0.5} {}

double FeatureScale::position(double value, std::size_t range) const {
  // Halves, so that the widest range of doubles does not overflow.
  const double span = most_[range] / 2 - least_[range] / 2;
  return span > 0 ? std::clamp((value / 2 - least_[range] / 2) / span, 0.0, 1.0) : 0;
}

Array FeatureScale::levels(const Array& samples, std::size_t levels) const {
  Array result(Type::u8, samples.shape());
  std::uint8_t* level = result.view<std::uint8_t>().data();
  std::size_t at = 0;
  for (const double value : samples.view<double>()) {
    *level++ = static_cast<std::uint8_t>(
        std::lround(position(value, at) * static_cast<double>(levels - 1)));
    at = at + 1 == least_.size() ? 0 : at + 1;
  }
  return result;
}

Array FeatureScale::centred(const Array& samples) const {
  const std::size_t length = std::min<std::size_t>(INT16_MAX, INT32_MAX / samples.columns());
  const std::span<const double> values = samples.view<double>();
  Array result(Type::i16, samples.shape());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double offset =
        position(values[i], i % least_.size()) - mean_positions_[i % mean_positions_.size()];
    result.view<std::int16_t>()[i] =
        static_cast<std::int16_t>(std::lround(offset * static_cast<double>(length)));
  }
  return result;
}

}  // namespace hdcsim
