// A run's result for people and for scripts.
#pragma once

#include <string>

#include "sim/run/run.hpp"

namespace hdcsim {

inline constexpr int kJsonSchema = 1;

struct Study;

std::string text_report(const Study& study);
std::string json_report(const Study& study);

/// "buffer 'c' differs in 3 elements, first at index 7: expected 1, actual 2", and who wrote it.
std::string describe(const Mismatch& mismatch);
/// The lines of a text report that start with "Check:".
std::string check_lines(const CheckResult& check);

/// "1,234,567" and "1.23 ms".
std::string with_commas(std::uint64_t number);
std::string duration_text(double seconds);

}  // namespace hdcsim
