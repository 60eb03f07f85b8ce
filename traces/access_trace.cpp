#include "traces/access_trace.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "isa/instructions/table.hpp"
#include "isa/operand_syntax.hpp"
#include "traces/played_launch.hpp"

namespace hdcsim {
namespace {

// Added to an operation's first variant.
constexpr std::uint32_t kWaits = 1;
constexpr std::uint32_t kIsAwaited = 2;

/// The per-lane instruction that a name such as `load`, `max.i32` or `cas.u64` stands for.
Instruction instruction_for(std::string_view name, const Location& where) {
  const std::size_t dot = name.find('.');
  const std::string stem(name.substr(0, dot));
  Instruction instruction;
  instruction.type = dot == std::string_view::npos
                         ? Type::u32
                         : parse_type(name.substr(dot + 1)).value_or(Type::none);
  instruction.operation = find_operation(stem == "store" ? "vscatter" : "vatom." + stem);
  if (stem == "load") instruction.operation = find_operation("vgather");
  if (instruction.operation == nullptr ||
      !instruction.operation->semantics.types.contains(instruction.type)) {
    throw InputError(
        where,
        fmt::format("unknown operation '{}': expected load, store, count.u32, or an atomic with "
                    "its type, such as add.u32, add.f32, max.i32 or cas.u32",
                    name));
  }
  const Signature signature = signature_of(*instruction.operation);
  for (std::size_t n = 0; n < signature.operands.size(); ++n) {
    const OperandSyntax& syntax = signature.operands[n];
    if (syntax.form == OperandSyntax::Form::address)
      instruction.operands[n].kind = Operand::Kind::address;
    if (syntax.form == OperandSyntax::Form::reg) {
      instruction.operands[n] = {syntax.written ? Operand::Kind::discard : Operand::Kind::reg,
                                 {File::vector, 0}};
    }
  }
  decode(instruction);
  return instruction;
}

}  // namespace

class AccessTrace::Player : public ThreadSource {
 public:
  Player(const AccessTrace& trace, const std::vector<Step>& steps) : trace_(trace), steps_(steps) {
    fetch();
  }

  const Record& commit(Cycle /*now*/) override {
    record_ = {.instruction = next_};
    if (at_ == steps_.size()) return record_;
    const Step& step = steps_[at_++];
    record_.elements = step.lanes;
    record_.bits = bits_of(next_->type);
    record_.access = {
        .space = step.space,
        .bytes = bytes_of(next_->type),
        .lanes = std::span(trace_.addresses_).subspan(step.first_address, step.lanes)};
    fetch();
    return record_;
  }

 private:
  void fetch() {
    next_ = at_ < steps_.size() ? &trace_.program_.code[steps_[at_].instruction]
                                : &trace_.program_.code.back();
  }

  const AccessTrace& trace_;
  const std::vector<Step>& steps_;
  std::size_t at_ = 0;
  Record record_;
};

AccessTrace::AccessTrace(std::string_view text, std::string file) : file_(std::move(file)) {
  program_.add_kernel({.name = "accesses"});
  TextLines lines(text, file_);
  while (lines.next_line()) read_line(lines);
  if (threads_.empty()) throw InputError({file_}, "there are no accesses");

  const auto last = static_cast<std::uint32_t>(program_.code.size());
  program_.code.push_back(final_halt(last, static_cast<std::uint32_t>(program_.origins.size())));
  program_.origins.push_back({file_, static_cast<std::uint32_t>(lines.where().line), "the end"});
  program_.kernels[0].end = last + 1;
}

std::unique_ptr<LaunchSource> AccessTrace::source() const {
  const Launch launch{"accesses", "accesses", 1, 1, static_cast<std::uint32_t>(threads_.size())};
  return std::make_unique<PlayedLaunch<Player>>(program_, launch, [this](auto& players, auto&&...) {
    for (const std::vector<Step>& steps : threads_) players.emplace_back(*this, steps);
  });
}

std::uint32_t AccessTrace::variants_of(std::string_view operation, const Location& where) {
  if (const auto known = operations_.find(operation); known != operations_.end())
    return known->second;
  const auto first = static_cast<std::uint32_t>(program_.code.size());
  for (std::uint32_t variant = 0; variant <= (kWaits | kIsAwaited); ++variant) {
    Instruction& instruction = program_.code.emplace_back(instruction_for(operation, where));
    instruction.index = first + variant;
    instruction.origin = static_cast<std::uint32_t>(program_.origins.size());
    // The wait is a register that one access writes and the next reads, even if it is a store.
    const Register token{File::scalar, 0};
    if ((variant & kWaits) != 0) instruction.reads.add(token);
    if ((variant & kIsAwaited) != 0) instruction.writes.add(token);
  }
  program_.origins.push_back(
      {file_, static_cast<std::uint32_t>(where.line), std::string(operation)});
  return operations_[std::string(operation)] = first;
}

void AccessTrace::read_line(TextLines& line) {
  const Location& where = line.where();
  const std::uint64_t thread = line.number_below(Launch::kMaxThreads, line.word(), "a thread");
  std::string_view word = line.word();
  const bool waits = word.ends_with('!');
  Step step{.instruction = variants_of(word.substr(0, word.size() - (waits ? 1 : 0)), where),
            .first_address = addresses_.size()};
  word = line.word();
  if (word != "shared" && word != "global") line.expected("shared or global", word);
  step.space = word == "shared" ? Space::shared : Space::global;

  const Instruction& instruction = program_.code[step.instruction];
  const std::uint64_t bytes = bytes_of(instruction.type);
  std::uint64_t& shared_bytes = program_.kernels[0].shared_bytes;
  for (word = line.word(); !word.empty() || step.lanes == 0; word = line.word()) {
    if (++step.lanes > kMaxVectorLength)
      throw InputError(where, fmt::format("an access has at most {} lanes", kMaxVectorLength));
    const std::uint64_t end =
        (step.space == Space::shared ? kMaxSharedBytes : kMaxGlobalBytes) - bytes + 1;
    const std::uint64_t address =
        addresses_.emplace_back(line.number_below(end, word, "an address"));
    if (instruction.memory == MemoryUse::atomic && address % bytes != 0) {
      throw InputError(where, fmt::format("an atomic's address must be a multiple of {}", bytes));
    }
    if (step.space == Space::shared) shared_bytes = std::max(shared_bytes, address + bytes);
  }

  threads_.resize(std::max<std::size_t>(threads_.size(), thread + 1));
  std::vector<Step>& steps = threads_[thread];
  if (waits && !steps.empty()) {
    steps.back().instruction += kIsAwaited;
    step.instruction += kWaits;
  }
  steps.push_back(step);
}

}  // namespace hdcsim
