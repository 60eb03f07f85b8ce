// What the hosts of the dense workloads share.
#pragma once

#include "workloads/job/job.hpp"

namespace hdcsim {

/// Reads the parameter `coefficients` into the buffer `terms`.
void provide_terms(Job& job, Type type);

/// Sets the constants `type` and `emax` from the parameter `format`.
void define_mx_format(Job& job);

/// A buffer that a reference kernel may index as rows x columns of `type`; refuses any other.
const Array& dense_matrix(const Job& job, std::string_view name, Type type, std::size_t rows,
                          std::size_t columns);

}  // namespace hdcsim
