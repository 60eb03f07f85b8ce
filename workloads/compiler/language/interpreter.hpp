// Runs a tensor program's statements once, while compiling. Loops unroll and calls expand, and what
// is left is a graph of tensors. docs/tensor-programs.md describes the language.
#pragma once

#include "base/constant.hpp"
#include "workloads/compiler/language/buffers.hpp"
#include "workloads/compiler/language/source.hpp"
#include "workloads/compiler/language/values.hpp"

namespace hdcsim::tensor {

inline constexpr int kTensorFormat = 1;

class Interpreter {
 public:
  Interpreter(Graph& graph, const Constants& constants, const std::vector<BufferFacts>& buffers)
      : graph_(graph), constants_(constants), buffers_(graph, buffers) {}

  /// The source must outlive this. What goes wrong in the prelude is blamed on the line that called
  /// it. Throws InputError.
  void run(const Source& source, bool is_prelude = false);

  /// The lines that tensors come from; a tensor's `line` counts these from 1.
  std::vector<const SourceLine*> lines;

 private:
  using Variables = std::map<std::string, Value, std::less<>>;
  struct Function {
    std::vector<std::pair<std::string, std::optional<Value>>> parameters;
    const Line* definition = nullptr;
    bool in_prelude = false;
  };
  using Keywords = std::map<std::string, Value>;

  // statements.cpp. Those that give a value give it for a `return`.
  std::optional<Value> run_block(const std::vector<Line>& block);
  std::optional<Value> run_line(const Line& line, bool& chosen);
  std::optional<Value> run_loop(Cursor& cursor, const Line& line);
  void define(Cursor& cursor, const Line& line);
  void declare(const Token& word, Cursor& cursor);
  void assert_that(Cursor& cursor);
  void assignment(Cursor& cursor);
  void assign(const Token& name, const Value& value);
  void update(const Token& name, const std::vector<Subscript>& place, const View& value, bool adds);
  void note_line(const Token& token);
  void come_from(Cursor& cursor);
  /// Whether the lines that now run are those that a report shows, so that their names mean
  /// something.
  [[nodiscard]] bool names_tensors() const {
    return !in_prelude_ && (origin_ == nullptr || locals_ == &globals_);
  }

  // expressions.cpp
  Value expression(Cursor& cursor, int least = 1);
  /// Several with commas between make a list.
  Value expressions(Cursor& cursor);
  Value operand(Cursor& cursor);
  Value primary(Cursor& cursor);
  std::vector<Subscript> subscripts(Cursor& cursor);
  Value look_up(const Token& name);
  Value call(const Token& at, const std::string& name, List given, Cursor* cursor);
  Value call(const Function& function, const List& given, const Keywords& keywords);

  /// Turns a Misuse into an InputError at the token or its origin, unless that is in the prelude.
  template <class Action>
  auto blaming(const Token& token, Action action) {
    try {
      return action();
    } catch (const Misuse& misuse) {
      if (in_prelude_) throw;
      if (origin_ != nullptr) throw InputError({origin_->file, origin_->number}, misuse.what());
      reject(token, misuse.what());
    }
  }

  Graph& graph_;
  const Constants& constants_;
  Buffers buffers_;
  Variables globals_;
  Variables* locals_ = &globals_;
  std::map<std::string, Function, std::less<>> functions_;
  std::map<std::string, Function, std::less<>> prelude_;
  std::map<const SourceLine*, std::uint32_t> line_numbers_;
  /// The lines of other files that `at` has named. The last of them stands for all that follows.
  std::map<std::tuple<std::string, std::uint32_t, std::string>, SourceLine> origins_;
  const SourceLine* origin_ = nullptr;
  /// The views of updated tensors, by their elements, that another update need not copy first.
  std::map<Expr, std::pair<View, Tensor*>> updatable_;
  bool in_prelude_ = false;
  int depth_ = 0;
  std::int64_t steps_ = 0;
};

}  // namespace hdcsim::tensor
