#include "isa/assembler/program_builder.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "isa/instructions/table.hpp"

namespace hdcsim {

void ProgramBuilder::begin_kernel(const Token& name) {
  if (in_kernel_) reject(name, "a kernel cannot begin inside another, or after code outside any");
  const auto first = static_cast<std::uint32_t>(program_.code.size());
  if (!program_.add_kernel({name.text, first, first, common_shared_bytes_}))
    reject(name, fmt::format("kernel '{}' is already defined", name.text));
  in_kernel_ = true;
}

void ProgramBuilder::require_kernel(const Token& at) {
  if (in_kernel_) return;
  if (!program_.kernels.empty()) reject(at, "this is outside any .kernel");
  Token main = at;
  main.text = "main";
  begin_kernel(main);
}

void ProgramBuilder::add(const ParsedInstruction& parsed, std::uint32_t origin) {
  require_kernel(parsed.mnemonic);
  // A listing spells out the halts that end_kernel() added, which were not counted then.
  const bool counts = !is_listing_ || parsed.instruction.control != Control::halt;
  if (counts && program_.code.size() >= kMaxInstructions) {
    reject(parsed.mnemonic, fmt::format("a program has at most {} instructions", kMaxInstructions));
  }
  const auto index = static_cast<std::uint32_t>(program_.code.size());
  Instruction& instruction = program_.code.emplace_back(parsed.instruction);
  instruction.index = index;
  instruction.origin = origin;
  enclosing_loop_.push_back(open_loops_.empty() ? std::nullopt
                                                : std::optional(open_loops_.back().index));
  if (parsed.label) branches_.push_back({index, *parsed.label});

  if (instruction.control == Control::loop_end) {
    if (open_loops_.empty()) reject(parsed.mnemonic, "'endloop' has no 'loop'");
    instruction.target = open_loops_.back().index + 1;
    program_.code[open_loops_.back().index].target = index + 1;
    open_loops_.pop_back();
  }
  instruction.loop_depth = static_cast<std::uint8_t>(open_loops_.size());
  if (instruction.control == Control::loop) {
    if (open_loops_.size() == kMaxLoopDepth) {
      reject(parsed.mnemonic, fmt::format("loops nest at most {} deep", kMaxLoopDepth));
    }
    open_loops_.push_back({index, parsed.mnemonic});
  }
}

std::uint32_t ProgramBuilder::add_label(const Token& name) {
  require_kernel(name);
  const auto index = static_cast<std::uint32_t>(program_.code.size());
  program_.labels.emplace(index, name.text);
  return index;
}

std::uint64_t ProgramBuilder::allocate_shared(std::uint64_t bytes, const Token& at) {
  constexpr std::uint64_t kAlignment = 64;
  std::uint64_t& used = in_kernel_ ? program_.kernels.back().shared_bytes : common_shared_bytes_;
  const std::uint64_t offset = (used + kAlignment - 1) / kAlignment * kAlignment;
  used = offset + bytes;
  if (used > kMaxSharedBytes) {
    reject(at, fmt::format("a group has at most {} bytes of shared memory", kMaxSharedBytes));
  }
  return segment_address(kSharedSegment) + offset;
}

void ProgramBuilder::end_kernel(std::uint32_t origin) {
  if (!open_loops_.empty()) reject(open_loops_.back().label, "this 'loop' has no 'endloop'");
  Kernel& kernel = program_.kernels.back();
  const auto end = static_cast<std::uint32_t>(program_.code.size());
  if (end == kernel.first || program_.code.back().control != Control::halt ||
      program_.labels.contains(end)) {
    program_.code.push_back(final_halt(end, origin));
    enclosing_loop_.emplace_back();
  }
  kernel.end = static_cast<std::uint32_t>(program_.code.size());
  for (const Branch& branch : branches_) resolve(branch);
  mark_endless_loops(kernel);
  count_registers(kernel);
  branches_.clear();
  in_kernel_ = false;
}

void ProgramBuilder::resolve(const Branch& branch) {
  const std::uint32_t target = branch.label.scope->label(branch.label);
  if (const auto loop = enclosing_loop_.at(target)) {
    if (branch.index < *loop || branch.index >= program_.code[*loop].target) {
      reject(branch.label, "a branch cannot enter a hardware loop");
    }
  }
  program_.code[branch.index].target = target;
}

void ProgramBuilder::mark_endless_loops(const Kernel& kernel) {
  std::multimap<std::uint32_t, std::uint32_t> sources;  // of the jumps to each instruction
  std::vector<std::uint32_t> pending;
  for (std::uint32_t i = kernel.first; i < kernel.end; ++i) {
    const Instruction& instruction = program_.code[i];
    if (instruction.control == Control::halt) pending.push_back(i);
    if (instruction.has_target()) sources.emplace(instruction.target, i);
  }
  // Walk backwards from every halt.
  std::vector<bool> can_halt(kernel.end - kernel.first);
  while (!pending.empty()) {
    const std::uint32_t i = pending.back();
    pending.pop_back();
    if (can_halt[i - kernel.first]) continue;
    can_halt[i - kernel.first] = true;
    if (i > kernel.first && program_.code[i - 1].falls_through()) pending.push_back(i - 1);
    for (auto [edge, last] = sources.equal_range(i); edge != last; ++edge)
      pending.push_back(edge->second);
  }
  for (const Branch& branch : branches_) {
    Instruction& instruction = program_.code[branch.index];
    instruction.endless =
        !can_halt[branch.index - kernel.first] && instruction.target <= branch.index;
  }
}

void ProgramBuilder::count_registers(Kernel& kernel) const {
  for (std::uint32_t i = kernel.first; i < kernel.end; ++i) {
    for (const RegisterList* list : {&program_.code[i].reads, &program_.code[i].writes}) {
      for (const RegisterId id : *list) {
        const Register reg = Register::with_id(id);
        std::uint32_t& used = kernel.registers[static_cast<std::size_t>(reg.file)];
        used = std::max(used, reg.index + 1U);
      }
    }
  }
}

}  // namespace hdcsim
