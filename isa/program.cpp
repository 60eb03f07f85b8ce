#include "isa/program.hpp"

#include <fmt/core.h>

namespace hdcsim {

bool Program::add_kernel(const Kernel& kernel) {
  const bool added = kernel_numbers.try_emplace(kernel.name, kernels.size()).second;
  if (added) kernels.push_back(kernel);
  return added;
}

void Program::keep_launched(const std::vector<Launch>& launches) {
  Program kept;
  for (const Launch& launch : launches) kept.add_kernel(kernel(launch.kernel));
  kernels = std::move(kept.kernels);
  kernel_numbers = std::move(kept.kernel_numbers);
}

const Kernel& Program::kernel(std::string_view name, const Location& asked_at) const {
  if (const auto found = kernel_numbers.find(name); found != kernel_numbers.end())
    return kernels[found->second];
  std::vector<std::string> names;
  names.reserve(kernels.size());
  for (const Kernel& other : kernels) names.push_back(other.name);
  throw InputError(asked_at,
                   fmt::format("the program has no kernel '{}'{}", name, suggestion(name, names)));
}

std::string Program::source_of(const Instruction& instruction) const {
  const Origin* origin = &origins.at(instruction.origin);
  std::string text = fmt::format("{}:{}: {}", origin->file, origin->line, origin->text);
  while (origin->caller) {
    origin = &origins.at(*origin->caller);
    text += fmt::format("\n    from {}:{}: {}", origin->file, origin->line, origin->text);
  }
  return text;
}

std::string describe_thread(const Launch& launch, std::uint64_t group, std::uint32_t thread) {
  return fmt::format("launch '{}', group {}, thread {}", launch.name, group, thread);
}

}  // namespace hdcsim
