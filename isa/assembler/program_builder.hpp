// Collects instructions into kernels, then ties up their loops and branches.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "isa/assembler/instruction_parser.hpp"
#include "isa/program.hpp"

namespace hdcsim {

class ProgramBuilder {
 public:
  static constexpr std::size_t kMaxInstructions = 1 << 20;

  explicit ProgramBuilder(bool is_listing) : is_listing_(is_listing) {}

  void begin_kernel(const Token& name);
  /// Adds a `halt` with that origin, if execution could run off the end.
  void end_kernel(std::uint32_t origin);
  [[nodiscard]] bool in_kernel() const { return in_kernel_; }

  /// Code outside any kernel opens one called `main`.
  void add(const ParsedInstruction& parsed, std::uint32_t origin);
  std::uint32_t add_label(const Token& name);

  /// Returns the address. Outside a kernel, the bytes are set aside in every later one.
  std::uint64_t allocate_shared(std::uint64_t bytes, const Token& at);

  Program& program() { return program_; }

 private:
  struct Branch {
    std::uint32_t index;
    Token label;
  };

  void require_kernel(const Token& at);
  void resolve(const Branch& branch);
  void mark_endless_loops(const Kernel& kernel);
  void count_registers(Kernel& kernel) const;

  bool is_listing_;
  Program program_;
  bool in_kernel_ = false;
  std::uint64_t common_shared_bytes_ = 0;
  std::vector<Branch> branches_;
  std::vector<Branch> open_loops_;
  std::vector<std::optional<std::uint32_t>> enclosing_loop_;  ///< for each instruction
};

}  // namespace hdcsim
