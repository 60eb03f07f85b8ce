#include "sim/tools/summary/check_text.hpp"

#include <fmt/core.h>

#include "isa/program.hpp"
#include "sim/report/numbers.hpp"

namespace hdcsim {

std::string describe(const Mismatch& mismatch) {
  std::string text =
      fmt::format("buffer '{}' differs in {} element{}, first at index {}: expected {}, actual {}",
                  mismatch.buffer, with_commas(mismatch.count), mismatch.count == 1 ? "" : "s",
                  mismatch.index, mismatch.expected, mismatch.actual);
  if (!mismatch.writer) return mismatch.written.has_value() ? text + "; nothing wrote it" : text;
  const auto& [launch, group, thread, source] = *mismatch.writer;
  text += "; last written by " + describe_thread({.name = launch}, group, thread);
  for (const Origin& origin : source) {
    text += fmt::format("{} {}:{} ({})", &origin == source.data() ? " at" : ", from", origin.file,
                        origin.line, origin.text);
  }
  return text;
}

std::string describe(const CheckResult& check) {
  if (!check.passed()) return "Check: nothing was checked.";
  std::string text;
  for (const Mismatch& mismatch : check.mismatches)
    text += fmt::format("{}Check: FAILED; {}.", text.empty() ? "" : "\n", describe(mismatch));
  if (!text.empty()) return text;
  constexpr std::size_t kMostNamed = 10;
  if (check.buffers.size() > kMostNamed)
    return fmt::format("Check: passed; {} buffers match the reference.", check.buffers.size());
  for (const std::string& buffer : check.buffers) text += (text.empty() ? "" : ", ") + buffer;
  return fmt::format("Check: passed; {} {} the reference.", text,
                     check.buffers.size() == 1 ? "matches" : "match");
}

std::string check_verdict(const CheckResult& check) {
  if (!check.passed()) return "not checked";
  return check.mismatches.empty() ? "passed" : "FAILED";
}

}  // namespace hdcsim
