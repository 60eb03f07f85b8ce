// The outcome of a run's check, in words.
#pragma once

#include <string>

#include "workloads/job/check.hpp"

namespace hdcsim {

/// "buffer 'c' differs in 3 elements, first at index 7: expected 1, actual 2", and who wrote it.
std::string describe(const Mismatch& mismatch);
/// Lines that start with "Check:", the last one not ended.
std::string describe(const CheckResult& check);
/// "passed", "FAILED" or "not checked".
std::string check_verdict(const CheckResult& check);

}  // namespace hdcsim
