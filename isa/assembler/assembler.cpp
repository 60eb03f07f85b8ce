// Directives, blocks and macro uses: everything between the tokens and single instructions.
#include "isa/assembler/assembler.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include <fmt/core.h>

#include "base/file.hpp"
#include "isa/assembler/budget.hpp"
#include "isa/assembler/expression.hpp"
#include "isa/assembler/macro.hpp"
#include "isa/assembler/program_builder.hpp"
#include "isa/assembler/source_files.hpp"

namespace hdcsim {
namespace {

constexpr int kMaxNesting = 100;

bool opens_block(const Token& word) {
  return word.is(".if") || word.is(".rept") || word.is(".macro") || word.is(".kernel") ||
         word.is(".scope");
}

/// The index of the line that ends the block opened by the first: `.end`, `.elif` or `.else`.
std::size_t end_of_block(Lines lines) {
  int depth = 0;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const Token& word = lines[i].front();
    if (depth == 0 && (word.is(".end") || word.is(".elif") || word.is(".else"))) return i;
    if (opens_block(word)) ++depth;
    if (word.is(".end")) --depth;
  }
  reject(lines[0].front(), fmt::format("this '{}' has no '.end'", lines[0].front().text));
}

class Assembler {
 public:
  explicit Assembler(const AssemblyOptions& options)
      : options_(options), files_(options.include_folders, registers_) {
    Scope& given = scopes_.emplace_back(scope_with(options.constants));
    for (std::size_t i = 0; i < options.buffers.size(); ++i)
      given.define(options.buffers[i], buffer_address(i));
    builder_.program().buffers = options.buffers;
  }

  Assembly run(const std::string& text, const std::string& shown, const std::string& name) {
    const std::vector<Statement> lines = files_.add(text, shown, name);
    if (options_.is_listing) budget_.allow(lines);
    assemble(lines, scopes_.front());
    if (builder_.in_kernel()) builder_.end_kernel(origin_of(files_.last_line()));
    if (builder_.program().kernels.empty())
      throw InputError({shown}, "the program has no instructions");
    return {std::move(builder_.program()), files_.hashes, parameters_};
  }

 private:
  void assemble(Lines lines, Scope& scope) {
    while (!lines.empty()) {
      const Token& first = lines[0].front();
      budget_.spend(first, 1, ExpansionBudget::bytes_in(lines.first(1)));
      if (++nesting_ > kMaxNesting) {
        reject(first, fmt::format("macros, includes and blocks nest too deeply: the limit is {}",
                                  kMaxNesting));
      }
      if (opens_block(first)) {
        const std::size_t length = block(lines, scope);
        // Even lines that are left out take time to pass.
        budget_.spend(first, 0, static_cast<std::int64_t>(length));
        lines = lines.subspan(length);
      } else {
        statement(lines[0], scope);
        lines = lines.subspan(1);
      }
      --nesting_;
    }
  }

  /// Assembles `lines` in a scope of their own, whose registers are free again afterwards.
  void nested(Lines lines, const Scope& parent, const Token* counter = nullptr,
              std::int64_t count = 0) {
    Scope& scope = scopes_.emplace_back(&parent);
    if (counter != nullptr) scope.define(*counter, count);
    assemble(lines, scope);
    for (const RegisterArray& taken : scope.registers) registers_.give_back(taken);
  }

  /// Returns how many lines the block has.
  std::size_t block(Lines lines, Scope& scope) {
    if (lines[0].front().is(".if")) return conditional(lines, scope);
    const std::size_t end = end_of_block(lines);
    Cursor last(lines[end]);
    last.expect(".end");
    last.expect_end();
    const Lines body = lines.subspan(1, end - 1);
    Cursor cursor(lines[0]);
    const Token& word = cursor.take();
    if (word.is(".macro")) {
      define_macro(cursor, body, scope);
    } else if (word.is(".rept")) {
      const std::int64_t count = parse_integer(cursor, scope, 0, ExpansionBudget::kMaxLines);
      const Token* counter = cursor.accept(",") ? &name(cursor) : nullptr;
      cursor.expect_end();
      for (std::int64_t i = 0; i < count; ++i) {
        budget_.spend(word, 1, 0);
        nested(body, scope, counter, i);
      }
    } else {
      if (word.is(".kernel")) builder_.begin_kernel(name(cursor));
      cursor.expect_end();
      nested(body, scope);
      if (word.is(".kernel")) end_kernel(*lines[end].front().line);
    }
    return end + 1;
  }

