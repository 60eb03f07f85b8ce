// Compares a job's outputs with what they should be.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "workloads/job/job.hpp"

namespace hdcsim {

/// The instruction that last wrote an element, and who ran it.
struct Writer {
  std::string launch;
  std::uint64_t group = 0;
  std::uint32_t thread = 0;
  std::vector<Origin> source;  ///< its line, then the uses of macros that led there
};

struct Mismatch {
  std::string buffer;
  std::size_t index = 0;  ///< of the first element that differs, row-major
  std::string expected;
  std::string actual;
  std::size_t count = 0;        ///< of those that differ
  std::optional<bool> written;  ///< whether the program wrote that element, if that is known
  std::optional<Writer> writer;
};

struct CheckResult {
  std::vector<std::string> buffers;  ///< that were compared
  std::vector<Mismatch> mismatches;

  /// Compares a buffer, or the piece of one that starts at element `first`.
  void add(const JobBuffer& buffer, std::size_t first = 0);

  /// Nothing, if nothing was compared.
  [[nodiscard]] std::optional<bool> passed() const {
    return buffers.empty() ? std::nullopt : std::optional(mismatches.empty());
  }
};

/// Gives each checked buffer its expected values: its own, or else those that the host's reference
/// kernel made.
void set_expectations(Job& job, Expectations native);

/// Gives a buffer that has a check its values from those of a reference kernel.
void expect(JobBuffer& buffer, Expectations& native);

CheckResult check_outputs(const Job& job);

}  // namespace hdcsim
