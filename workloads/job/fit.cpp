#include "workloads/job/fit.hpp"

#include <fmt/core.h>

#include "isa/assembler/assembler.hpp"
#include "workloads/compiler/compiler.hpp"
#include "workloads/job/buffer_loader.hpp"
#include "workloads/job/hollow_buffers.hpp"

namespace hdcsim {
namespace {

tensor::BufferFacts facts_of(const Job& job, const JobBuffer& buffer) {
  const bool hollow = is_hollow(job, buffer);
  const Array::Shape& shape = hollow ? buffer.hollow_shape : buffer.array.shape();
  tensor::BufferFacts facts{buffer.name, buffer.array.type(), {shape.begin(), shape.end()}};
  if (!job.loading.inputs_known) return facts;
  if (buffer.random_range) {  // its values are drawn later, and in timing mode perhaps never
    facts.bounds = &*buffer.random_range;
  } else if (!hollow) {
    facts.values = &buffer.array;
  }
  return facts;
}

/// It stays hollow until the job knows that it is needed.
void add_buffer(Job& job, const std::string& name, Type type, std::uint64_t bytes) {
  if (job.find(name) != nullptr)
    job.refuse(fmt::format("the compiler needs the name '{}' for itself", name));
  if (bytes > (job.timing_plan ? kMaxHollowBytes : kMaxArrayBytes)) {
    job.refuse(fmt::format(
        "the program's intermediate results take {} GiB at once, which is past the limit; "
        "work on part of the data at a time, or use --mode timing",
        bytes >> 30));
  }
  provide_hollow(job, name, type, {bytes / bytes_of(type)});
}

}  // namespace

void compile_program(Job& job, const std::filesystem::path& file,
                     const std::filesystem::path& library) {
  TensorProgram program{file, job.more_statements,     library, job.constants,
                        {},   job.loading.fit.variants};
  for (const JobBuffer& buffer : job.buffers) program.buffers.push_back(facts_of(job, buffer));
  job.compiled = std::make_shared<Compiled>(compile(program));
  const Compiled& compiled = *job.compiled;
  job.launches = compiled.launches;
  for (JobBuffer& buffer : job.buffers) buffer.comparison.signed_zeros = compiled.signed_zeros;
  for (const auto& [name, buffer] : compiled.buffers)
    add_buffer(job, name, buffer.type, buffer.bytes);

  AssemblyOptions options{.constants = job.constants,
                          .include_folders = {file.parent_path(), library},
                          .is_listing = true};
  for (const JobBuffer& buffer : job.buffers) options.buffers.push_back(buffer.name);
  const std::string listing = file.filename().string() + ".s";
  Assembly assembly = assemble_text(compiled.assembly, listing, options);
  job.program = std::move(assembly.program);
  for (const auto& [name, hash] : assembly.file_hashes) {
    if (name != listing) job.hashes["program:" + name] = hash;
  }
  job.hashes["program:" + file.filename().string()] = compiled.hash;
}

void fill_narrow_copy(Job& job, JobBuffer& buffer) {
  if (!job.compiled || !job.compiled->copies.contains(buffer.name)) return;
  const tensor::Store& store = job.compiled->copies.at(buffer.name);
  JobBuffer& original = job.buffer(store.original);
  if (job.timing_plan) {  // which may have seen no need to fill it
    if (is_hollow(job, original)) make_solid(job, original);
    fill_randomly(original, job.integer("seed"));
  }
  buffer.array = tensor::narrowed_copy(original.array, store);
}

}  // namespace hdcsim
