#include "workloads/job/check.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include <fmt/core.h>

namespace hdcsim {
namespace {

/// The order of the rows when sorted by their bit patterns; unsorted for the other checks.
std::vector<std::size_t> row_order(const Array& array, Comparison::Kind kind) {
  std::vector<std::size_t> order(kind == Comparison::Kind::any_order ? array.rows() : 0);
  std::iota(order.begin(), order.end(), 0);
  const std::size_t row_bytes = array.columns() * bytes_of(array.type());
  const std::byte* data = array.bytes().data();
  std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
    return row_bytes > 0 && std::memcmp(data + a * row_bytes, data + b * row_bytes, row_bytes) < 0;
  });
  return order;
}

bool agree(const JobBuffer& buffer, std::size_t actual_at, std::size_t expected_at) {
  const Expected& expected = *buffer.expected;
  if (buffer.array.bits(actual_at) == expected.values.bits(expected_at)) return true;
  const double actual = buffer.array.value(actual_at);
  const double wanted = expected.values.value(expected_at);
  // Hosts differ in the bits of a NaN.
  if (std::isnan(actual) && std::isnan(wanted)) return true;
  if (!buffer.comparison.signed_zeros && actual == 0 && wanted == 0) return true;
  if (buffer.comparison.kind != Comparison::Kind::bound || !std::isfinite(wanted)) return false;
  const double bound = expected.bounds.empty() ? 0 : expected.bounds.at(expected_at);
  return std::abs(actual - wanted) <=
         bound + buffer.comparison.absolute + buffer.comparison.relative * std::abs(wanted);
}

std::optional<Mismatch> compare(const JobBuffer& buffer) {
  const Array& expected = buffer.expected->values;
  if (std::ranges::equal(buffer.array.bytes(), expected.bytes())) return std::nullopt;
  const std::vector<std::size_t> actual_rows = row_order(buffer.array, buffer.comparison.kind);
  const std::vector<std::size_t> expected_rows = row_order(expected, buffer.comparison.kind);
  const std::size_t columns = expected.columns();
  const auto place = [columns](const std::vector<std::size_t>& rows, std::size_t i) {
    return rows.empty() ? i : rows[i / columns] * columns + i % columns;
  };
  std::optional<Mismatch> first;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const std::size_t actual_at = place(actual_rows, i);
    const std::size_t expected_at = place(expected_rows, i);
    if (agree(buffer, actual_at, expected_at)) continue;
    if (!first)
      first = Mismatch{buffer.name, actual_at, expected.text(expected_at),
                       buffer.array.text(actual_at)};
    ++first->count;
  }
  return first;
}

/// The buffers that a reference kernel has values for, as the end of a message.
std::string offered(const Expectations& expectations) {
  std::string text;
  for (const auto& [name, expected] : expectations)
    text += fmt::format("{} '{}'", text.empty() ? "; the kernel fills" : ",", name);
  return text;
}

[[noreturn]] void refuse_misfit(const JobBuffer& buffer, const Array& values) {
  throw InputError(
      buffer.declared_at,
      fmt::format(
          "the reference kernel makes {} elements of {} for buffer '{}', which has {} of {}",
          values.size(), name_of(values.type()), buffer.name, buffer.array.size(),
          name_of(buffer.array.type())));
}

}  // namespace

void set_expectations(Job& job, Expectations native) {
  for (JobBuffer& buffer : job.buffers) {
    const auto found = native.find(buffer.name);
    if (buffer.comparison.kind == Comparison::Kind::none || buffer.expected) {
      // The host may still read it to score the run.
      if (found != native.end() && buffer.array.size() < found->second.values.size())
        refuse_misfit(buffer, found->second.values);
      continue;
    }
    expect(buffer, native);
  }
}

void expect(JobBuffer& buffer, Expectations& native) {
  const auto found = native.find(buffer.name);
  if (found == native.end()) {
    throw InputError(buffer.declared_at,
                     fmt::format("buffer '{}' has a check, but neither 'expect' nor a reference "
                                 "kernel says what it should hold{}",
                                 buffer.name, offered(native)));
  }
  Array& values = found->second.values;
  if (values.type() != buffer.array.type() || values.size() != buffer.array.size())
    refuse_misfit(buffer, values);
  values.reshape(buffer.array.shape());
  buffer.expected = std::move(found->second);
}

void CheckResult::add(const JobBuffer& buffer, std::size_t first) {
  if (std::ranges::count(buffers, buffer.name) == 0) buffers.push_back(buffer.name);
  std::optional<Mismatch> mismatch = compare(buffer);
  if (!mismatch) return;
  mismatch->index += first;
  const auto earlier = std::ranges::find(mismatches, buffer.name, &Mismatch::buffer);
  if (earlier == mismatches.end()) return mismatches.push_back(std::move(*mismatch));
  earlier->count += mismatch->count;
}

CheckResult check_outputs(const Job& job) {
  CheckResult result;
  for (const JobBuffer& buffer : job.buffers) {
    if (buffer.comparison.kind != Comparison::Kind::none) result.add(buffer);
  }
  return result;
}

}  // namespace hdcsim
