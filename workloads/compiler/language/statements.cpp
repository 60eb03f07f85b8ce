#include <set>
#include <utility>

#include <fmt/core.h>

#include "base/fuzzing.hpp"
#include "isa/program.hpp"
#include "workloads/compiler/language/interpreter.hpp"

namespace hdcsim::tensor {
namespace {

constexpr std::int64_t kMaxSteps = kFuzzing ? 10'000 : 10'000'000;

std::vector<Token> names_in(Cursor& cursor) {
  std::vector<Token> names;
  for (bool more = true; more; more = cursor.accept(","))
    names.push_back(cursor.expect(Token::Kind::word, "a name"));
  return names;
}

/// The value for each of so many names.
List spread(const Value& value, std::size_t count) {
  if (count == 1) return {value};
  if (value.list().size() != count)
    throw Misuse(fmt::format("{} names cannot take {}", count, value.described()));
  return value.list();
}

bool& optimisation(Optimisations& with, const Token& name) {
  static const std::map<std::string, bool Optimisations::*> all{
      {"narrowing", &Optimisations::narrowing},       {"fusion", &Optimisations::fusion},
      {"hypervectors", &Optimisations::hypervectors}, {"tiles", &Optimisations::tiles},
      {"staging", &Optimisations::staging},           {"splitting", &Optimisations::splitting},
      {"atomics", &Optimisations::atomics},           {"reuse", &Optimisations::reuse},
      {"encoder", &Optimisations::encoder},           {"crossbar", &Optimisations::crossbar}};
  if (all.contains(name.text)) return with.*all.at(name.text);
  std::string known;
  for (const auto& [other, member] : all) known += (known.empty() ? "" : ", ") + other;
  reject(name, "a program can go without " + known);
}

std::uint32_t count_of(const Value& value, std::string_view what, std::uint32_t most) {
  if (value.integer() < 1 || value.integer() > most)
    throw Misuse(fmt::format("a launch has from 1 to {} {}", most, what));
  return static_cast<std::uint32_t>(value.integer());
}

}  // namespace

void Interpreter::run(const Source& source, bool is_prelude) {
  in_prelude_ = is_prelude;
  run_block(source.lines);
}

void Interpreter::note_line(const Token& token) {
  if (in_prelude_) return;
  const SourceLine* line = origin_ != nullptr ? origin_ : token.line;
  const auto [entry, added] = line_numbers_.try_emplace(line, lines.size() + 1);
  if (added) lines.push_back(line);
  graph_.line = entry->second;
}

void Interpreter::come_from(Cursor& cursor) {
  const Value given = expressions(cursor);
  if (!given.is<List>() || given.list().size() != 3 || given.list()[1].integer() < 1 ||
      given.list()[1].integer() > INT32_MAX)
    throw Misuse(R"(the form is: at "FILE", line, "TEXT", with lines counted from 1)");
  const List& x = given.list();
  const SourceLine line{x[0].text(), static_cast<std::uint32_t>(x[1].integer()), x[2].text()};
  origin_ = &origins_.try_emplace({line.file, line.number, line.text}, line).first->second;
}

std::optional<Value> Interpreter::run_block(const std::vector<Line>& block) {
  bool chosen = false;
  for (const Line& line : block) {
    const Token& word = line.tokens.front();
    const bool follows_if = &line != block.data() &&
                            ((&line - 1)->tokens[0].is("if") || (&line - 1)->tokens[0].is("elif"));
    if ((word.is("elif") || word.is("else")) && !follows_if) reject(word, "this follows no 'if'");
    note_line(word);
    if (std::optional<Value> result = blaming(word, [&] { return run_line(line, chosen); }))
      return result;
  }
  return std::nullopt;
}

/// `chosen` is whether a branch of the last `if` has been taken.
std::optional<Value> Interpreter::run_line(const Line& line, bool& chosen) {
  if (++steps_ > kMaxSteps)
    throw Misuse(fmt::format("a program runs at most {} statements", kMaxSteps));
  Cursor cursor(line.tokens);
  const Token& word = cursor.peek();
  std::optional<Value> result;
  if (cursor.accept("if") || cursor.accept("elif") || cursor.accept("else")) {
    if (!word.is("if") && chosen) return result;
    chosen = word.is("else") || expression(cursor).truth();
    cursor.expect_end();
    if (chosen) result = run_block(line.block);
  } else if (cursor.accept("for")) {
    result = run_loop(cursor, line);
  } else if (cursor.accept("def")) {
    define(cursor, line);
  } else if (!line.block.empty() && cursor.accept("region")) {
    const std::string outer = std::exchange(graph_.region, expression(cursor).text());
    result = run_block(line.block);
    graph_.region = outer;
  } else if (cursor.accept("return")) {
    if (locals_ == &globals_) reject(word, "'return' belongs in a function");
    result = expressions(cursor);
  } else if (cursor.accept("assert")) {
    assert_that(cursor);
  } else if ((word.is("format") || word.is("without") || word.is("packed") || word.is("launch")) &&
             cursor.peek(1).kind != Token::Kind::symbol) {
    declare(cursor.take(), cursor);
  } else if (cursor.peek(1).kind != Token::Kind::symbol && cursor.accept("at")) {
    come_from(cursor);
  } else if (line.tokens.size() > 2 || !cursor.accept("pass")) {
    assignment(cursor);
  }
  cursor.expect_end();
  return result;
}

std::optional<Value> Interpreter::run_loop(Cursor& cursor, const Line& line) {
  const std::vector<Token> names = names_in(cursor);
  cursor.expect("in");
  const Value over = expression(cursor);
  const std::int64_t count = builtins().at("len").call(graph_, {over}).integer();
  for (std::int64_t i = 0; i < count; ++i) {
    const List values =
        spread(over.is<List>() ? over.list()[i] : indexed(over.view(), {i}), names.size());
    for (std::size_t n = 0; n < names.size(); ++n) assign(names[n], values[n]);
    if (std::optional<Value> result = run_block(line.block)) return result;
  }
  return std::nullopt;
}

void Interpreter::define(Cursor& cursor, const Line& line) {
  const Token& name = cursor.expect(Token::Kind::word, "a name");
  Function function{.definition = &line, .in_prelude = in_prelude_};
  cursor.expect("(");
  while (!cursor.accept(")")) {
    auto& [parameter, fallback] = function.parameters.emplace_back();
    parameter = cursor.expect(Token::Kind::word, "a name").text;
    if (cursor.accept("=")) fallback = expression(cursor);
    if (!cursor.peek().is(")")) cursor.expect(",");
  }
  (in_prelude_ ? prelude_ : functions_)[name.text] = function;
}

void Interpreter::declare(const Token& word, Cursor& cursor) {
  if (word.is("format")) {
    if (expression(cursor).integer() > kTensorFormat)
      throw Misuse("this format needs a newer hdcsim");
  } else if (word.is("without")) {
    if (!graph_.tensors.empty()) throw Misuse("'without' must come before any tensor is used");
    for (const Token& name : names_in(cursor)) optimisation(graph_.with, name) = false;
  } else if (word.is("packed")) {
    const std::int64_t dimension = expression(cursor).integer();
    cursor.expect(":");
    for (const Token& name : names_in(cursor))
      blaming(name, [&] { buffers_.pack(name.text, dimension); });
  } else {
    const Value given = expressions(cursor);
    if (!given.is<List>() || given.list().size() != 4)
      throw Misuse(R"(the form is: launch "FILE", "KERNEL", groups, threads)");
    const List& x = given.list();
    buffers_.overwrite_all();
    graph_.call({x[0].text(), x[1].text(), count_of(x[2], "groups", Launch::kMaxGridSide),
                 count_of(x[3], "threads", Launch::kMaxThreads)});
  }
}

void Interpreter::assert_that(Cursor& cursor) {
  const Value condition = expression(cursor);
  const std::string cause = cursor.accept(",") ? expression(cursor).text() : "this is false";
  if (condition.is<View>()) return graph_.require(condition.view());
  if (!condition.truth()) throw Misuse(cause);
}

void Interpreter::assignment(Cursor& cursor) {
  if (cursor.peek(1).is("(")) {
    if (!expression(cursor).is<std::monostate>()) throw Misuse("nothing takes this result");
    return;
  }
  const std::vector<Token> names = names_in(cursor);
  const bool part = names.size() == 1 && cursor.accept("[");
  const std::vector<Subscript> place = part ? subscripts(cursor) : std::vector<Subscript>();
  Token symbol = cursor.peek();
  static const std::set<std::string> changing{
      "+=", "-=", "*=", "/=", "//=", "%=", "&=", "|=", "^=", "@="};
  const bool changes = symbol.kind == Token::Kind::symbol && changing.contains(symbol.text);
  if (!changes || names.size() > 1) cursor.expect("=");
  if (changes) cursor.take();
  symbol.text.pop_back();
  Value value = expressions(cursor);

  if (part && (symbol.is("+") || symbol.is("-"))) {
    const View term = value.view();
    return update(names[0], place, symbol.is("+") ? term : graph_.elementwise(Op::neg, {term}),
                  true);
  }
  if (changes && !part) {
    const auto own = locals_->find(names[0].text);
    if (own == locals_->end() && locals_ != &globals_)
      throw Misuse(fmt::format("'{0}' is not this function's own; to update it, write {0}[...]",
                               names[0].text));
    if (own != locals_->end() && own->second.is<List>() && symbol.is("+"))
      return own->second.append(value.list());
  }
  if (changes) {
    const Value old = look_up(names[0]);
    value = operate(graph_, symbol, part ? indexed(old.view(), place) : old, value);
  }
  if (part) return update(names[0], place, value.view(), false);
  const List values = spread(value, names.size());
  for (std::size_t n = 0; n < names.size(); ++n) assign(names[n], values[n]);
}

void Interpreter::assign(const Token& name, const Value& value) {
  if (locals_ == &globals_ && buffers_.has(name.text))
    return buffers_.write(name.text, {}, value.view(), false);
  (*locals_)[name.text] = value;
  if (value.is<View>() && names_tensors()) {
    for (const Expr& load : find(value.view().element, Op::load)) {
      if (load->tensor->name.empty()) load->tensor->name = name.text;
    }
  }
}

/// As in Python, a function may update a global, but assigns only to names of its own.
void Interpreter::update(const Token& name, const std::vector<Subscript>& place, const View& value,
                         bool adds) {
  if (!locals_->contains(name.text) && buffers_.has(name.text))
    return buffers_.write(name.text, place, value, adds);
  const View whole = look_up(name).view();
  // If another name still wants the old values, keep_old_values copies them.
  const auto last = updatable_.find(whole.element);
  const bool in_place = last != updatable_.end() && last->second.first.shape == whole.shape &&
                        last->second.first.type == whole.type;
  Tensor& old = in_place ? *last->second.second : graph_.copy(whole);
  if (in_place) updatable_.erase(last);
  Tensor& made = graph_.updated(old, whole.type, place, value, adds);
  if (names_tensors()) made.name = name.text;
  const View now = Graph::view_of(made, whole.type);
  updatable_[now.element] = {now, &made};
  (locals_->contains(name.text) ? *locals_ : globals_)[name.text] = now;
}

}  // namespace hdcsim::tensor
