#include "workloads/hosts/classification.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "base/ratio.hpp"
#include "base/text.hpp"
#include "workloads/data/csv_table.hpp"
#include "workloads/data/spellings.hpp"

namespace hdcsim {
namespace {

using Counts = std::vector<std::size_t>;

bool is_fraction(const std::string& label) {
  double value = 0;
  return parse_all(label, value) && value != std::trunc(value);
}

/// What shows that a table's labels came from a column of measurements, or of ids.
void review_labels(const Job& job, const std::vector<std::string>& classes, std::size_t samples,
                   const PartRead& read) {
  const std::string subject =
      fmt::format("the labels{} ({})", read.file.empty() ? "" : " of " + read.file, read.labels);
  const std::string fix = read.features ? fmt::format(
                                              "; if the classes are elsewhere, give -p "
                                              "label=COLUMN or -p {}_labels=FILE",
                                              read.name)
                                        : "";
  const bool class_a_row = read.features && classes.size() > 2 && classes.size() * 2 > samples;
  const auto fraction = std::ranges::find_if(classes, is_fraction);
  if (fraction != classes.end() && class_a_row) {
    job.refuse(fmt::format("{} are {} different numbers in {} rows, with fractions such as {}{}",
                           subject, classes.size(), samples, *fraction, fix));
  }
  if (fraction != classes.end())
    job.warn(fmt::format("{} include fractions, such as {}{}.", subject, *fraction, fix));
  if (class_a_row) {
    job.warn(fmt::format("{} make {} classes of {} rows, too many to learn{}.", subject,
                         classes.size(), samples, fix));
  }
  if (classes.size() == 1) {
    job.warn(fmt::format("{} are all {}, and with one class every answer is right{}.", subject,
                         quote_cell(classes[0]), fix));
  }
  if (const auto gap = std::ranges::find_if(classes, is_missing_mark); gap != classes.end()) {
    job.warn(
        fmt::format("the label {} is taken for a class; if it means that one is missing, "
                    "drop those rows.",
                    quote_cell(*gap)));
  }
}

void warn_of_absent(const Job& job, const std::vector<std::string>& classes, const Counts& counts,
                    std::string_view side, std::string_view effect) {
  const auto absent = std::ranges::count(counts, 0);
  if (absent == 0) return;
  const std::string first = quote_cell(classes[std::ranges::find(counts, 0) - counts.begin()]);
  job.warn(fmt::format("there are no {} samples of class {}{}, so {}.", side, first,
                       absent > 1 ? fmt::format(" and {} more", absent - 1) : "", effect));
}

}  // namespace

void review_data(Job& job, const std::vector<std::string>& classes,
                 const std::vector<SamplePart>& parts) {
  if (const auto twins = find_two_spellings(classes)) {
    job.refuse(
        fmt::format("the labels '{}' and '{}' look like one class spelt in two ways; use one "
                    "spelling, or names that differ more",
                    twins->first, twins->second));
  }
  job.data = {.classes = classes};
  std::optional<Counts> trained;
  std::optional<Counts> tested;
  std::size_t samples = 0;
  for (const SamplePart& part : parts) {
    Counts counts(classes.size());
    for (const std::int32_t label : part.labels) ++counts[label];
    job.data.parts.emplace_back(part.read).classes = counts.size() - std::ranges::count(counts, 0);
    samples += part.labels.size();
    if (part.tests && !part.labels.empty()) tested = counts;
    for (std::size_t i = 0; part.drawn && i < classes.size(); ++i) {
      if ((*trained)[i] > 1) ++(*tested)[i];  // it could have been on both sides
    }
    // In a cross-validation, a sample is not trained on when it is tested.
    if (part.trains && part.tests) std::ranges::replace(counts, 1, 0);
    if (part.trains) trained = counts;
  }
  // A loaded model may be asked about any few samples.
  if (!trained) return;
  review_labels(job, classes, samples, parts.front().read);
  warn_of_absent(job, classes, *trained, "training", "not every class can be learnt");
  if (tested)
    warn_of_absent(job, classes, *tested, "test", "the accuracy does not cover every class");
}

Metrics Classifier::score(const Job& job) {
  const auto predictions = job.array("predictions", Type::i32).view<std::int32_t>();
  if (truth_.empty())
    return {{"tests", std::ssize(predictions)}, {"classes", job.integer("classes")}};
  std::int64_t correct = 0;
  for (std::size_t i = 0; i < std::min(truth_.size(), predictions.size()); ++i)
    correct += predictions[i] == truth_[i] ? 1 : 0;
  return {{"accuracy", ratio(correct, truth_.size())},
          {"correct", correct},
          {"tests", std::ssize(truth_)},
          {"classes", job.integer("classes")}};
}

}  // namespace hdcsim
