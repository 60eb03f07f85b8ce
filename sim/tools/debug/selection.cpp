// From the words after `print` or `watch` to a Selection.
#include <algorithm>

#include <fmt/core.h>

#include "isa/assembler/expression.hpp"
#include "sim/tools/debug/values.hpp"

namespace hdcsim::debug {
namespace {

constexpr std::string_view kShared = "shared";

std::span<const std::byte> segment_bytes(const FollowedRun& run, std::uint64_t segment,
                                         std::uint64_t group) {
  if (segment == kSharedSegment) return run.shared_memory_of(group);
  return run.job().buffers.at(segment - kFirstBufferSegment).array.bytes();
}

class Selector {
 public:
  Selector(Cursor& cursor, const Viewpoint& from)
      : from_(from), job_(from.run.job()), scope_(scope_with(job_.constants)) {
    scope_.define(std::string(kShared), static_cast<std::int64_t>(segment_address(kSharedSegment)));
    for (std::size_t i = 0; i < job_.buffers.size(); ++i)
      scope_.define(job_.buffers[i].name, buffer_address(i));
    while (!cursor.done()) tokens_.push_back(cursor.take());
    take_format();
    is_expression_ = has_outer_operator();
    if (is_expression_) {
      for (const Token& token : tokens_)
        chosen_.name += (token.glued || chosen_.name.empty() ? "" : " ") + token.text;
    }
    tokens_.push_back(cursor.peek());
    for (std::size_t i = is_expression_ ? 0 : 1; i < tokens_.size(); ++i)
      stand_for_value(tokens_[i]);
  }

  Selection select() {
    Cursor cursor(tokens_);
    const Token& first = cursor.peek();
    if (is_expression_) {
      evaluate(cursor);
    } else if (const std::optional<Register> reg = take_register(cursor)) {
      choose_register(*reg, first);
    } else {
      choose_memory(cursor);
    }
    if (cursor.accept("[")) slice(cursor);
    cursor.expect_end();
    return std::move(chosen_);
  }

 private:
  static bool is_operator(const Token& token) {
    return token.kind == Token::Kind::symbol && !token.is("[") && !token.is("]") && !token.is(")");
  }

  [[nodiscard]] bool has_outer_operator() const {
    const auto outside = std::ranges::find_if(tokens_, [](const Token& at) { return at.is("["); });
    return std::any_of(tokens_.begin(), outside, is_operator);
  }

  void evaluate(Cursor& cursor) {
    if (chosen_.type != Type::none) reject(cursor.peek(), "an expression is always an i64");
    chosen_.type = Type::i64;
    chosen_.copy = Array(Type::i64, {1});
    chosen_.copy->set_bits(0, parse_integer(cursor, scope_));
    shape(1, 1);
    cursor.expect_end();
  }

  void take_format() {
    for (; tokens_.size() > 1 && tokens_.back().kind == Token::Kind::word &&
           !is_operator(tokens_[tokens_.size() - 2]);
         tokens_.pop_back()) {
      const Token& word = tokens_.back();
      const std::optional<Type> type = parse_type(word.text);
      if (word.is("hex")) {
        chosen_.hex = true;
      } else if (type && kStorable.contains(*type)) {
        chosen_.type = *type;
      } else {
        reject(word, "expected a type such as i32 or f32, or 'hex'");
      }
    }
  }

  /// In an expression, a scalar register is its value.
  void stand_for_value(Token& token) {
    if (token.kind != Token::Kind::word) return;
    std::optional<Register> reg = numbered_register(token);
    const auto named = from_.names.find(token.text);
    if (named != from_.names.end() && std::holds_alternative<Register>(named->second))
      reg = std::get<Register>(named->second);
    if (!reg || reg->file != File::scalar) return;
    token.text.insert(0, 1, '$');
    const Array value = read_register(from_.run.state_of(thread(token)), *reg, Type::i64);
    scope_.define(token.text, static_cast<std::int64_t>(value.bits(0)));
  }