  /// A macro's default argument can put a label in an outer scope, where a later kernel would see
  /// it.
  void end_kernel(const SourceLine& last) {
    builder_.end_kernel(origin_of(last));
    for (Scope* scope : std::exchange(labelled_, {})) scope->forget_labels();
  }

  std::size_t conditional(Lines lines, Scope& scope) {
    bool taken = false;
    bool after_else = false;
    for (std::size_t at = 0;;) {
      Cursor cursor(lines[at]);
      const Token& word = cursor.take();
      if (word.is(".end") || word.is(".else")) cursor.expect_end();
      if (word.is(".end")) return at + 1;
      if (after_else) reject(word, "only '.end' can follow '.else'");
      after_else = word.is(".else");
      const std::size_t length = end_of_block(lines.subspan(at));
      if (!taken) {
        taken = after_else || parse_integer(cursor, scope) != 0;
        cursor.expect_end();
        if (taken) assemble(lines.subspan(at + 1, length - 1), scope);
      }
      at += length;
    }
  }

  static const Token& name(Cursor& cursor) { return cursor.expect(Token::Kind::word, "a name"); }

  void define_macro(Cursor& cursor, Lines body, Scope& scope) {
    const Token& macro = name(cursor);
    // A macro may hide an instruction, so that new instructions cannot break old programs.
    if (!macros_.try_emplace(macro.text, cursor, body, scope).second) {
      reject(macro, fmt::format("macro '{}' is already defined", macro.text));
    }
    macro_names_.push_back(macro.text);
  }

  void statement(const Statement& tokens, Scope& scope) {
    Cursor cursor(tokens);
    while (cursor.peek(1).is(":")) {
      const Token& label = name(cursor);
      labelled_.push_back(&scope_of(label, scope));
      labelled_.back()->define_label(label, builder_.add_label(label));
      cursor.take();
    }
    if (cursor.done()) return;
    if (cursor.peek().text.starts_with('.')) {
      directive(cursor.take(), cursor, scope);
      cursor.expect_end();
      return;
    }
    const Token mnemonic = parse_mnemonic(cursor, scope);
    const std::uint32_t origin = origin_of(*mnemonic.line);
    const auto macro = macros_.find(mnemonic.text);
    if (macro == macros_.end()) {
      builder_.add(parse_instruction(mnemonic, cursor, scope, macro_names_), origin);
    } else {
      use_macro(macro->second, mnemonic, macro->second.expand(mnemonic, cursor, scope), origin);
    }
  }

  void use_macro(const Macro& macro, const Token& use, Lines expansion, std::uint32_t origin) {
    constexpr int kShownUses = 6;
    budget_.spend(use, 0, ExpansionBudget::bytes_in(expansion));
    const std::optional<std::uint32_t> outer = std::exchange(caller_, origin);
    const int depth = nesting_;
    try {
      nested(expansion, macro.home());
    } catch (const InputError& error) {
      if (depth > kShownUses) throw;
      throw InputError(fmt::format("{}\n  in macro '{}', used at {}:{}", error.what(), use.text,
                                   use.line->file, use.line->number));
    }
    caller_ = outer;
  }

  void directive(const Token& word, Cursor& cursor, Scope& scope) {
    const auto* file = std::ranges::find(kRegisterFiles, word.text, &RegisterFile::directive);
    if (file != kRegisterFiles.end()) {
      declare_registers(File{file_row(file->letter)}, cursor, scope);
    } else if (word.is(".const") || word.is(".param")) {
      define_constant(word.is(".param"), cursor, scope);
    } else if (word.is(".shared")) {
      const Token& region = name(cursor);
      cursor.expect(",");
      const std::uint64_t address =
          builder_.allocate_shared(parse_integer(cursor, scope, 0), region);
      scope_of(region, scope).define(region, static_cast<std::int64_t>(address));
    } else if (word.is(".include")) {
      if (!options_.may_include) reject(word, "this program cannot include files");
      assemble(files_.include(parse_string(cursor, scope), word), scope);
    } else if (word.is(".assert")) {
      const bool holds = parse_integer(cursor, scope) != 0;
      const std::string cause = cursor.accept(",") ? parse_string(cursor, scope) : "this is false";
      if (!holds) reject(word, cause);
    } else if (word.is(".format")) {
      if (parse_integer(cursor, scope, 1) > kAssemblyFormat)
        reject(word, "this format needs a newer hdcsim");
    } else if (word.is(".buffer") || word.is(".origin") || word.is(".at")) {
      listing_directive(word, cursor, scope);
    } else if (opens_block(word)) {
      reject(word, fmt::format("'{}' must start its line", word.text));
    } else if (word.is(".end") || word.is(".else") || word.is(".elif")) {
      reject(word, fmt::format("'{}' belongs to no block", word.text));
    } else {
      std::vector<std::string> known{".const", ".param", ".shared", ".include", ".assert", ".macro",
                                     ".rept",  ".if",    ".kernel", ".scope",   ".end"};
      for (const RegisterFile& row : kRegisterFiles) known.emplace_back(row.directive);
      reject(word, fmt::format("unknown directive '{}'{}", word.text,
                               word.text.starts_with(".end") ? "; every block ends with '.end'"
                                                             : suggestion(word.text, known)));
    }
  }

