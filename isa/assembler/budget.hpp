// Bounds what macros and repeats can expand to, so that a short text cannot take hours.
#pragma once

#include <span>

#include <fmt/core.h>

#include "base/fuzzing.hpp"
#include "isa/assembler/token.hpp"

namespace hdcsim {

using Lines = std::span<const Statement>;

class ExpansionBudget {
 public:
  static constexpr std::int64_t kMaxLines = kFuzzing ? 10'000 : 2'000'000;
  static constexpr std::int64_t kMaxBytes = (kFuzzing ? 1 : 256) << 20;

  static std::int64_t bytes_in(Lines lines) {
    std::int64_t bytes = 0;
    for (const Statement& statement : lines) {
      for (const Token& token : statement) bytes += std::ssize(token.text) + 1;
    }
    return bytes;
  }

  void spend(const Token& at, std::int64_t lines, std::int64_t bytes) {
    lines_ += lines;
    bytes_ += bytes;
    if (lines_ > kMaxLines)
      reject(at, fmt::format("the text expands to more than {} lines", kMaxLines));
    if (bytes_ > kMaxBytes)
      reject(at, fmt::format("the text expands to more than {} MiB", kMaxBytes >> 20));
  }

  /// Adds what it costs to pass over these once.
  void allow(Lines lines) {
    lines_ -= std::ssize(lines);
    bytes_ -= bytes_in(lines) + std::ssize(lines);
  }

 private:
  std::int64_t lines_ = 0;
  std::int64_t bytes_ = 0;
};

}  // namespace hdcsim
