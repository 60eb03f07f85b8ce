// Values in a workload file that may be written as expressions over the job's constants.
#pragma once

#include "base/document.hpp"

namespace hdcsim {

/// A number as it is, or a string as an expression.
Constant evaluate_field(const Node& node, const Constants& constants);
std::int64_t integer_field(const Node& node, const Constants& constants, std::int64_t least,
                           std::int64_t most);
double real_field(const Node& node, const Constants& constants);

}  // namespace hdcsim
