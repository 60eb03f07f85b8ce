// From a tensor program to assembly and launches that fit one machine.
//
//   language/  runs the program's statements, which leaves a graph
//   graph/     each tensor as an expression for one element, with the range of each integer
//   plan/      chooses formats, fuses tensors into kernels, and lays out memory
//   emit/      writes each kernel, choosing its units, threads and blocks
#pragma once

#include <filesystem>

#include "base/constant.hpp"
#include "isa/program.hpp"
#include "workloads/compiler/choice.hpp"
#include "workloads/compiler/language/buffers.hpp"

namespace hdcsim {

struct TensorProgram {
  std::filesystem::path file;
  std::string more;  ///< statements that follow the file's
  std::filesystem::path library;
  Constants constants;  ///< with "machine.KEY" for each of the machine's sizes
  std::vector<tensor::BufferFacts> buffers;
  Variants variants;
};

struct Compiled {
  struct Buffer {
    Type type;
    std::uint64_t bytes;
  };

  std::string assembly;
  std::vector<Launch> launches;
  std::map<std::string, Buffer> buffers;  ///< that the assembly needs beside the program's own
  /// Those of them that are to hold an input in a narrower format.
  std::map<std::string, tensor::Store> copies;
  bool includes = false;      ///< the assembly has other files in it, for a `launch`
  bool signed_zeros = false;  ///< no float became an integer, which would turn -0 into 0
  std::vector<KernelChoice> choices;
  std::string hash;  ///< of the source
};

/// Throws InputError.
Compiled compile(const TensorProgram& program);

}  // namespace hdcsim
