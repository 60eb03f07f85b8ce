// Selections as text.
#include "sim/tools/debug/values.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace hdcsim::debug {
namespace {

/// A scalar that points into memory says where.
std::string pointee(const Job& job, std::uint64_t value) {
  const std::uint64_t segment = nearest_segment(value);
  if (segment < kSharedSegment || segment >= kFirstBufferSegment + job.buffers.size()) return "";
  return fmt::format(
      ", the address {} + {}",
      segment == kSharedSegment ? "shared" : job.buffers[segment - kFirstBufferSegment].name,
      static_cast<std::int64_t>(value - segment_address(segment)));
}

std::string text_of(Selection chosen, const FollowedRun& run) {
  constexpr std::size_t kShownRows = 8;
  const std::size_t shown_columns = chosen.bits ? 64 : 16;
  const std::size_t height = chosen.rows.size();
  const std::size_t width = chosen.columns.size();
  if (width == 0) return chosen.name + " is empty, or has been zeroed\n";
  std::string text = fmt::format("{}: ", chosen.name);
  if (height > 1) text += fmt::format("{} x ", height);
  if (height * width > 1) text += fmt::format("{} ", width);
  text += chosen.bits ? std::string_view(width > 1 ? "bits" : "bit") : name_of(chosen.type);
  if (chosen.bits && width > 1)
    text += fmt::format(", {} set", std::ranges::count(chosen.read(run).bytes(), std::byte{1}));
  text += " =";

  if (!chosen.sliced) {
    chosen.rows.end = std::min(chosen.rows.end, kShownRows);
    chosen.columns.end = std::min(chosen.columns.end, shown_columns);
  }
  const Array elements = chosen.read(run);
  for (std::size_t row = 0; row < elements.rows(); ++row) {
    if (height > 1) text += fmt::format("\n  row {}:", chosen.rows.first + row);
    for (std::size_t column = 0; column < elements.columns(); ++column) {
      if (!chosen.bits || column % 8 == 0) text += ' ';
      text += chosen.element_text(elements, row * elements.columns() + column);
    }
    if (elements.columns() < width) text += " ...";
  }
  if (elements.rows() < height) text += "\n  ...";
  if (chosen.copy && chosen.copy->size() == 1 && chosen.type == Type::i64)
    text += pointee(run.job(), elements.bits(0));
  return text + "\n";
}

std::string register_text(Register reg, const Viewpoint& from) {
  const SourceLine line{.text = reg.name()};
  const Statement tokens = tokenize(line);
  Cursor cursor(tokens);
  return text_of(select(cursor, from), from.run);
}

}  // namespace

std::string Selection::element_text(const Array& elements, std::size_t index) const {
  return hex ? fmt::format("{:#0{}x}", elements.bits(index), 2 + 2 * bytes_of(type))
             : elements.text(index);
}

std::string print_value(Cursor& cursor, const Viewpoint& from) {
  const std::string& name = cursor.peek().text;
  const bool alone = cursor.peek(1).kind == Token::Kind::end;
  const auto named = from.names.find(name);
  if (alone && named != from.names.end() && std::holds_alternative<RegisterArray>(named->second)) {
    const auto [first, count] = std::get<RegisterArray>(named->second);
    std::string text;
    for (std::uint32_t i = 0; i < count; ++i)
      text += register_text({first.file, static_cast<std::uint8_t>(first.index + i)}, from);
    return text;
  }
  const Job& job = from.run.job();
  if (alone && named == from.names.end() && job.find(name) == nullptr &&
      job.constants.contains(name))
    return fmt::format("{} = {}\n", name, constant_text(job.constants.at(name)));
  return text_of(select(cursor, from), from.run);
}

std::string print_expected(Cursor& cursor, const Viewpoint& from) {
  const Token& name = cursor.peek();
  Selection chosen = select(cursor, from);
  const JobBuffer* buffer = from.run.job().find(name.text);
  if (chosen.copy || buffer == nullptr || !buffer->expected)
    reject(name, "this is not a buffer with a check");
  chosen.name.insert(0, "expected ");
  chosen.copy = buffer->expected->values;
  return text_of(std::move(chosen), from.run);
}

std::string print_registers(const Viewpoint& from) {
  std::string text;
  for (const auto& [id, producer] : from.thread->producers)
    text += register_text(Register::with_id(id), from);
  return text.empty() ? "The thread has written no register yet.\n" : text;
}

std::string register_label(Register reg, const Names& names) {
  std::string labels;
  for (const auto& [name, value] : names) {
    const auto* array = std::get_if<RegisterArray>(&value);
    const int index = reg.id() - (array != nullptr ? array->first : std::get<Register>(value)).id();
    if (name == reg.name() || index < 0 ||
        index >= (array != nullptr ? static_cast<int>(array->count) : 1))
      continue;
    labels += (labels.empty() ? "" : ", ") +
              (array != nullptr ? fmt::format("{}[{}]", name, index) : name);
  }
  return labels.empty() ? reg.name() : fmt::format("{} ({})", labels, reg.name());
}

}  // namespace hdcsim::debug