  [[nodiscard]] const FollowedThread& thread(const Token& at) const {
    if (from_.thread == nullptr) reject(at, "the threads have ended, and only buffers are left");
    return *from_.thread;
  }

  std::optional<Register> take_register(Cursor& cursor) {
    if (const auto reg = numbered_register(cursor.peek())) {
      cursor.take();
      return reg;
    }
    const auto named = from_.names.find(cursor.peek().text);
    if (named == from_.names.end()) return std::nullopt;
    cursor.take();
    const auto* array = std::get_if<RegisterArray>(&named->second);
    if (array == nullptr) return std::get<Register>(named->second);
    cursor.expect("[");
    const std::int64_t index = parse_integer(cursor, scope_, 0, array->count - 1);
    cursor.expect("]");
    return Register{array->first.file, static_cast<std::uint8_t>(array->first.index + index)};
  }

  /// That of the instruction that last wrote it.
  static Type usual_type(const FollowedThread& thread, Register reg) {
    const auto producer = thread.producers.find(reg.id());
    const Instruction* writer =
        producer == thread.producers.end() ? nullptr : producer->second.instruction;
    const Type type =
        writer != nullptr && kStorable.contains(writer->type) ? writer->type : Type::none;
    if (reg.file != File::scalar) return type == Type::none ? Type::i32 : type;
    if (!is_float(type)) return type == Type::u64 ? type : Type::i64;
    return writer->operation->traits.integer_result ? Type::i64 : type;
  }

  void choose_register(Register reg, const Token& at) {
    const FollowedThread& owner = thread(at);
    if (reg.file != File::scalar && reg.index >= from_.run.launch().kernel.used(reg.file))
      reject(at, fmt::format("this kernel does not use {}", reg.name()));
    const Type asked = chosen_.type;
    const RegisterFile::Holds holds = describe(reg.file).holds;
    if (asked != Type::none && holds == RegisterFile::Holds::numbers)
      reject(at, "counters and tiles are shown in their own type");
    Array elements = read_register(from_.run.state_of(owner), reg,
                                   asked != Type::none ? asked : usual_type(owner, reg));
    chosen_.bits = holds == RegisterFile::Holds::bits;
    if (chosen_.bits && (asked != Type::none || chosen_.hex)) {
      elements = packed(elements, asked != Type::none ? asked : Type::u64);
      chosen_.bits = false;
    }
    chosen_.name = register_label(reg, from_.names);
    chosen_.type = elements.type();
    shape(elements.shape().size() > 1 ? elements.rows() : 1, elements.size());
    chosen_.copy = std::move(elements);
  }

  static Array packed(const Array& bits, Type type) {
    Array words(type, {(bits.size() + bits_of(type) - 1) / bits_of(type)});
    for (std::size_t i = 0; i < bits.size(); ++i)
      words.bytes()[i / 8] |= static_cast<std::byte>(bits.bits(i) << i % 8);
    return words;
  }

  void choose_memory(Cursor& cursor) {
    const Token& first = cursor.peek();
    const bool whole = first.kind == Token::Kind::word;
    if (whole && !first.is(kShared) && job_.find(first.text) == nullptr) reject_name(first);
    if (whole || first.kind == Token::Kind::number) {
      const Statement alone{cursor.take(), tokens_.back()};
      Cursor word(alone);
      chosen_.address = parse_integer(word, scope_);
    } else {
      if (!cursor.accept("["))
        cursor.expected("a register, a buffer, 'shared' or an address in [ ]");
      chosen_.address = parse_integer(cursor, scope_);
      cursor.expect("]");
    }
    const std::uint64_t segment = nearest_segment(chosen_.address);
    if (segment < kSharedSegment || segment >= kFirstBufferSegment + job_.buffers.size())
      reject(first, fmt::format("address {:#x} is in no buffer", chosen_.address));
    const JobBuffer* buffer =
        chosen_.shared() ? nullptr : &job_.buffers[segment - kFirstBufferSegment];
    if (buffer == nullptr) chosen_.group = thread(first).id.group;
    if (chosen_.type == Type::none)
      chosen_.type = buffer != nullptr ? buffer->array.type() : Type::i32;
    chosen_.name = buffer != nullptr ? buffer->name : kShared;

    const std::uint64_t size = segment_bytes(from_.run, segment, chosen_.group).size();
    const std::uint64_t offset = chosen_.address - segment_address(segment);
    if (offset >= size || size - offset < bytes_of(chosen_.type)) {
      reject(first, fmt::format("there is no {} at offset {} of '{}', which has {} bytes",
                                name_of(chosen_.type), static_cast<std::int64_t>(offset),
                                chosen_.name, size));
    }
    const std::size_t count = (size - offset) / bytes_of(chosen_.type);
    const bool matrix = whole && buffer != nullptr && buffer->array.shape().size() > 1 &&
                        count == buffer->array.size();
    shape(matrix ? buffer->array.rows() : 1, count);
    if (whole) return;
    chosen_.name = fmt::format("[{} + {}]", chosen_.name, offset);
    chosen_.columns = {0, 1};
  }

