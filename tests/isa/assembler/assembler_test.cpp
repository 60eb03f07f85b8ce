#include "isa/assembler/assembler.hpp"

#include <fmt/core.h>

#include "isa/instructions/table.hpp"
#include "isa/operand_syntax.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/programs.hpp"

namespace hdcsim::test {
namespace {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("expressions follow C's precedence and round down", "[assembler]") {
  const std::vector<std::pair<std::string, std::int64_t>> cases{{"1 + 2 * 3", 7},
                                                                {"1 << 2 + 1", 8},
                                                                {"-2 / 3", -1},
                                                                {"7 % -3", -2},
                                                                {"0x1F & ~0b11", 28},
                                                                {"1_000", 1000},
                                                                {"divup(7, 2) + roundup(7, 4)", 12},
                                                                {"log2(9)", 4},
                                                                {"max(1, min(5, 3))", 3},
                                                                {"int(2.5e1)", 25},
                                                                {"sizeof('bf16')", 2},
                                                                {"'a' == \"a\" ? 4 : unknown", 4},
                                                                {"0 && 1 / 0", 0},
                                                                {"!0 || 1 / 0", 1}};
  for (const auto& [text, value] : cases) {
    INFO(text);
    CHECK(result_of("mov r1, " + text) == value);
  }
}

TEST_CASE("a macro's names and labels are its own", "[assembler]") {
  CHECK(result_of(R"(
.macro add_twice sum, amount = 5
    .scalar step
    mov step, amount * 2
    beq step, 0, done
    add sum, sum, step
done:
.end
    .scalar step
    add_twice step, 1 + 2
    add_twice step, 0
    add_twice step
    mov r1, step)") == 16);
}

TEST_CASE("repetition, conditions, register arrays and computed suffixes", "[assembler]") {
  CHECK(result_of(R"(
.param type = "u32"
.scalar part[3]
.rept 3, i
    .if i == 0
        mov part[i], -1
    .elif i == 1
        add.{type} part[i], part[i - 1], 3
    .else
        mul r1, part[1], 21
    .end
.end)") == 42);
}

TEST_CASE("includes are found beside the file and read once, and parameters can be set",
          "[assembler]") {
  const TempDir folder;
  folder.write("parts/size.s", ".param size = 3\n.include \"size.s\"");
  const auto main = folder.write(
      "main.s", ".include \"parts/size.s\"\n.include \"parts/size.s\"\n.rept size\nnop\n.end");
  CHECK(assemble_file(main).program.code.size() == 4);
  CHECK(assemble_file(main, {.constants = {{"size", 5}}}).program.code.size() == 6);
}

TEST_CASE("an error shows its file, line, column and text", "[assembler]") {
  CHECK_THROWS_WITH(program_of("nop\n  add r1, r2, v3"),
                    ContainsSubstring("test.s:2:15: ") &&
                        ContainsSubstring("\n    add r1, r2, v3\n                ^"));
  CHECK_THROWS_WITH(program_of(".macro m\nbad\n.end\nm"),
                    ContainsSubstring("test.s:2:1") && ContainsSubstring("used at test.s:4"));
}

TEST_CASE("each kind of mistake is named", "[assembler]") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"hbnid h0, h1, h2", "did you mean 'hbind'"},
      {"vadd v0, v1, v2", "type suffixes"},
      {"vadd.f31 v0, v1, v2", "not a type"},
      {"add r1, r2", "too few operands"},
      {"add r1, r2, r3, r4", "too many operands"},
      {"add r64, r1, r1", "out of range"},
      {"tzero z16", "out of range"},
      {"add r1, r1, 1 if f0", "cannot be masked"},
      {"vmov.u8 v0, 256", "does not fit in u8"},
      {"vmov.f16 v0, 1e9", "does not fit in f16"},
      {"add r1, r1, 1.5", "integer"},
      {"load.u8 r1, [r2 + r3]", "one register"},
      {"load.u8 r1, [data]+=1", "incremented"},
      {"jump nowhere", "unknown label"},
      {"a:\na:", "already defined"},
      {"mov r1, dta", "did you mean 'data'"},
      {"mov r1, 1 / 0", "division by zero"},
      {"mov r1, 1 << 62 << 1\n.const a = 3037000500 * 3037000500", "64 bits"},
      {"mov r1, 12abc", "not a number"},
      {"mov r1, \"a", "closing quote"},
      {"mov r1, $", "unexpected character"},
      {"loop 2\nnop", "no 'endloop'"},
      {"endloop", "no 'loop'"},
      {"jump in\nloop 2\nin: nop\nendloop", "cannot enter"},
      {".rept 2\nnop", "no '.end'"},
      {".end", "no block"},
      {".macro m\n.endm", "no '.end'"},
      {".macro m\nm\n.end\nm", "too deeply"},
      {".rept 100000\n.rept 100000\n.end\n.end", "expands to more"},
      {".include \"missing.s\"", "cannot find"},
      {".assert 1 > 2, \"too small\"", "too small"},
      {".tile_x a[8], b", "too few"},
      {".scalar a[2]\nmov a[2], 0", "out of range"},
      {".kernel a\n.end\nnop", "outside any .kernel"},
      {".format 2", "newer hdcsim"},
      {"; nothing", "no instructions"},
      {"mov r1, " + std::string(1000, '(') + "1", "too deeply"}};
  for (const auto& [text, phrase] : cases) {
    INFO(text);
    CHECK_THROWS_WITH(program_of(text), ContainsSubstring("test.s") && ContainsSubstring(phrase));
  }
}

std::string example_operand(const OperandSyntax& syntax, bool constants) {
  using Form = OperandSyntax::Form;
  if (syntax.form == Form::address) return constants ? "[data - 8]" : "[r3 + data + 4]+=r2";
  if (syntax.form == Form::label) return "start";
  if (constants && syntax.form != Form::reg && syntax.form != Form::tile_operand) return "-1";
  return Register{syntax.file, 3}.name();
}

TEST_CASE("every instruction of every type survives disassembly", "[assembler]") {
  std::string text =
      ".shared tile, 100\nstart:\nloop r1\nendloop\nvmov.f32 _, -0.0\nmov.f64 r1, nan\nmov.f16 r1, "
      "0.1\nload.u8 r1, [r1 + tile]+=-4\n";
  for (const Family& family : instruction_table()) {
    for (const Operation& row : family.operations) {
      for (std::size_t type = 0; type < kTypeCount && !row.mnemonic.ends_with("loop"); ++type) {
        const bool typed = !row.semantics.types.empty();
        if (typed ? !row.semantics.types.contains(static_cast<Type>(type)) : type > 1) continue;
        text +=
            fmt::format("{}{}{}{} ", row.mnemonic, typed ? "." : "", typed ? kTypeNames[type] : "",
                        row.semantics.source_types.empty() ? "" : ".f32");
        const Signature signature = signature_of(row);
        for (const OperandSyntax& syntax : signature.operands)
          text += example_operand(syntax, type % 2 == 0) + ",";
        text.back() = ' ';
        text += signature.maskable ? "if !f2\n" : "\n";
      }
    }
  }
  const Program first = program_of(text);
  for (const Listing listing : {Listing::commented, Listing::flat}) {
    const Program second = assemble_text(disassemble(first, listing), "listing.s").program;
    REQUIRE(second.code.size() == first.code.size());
    CHECK(second.kernels[0].shared_bytes == 100);
    for (std::size_t i = 0; i < first.code.size(); ++i) {
      INFO(disassemble(first, first.code[i]));
      REQUIRE(first.code[i].execute != nullptr);
      REQUIRE(second.code[i].execute == first.code[i].execute);
      REQUIRE(second.code[i].target == first.code[i].target);
      REQUIRE(disassemble(second, second.code[i]) == disassemble(first, first.code[i]));
      for (std::size_t n = 0; n < Instruction::kMaxOperands; ++n)
        REQUIRE(second.code[i].operands[n].value == first.code[i].operands[n].value);
      if (listing == Listing::flat)
        REQUIRE(second.source_of(second.code[i]) == first.source_of(first.code[i]));
    }
  }
}

}  // namespace
}  // namespace hdcsim::test
