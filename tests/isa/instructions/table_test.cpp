// A row whose traits contradict its operands would mislead every analysis in silence.
#include "isa/instructions/table.hpp"

#include <algorithm>

#include "isa/operand_syntax.hpp"
#include "tests/support/catch.hpp"

namespace hdcsim::test {
namespace {

TEST_CASE("each row's traits agree with its operands", "[instructions]") {
  using Form = OperandSyntax::Form;
  for (const Family& family : instruction_table()) {
    for (const Operation& row : family.operations) {
      INFO(row.mnemonic);
      const Signature signature = signature_of(row);
      const auto count = [&](Form form) {
        return std::ranges::count(signature.operands, form, &OperandSyntax::form);
      };
      const Traits& traits = row.traits;
      const int addresses = traits.memory == MemoryUse::transfer ? 2 : 1;
      CHECK(count(Form::address) == (traits.memory == MemoryUse::none ? 0 : addresses));
      CHECK((count(Form::label) == 1) ==
            (traits.control == Control::jump || traits.control == Control::branch));
      if (traits.orders || traits.commutes != Commutes::never)
        CHECK(traits.memory == MemoryUse::atomic);
      CHECK(!traits.timing.empty());
    }
  }
}

TEST_CASE("a row may name a timing class that nothing has named before", "[instructions]") {
  Operation row = *find_operation("add");
  row.traits = {.timing = "novel", .float_timing = "novel_float"};
  const auto class_with = [&](Type type) {
    Instruction instruction{.type = type, .operation = &row};
    decode(instruction);
    return instruction.timing;
  };
  CHECK(name_of(class_with(Type::i32)) == "novel");
  CHECK(name_of(class_with(Type::f32)) == "novel_float");
  CHECK(class_with(Type::i64) == timing_named("novel"));
}

}  // namespace
}  // namespace hdcsim::test