  void declare_registers(File file, Cursor& cursor, Scope& scope) {
    for (bool more = true; more; more = cursor.accept(",")) {
      const Token& declared = name(cursor);
      const bool array = cursor.accept("[");
      const auto count = static_cast<std::uint32_t>(
          array ? parse_integer(cursor, scope, 1, describe(file).count) : 1);
      if (array) cursor.expect("]");
      const RegisterArray taken{registers_.take(file, count, declared), count};
      Scope& owner = scope_of(declared, scope);
      owner.define(declared, array ? Value(taken) : Value(taken.first));
      owner.registers.push_back(taken);
    }
  }

  void define_constant(bool parameter, Cursor& cursor, Scope& scope) {
    const Token& constant = name(cursor);
    cursor.expect("=");
    Value value = parse_expression(cursor, scope);
    if (parameter) parameters_.push_back(constant.text);
    if (parameter && options_.constants.contains(constant.text)) return;
    scope_of(constant, scope).define(constant, std::move(value));
  }

  /// What the disassembler writes so that buffers keep their names and instructions their lines.
  void listing_directive(const Token& word, Cursor& cursor, Scope& scope) {
    Program& program = builder_.program();
    const auto known_origin = [&] {
      return listed_origins_.at(parse_integer(cursor, scope, 0, std::ssize(listed_origins_) - 1));
    };
    if (word.is(".buffer")) {
      const Token& buffer = name(cursor);
      if (std::ranges::find(options_.buffers, buffer.text) != options_.buffers.end()) return;
      if (std::ranges::count(program.buffers, buffer.text) > 0)
        reject(buffer, fmt::format("buffer '{}' is already defined", buffer.text));
      scope.define(buffer, buffer_address(program.buffers.size()));
      program.buffers.push_back(buffer.text);
    } else if (word.is(".at")) {
      fixed_origin_ = known_origin();
    } else {
      Origin origin;
      origin.file = parse_string(cursor, scope);
      cursor.expect(",");
      origin.line = static_cast<std::uint32_t>(parse_integer(cursor, scope, 0, UINT32_MAX));
      cursor.expect(",");
      origin.text = parse_string(cursor, scope);
      if (cursor.accept(",")) origin.caller = known_origin();
      listed_origins_.push_back(static_cast<std::uint32_t>(program.origins.size()));
      program.origins.push_back(origin);
    }
  }

  std::uint32_t origin_of(const SourceLine& line) {
    if (fixed_origin_) return *fixed_origin_;
    std::vector<Origin>& origins = builder_.program().origins;
    const auto [entry, added] = origins_.try_emplace({&line, caller_}, origins.size());
    if (added) {
      const std::size_t indent = std::min(line.text.find_first_not_of(" \t"), line.text.size());
      origins.push_back({line.file, line.number, line.text.substr(indent), caller_});
    }
    return entry->second;
  }

  const AssemblyOptions& options_;
  RegisterPool registers_;
  SourceFiles files_;
  ProgramBuilder builder_{options_.is_listing};
  std::deque<Scope> scopes_;      ///< all kept, as a branch may name a label that comes later
  std::vector<Scope*> labelled_;  ///< those with a label of this kernel
  std::map<std::string, Macro, std::less<>> macros_;
  std::vector<std::string> macro_names_;
  std::vector<std::string> parameters_;
  std::map<std::pair<const SourceLine*, std::optional<std::uint32_t>>, std::uint32_t> origins_;
  std::vector<std::uint32_t> listed_origins_;
  std::optional<std::uint32_t> caller_;
  std::optional<std::uint32_t> fixed_origin_;
  int nesting_ = 0;
  ExpansionBudget budget_;
};

}  // namespace

Assembly assemble_file(const std::filesystem::path& path, const AssemblyOptions& options) {
  return Assembler(options).run(read_source_text(path), path.string(), path.filename().string());
}

Assembly assemble_text(const std::string& text, const std::string& name,
                       const AssemblyOptions& options) {
  return Assembler(options).run(text, name, name);
}

}  // namespace hdcsim
