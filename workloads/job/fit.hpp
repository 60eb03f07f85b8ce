// Fitting a job to a machine.
#pragma once

#include <filesystem>

#include "base/constant.hpp"
#include "workloads/compiler/choice.hpp"

namespace hdcsim {

struct Compiled;
struct Job;
struct JobBuffer;

inline constexpr std::string_view kTensorExtension = ".tensor";

/// The machine that a program is made for, which need not be the one that runs it.
struct Fit {
  std::string machine;
  Constants sizes;  ///< "machine.KEY", for the workload file, assembly and tensor programs to read
  Variants variants;
};

/// Gives the job its program and launches, and the buffers that the compiler adds.
void compile_program(Job& job, const std::filesystem::path& file,
                     const std::filesystem::path& library);

/// Fills the buffer, if it is an input in the narrower format that the compiler chose.
void fill_narrow_copy(Job& job, JobBuffer& buffer);

}  // namespace hdcsim