  [[noreturn]] void reject_name(const Token& word) const {
    std::vector<std::string> known = scope_.names();
    for (const auto& [name, value] : from_.names) known.push_back(name);
    reject(word, fmt::format("'{}' is not a buffer, or a register that is used here{}", word.text,
                             suggestion(word.text, known)));
  }

  void shape(std::size_t rows, std::size_t size) {
    chosen_.width = size / rows;
    chosen_.rows = {0, rows};
    chosen_.columns = {0, chosen_.width};
  }

  /// One index counts through all the elements, as a mismatch's does; two are a row and a column.
  void slice(Cursor& cursor) {
    const std::size_t height = chosen_.rows.end;
    bool two = false;
    int depth = 0;
    for (Cursor ahead = cursor; !ahead.done();) {
      const Token& token = ahead.take();
      if (token.is("(")) ++depth;
      if (token.is(")")) --depth;
      two = two || (depth == 0 && token.is(","));
    }
    chosen_.name += '[';
    if (two) {
      chosen_.rows = range(cursor, height);
      cursor.expect(",");
      chosen_.name += ", ";
    } else {
      shape(1, height * chosen_.width);
    }
    chosen_.columns = range(cursor, chosen_.width);
    cursor.expect("]");
    chosen_.name += ']';
    chosen_.sliced = true;
  }

  Range range(Cursor& cursor, std::size_t size) {
    if (size == 0) reject(cursor.peek(), "it has no elements");
    const auto most = static_cast<std::int64_t>(size);
    const std::int64_t first =
        cursor.peek().is(":") ? 0 : parse_integer(cursor, scope_, 0, most - 1);
    std::int64_t end = first + 1;
    chosen_.name += std::to_string(first);
    if (cursor.accept(":")) {
      const bool open = cursor.peek().is("]") || cursor.peek().is(",");
      end = open ? most : parse_integer(cursor, scope_, first + 1, most);
      chosen_.name += fmt::format(":{}", end);
    }
    return {static_cast<std::size_t>(first), static_cast<std::size_t>(end)};
  }

  const Viewpoint& from_;
  const Job& job_;
  Scope scope_;
  Statement tokens_;
  bool is_expression_ = false;
  Selection chosen_;
};

}  // namespace

Selection select(Cursor& cursor, const Viewpoint& from) { return Selector(cursor, from).select(); }

Array Selection::read(const FollowedRun& run) const {
  const std::uint64_t segment = nearest_segment(address);
  const std::span<const std::byte> bytes =
      copy ? copy->bytes()
           : segment_bytes(run, segment, group).subspan(address - segment_address(segment));
  Array elements(type, {rows.size(), columns.size()});
  const std::size_t row_bytes = columns.size() * bytes_of(type);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::ranges::copy(
        bytes.subspan(((rows.first + row) * width + columns.first) * bytes_of(type), row_bytes),
        elements.bytes().subspan(row * row_bytes).begin());
  }
  return elements;
}

}  // namespace hdcsim::debug
