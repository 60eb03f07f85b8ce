#include "workloads/job/buffer_loader.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "isa/numbers/formats.hpp"
#include "workloads/data/files.hpp"
#include "workloads/job/fields.hpp"
#include "workloads/job/hollow_buffers.hpp"
#include "workloads/job/seeded_random.hpp"

namespace hdcsim {
namespace {

Type type_of(const Node& buffer, const Job& job) {
  const Node& node = buffer.at("type");
  auto type = parse_type(node.text());
  if (!type) {
    const Constant named = evaluate_field(node, job.constants);
    if (const auto* text = std::get_if<std::string>(&named)) type = parse_type(*text);
  }
  if (!type || !kStorable.contains(*type))
    node.refuse("'type' must name an element type, such as u8, i32 or f32");
  return *type;
}

/// A path parameter's value, which may be empty, or else a path beside the workload file.
std::filesystem::path path_of(const Node& node, const Job& job) {
  const auto& parameters = job.workload.parameters;
  const auto parameter = std::ranges::find(parameters, node.text(), &Parameter::key);
  if (parameter != parameters.end() && parameter->kind == Parameter::Kind::path)
    return parameter->text();
  return job.workload.folder / node.text();
}

Array::Shape shape_of(const Node& node, const Job& job) {
  constexpr std::size_t kMaxAxes = 64;  // as in NumPy
  const auto side = [&](const Node& item) {
    return integer_field(item, job.constants, 0, kMaxHollowBytes);
  };
  if (node.kind != Node::Kind::list) return {static_cast<std::size_t>(side(node))};
  if (node.children.size() > kMaxAxes)
    node.refuse(fmt::format("a shape has at most {} sizes", kMaxAxes));
  Array::Shape shape;
  for (const Node& item : node.children) shape.push_back(side(item));
  return shape;
}

void set_element(Array& array, std::size_t index, const Node& node, const Job& job) {
  if (is_float(array.type())) return array.set_value(index, real_field(node, job.constants));
  const std::int64_t value = integer_field(node, job.constants, INT64_MIN, INT64_MAX);
  if (array.type() != Type::u64 && convert(array.type(), Type::i64, value, Overflow::saturate) !=
                                       static_cast<std::uint64_t>(value)) {
    node.refuse(fmt::format("{} does not fit in {}", value, name_of(array.type())));
  }
  array.set_bits(index, value);
}

Array listed_values(const Node& list, Type type, const Job& job) {
  Array array(type, {list.list().size()});
  for (std::size_t i = 0; i < array.size(); ++i) set_element(array, i, list.children[i], job);
  return array;
}

Array random_range(const Node& range, Type type, const Job& job) {
  if (range.list().size() != 2) range.refuse("'random' must be [low, high]");
  Array ends = listed_values(range, type, job);
  if (!(ends.value(0) <= ends.value(1))) range.refuse("'random' must have low <= high");
  return ends;
}

Array make_array(const Node& buffer, const Job& job) {
  const Type type = type_of(buffer, job);
  if (const Node* values = buffer.find("values")) return listed_values(*values, type, job);
  const Array::Shape shape = shape_of(buffer.at("shape"), job);
  try {
    return {type, shape};
  } catch (const InputError& error) {
    const bool may_time =
        !job.timing_plan && element_count(shape) <= kMaxHollowBytes / bytes_of(type);
    buffer.refuse(fmt::format("buffer '{}': {}{}", buffer.key, error.what(),
                              may_time ? "; --mode timing may not need its values" : ""));
  }
}

/// A single row or column may stand for any shape with as many elements.
void fit_shape(Array& array, const Array::Shape& shape, const Node& at, std::string_view what) {
  const bool line = array.rows() == 1 || array.columns() == 1;
  const bool rows_agree = line || shape.size() < 2 || array.rows() == shape[0];
  if (array.size() != element_count(shape) || !rows_agree) {
    at.refuse(fmt::format("shapes do not fit: {} is {}, where {} is needed", what,
                          to_string(array.shape()), to_string(shape)));
  }
  array.reshape(shape);
}

bool should_be_hollow(const Node& buffer, const Job& job) {
  constexpr std::uint64_t kLargestSolidBytes = std::uint64_t{1} << 30;
  if (!job.timing_plan || buffer.find("values") != nullptr) return false;
  const std::uint64_t count = element_count(shape_of(buffer.at("shape"), job));
  const std::uint64_t bytes = bytes_of(type_of(buffer, job));
  return count > kLargestSolidBytes / bytes && count <= kMaxHollowBytes / bytes;
}

void read_random_range(const Node& node, JobBuffer& buffer, const Job& job) {
  if (node.find("values") == nullptr && node.find("random") != nullptr) {
    buffer.random_range = random_range(node.at("random"), buffer.array.type(), job);
  }
}

void read_check(const Node& node, JobBuffer& buffer, const Job& job) {
  const Node* expect = node.find("expect");
  Parameter kind = choice_parameter("check", {"none", "exact", "any-order", "bound"}, "");
  if (expect != nullptr) kind.value = "exact";
  if (const Node* check = node.find("check"))
    kind.set(check->text().find('\'') == std::string::npos ? check->value
                                                           : evaluate_field(*check, job.constants),
             check->where);
  buffer.comparison.kind = static_cast<Comparison::Kind>(
      std::ranges::find(kind.choices, kind.text()) - kind.choices.begin());
  for (const auto& [key, tolerance] : {std::pair{"absolute", &buffer.comparison.absolute},
                                       {"relative", &buffer.comparison.relative}}) {
    if (const Node* given = node.find(key)) *tolerance = real_field(*given, job.constants);
  }
  if (expect == nullptr) return;
  const bool listed = expect->kind == Node::Kind::list;
  if (!listed && path_of(*expect, job).empty()) {
    if (job.host == nullptr) buffer.comparison.kind = Comparison::Kind::none;
    return;
  }
  const Type type = buffer.array.type();
  Array values =
      listed ? listed_values(*expect, type, job) : read_array(path_of(*expect, job), type);
  fit_shape(values, buffer.array.shape(), *expect, "what is expected");
  buffer.expected = Expected{std::move(values)};
}

}  // namespace

void check_total_bytes(const Job& job, const Location& where) {
  constexpr std::uint64_t kMaxTotalBytes = 4 * kMaxArrayBytes;
  std::uint64_t total = 0;
  for (const JobBuffer& buffer : job.buffers) total += buffer.array.bytes().size();
  if (total > kMaxTotalBytes) {
    throw InputError(where, fmt::format("the buffers together are larger than the limit of {} GiB",
                                        kMaxTotalBytes >> 30));
  }
}

void fill_randomly(JobBuffer& buffer, std::int64_t seed, std::size_t first, std::size_t end) {
  if (!buffer.random_range) return;
  Array& array = buffer.array;
  const Array& ends = *buffer.random_range;
  SeededRandom random(seed, buffer.name, first);
  const std::uint64_t low = extend(array.type(), ends.bits(0));
  const std::uint64_t count = extend(array.type(), ends.bits(1)) - low + 1;
  const double least = ends.value(0);
  const double most = ends.value(1);
  end = std::min(end, array.size());
  if (array.type() == Type::f32) {  // as below, but the host's own conversion rounds alike
    for (float& value : array.view<float>().first(end).subspan(std::min(first, end)))
      value = static_cast<float>(random.uniform(least, most));
    return;
  }
  for (std::size_t i = first; i < end; ++i) {
    if (is_float(array.type())) {
      array.set_value(i, random.uniform(least, most));
    } else {
      array.set_bits(i, count == 0 ? random.bits() : low + random.below(count));
    }
  }
}

void read_buffer_files(const Node& buffers, Job& job) {
  for (const Node& buffer : buffers.table()) {
    require_identifier(buffer);
    buffer.allow_only(
        {"type", "shape", "file", "values", "random", "check", "absolute", "relative", "expect"});
    const Node* file = buffer.find("file");
    if (file != nullptr && job.find(buffer.key) == nullptr && !path_of(*file, job).empty()) {
      job.provide(buffer.key, read_array(path_of(*file, job), type_of(buffer, job), job.warner()));
    }
  }
}

void complete_buffers(const Node& buffers, Job& job) {
  for (const Node& node : buffers.table()) {
    const auto given = std::ranges::find(job.buffers, node.key, &JobBuffer::name);
    const bool made_here = given == job.buffers.end();
    if (made_here && should_be_hollow(node, job)) {
      read_random_range(
          node, provide_hollow(job, node.key, type_of(node, job), shape_of(node.at("shape"), job)),
          job);
      continue;
    }
    Array array = made_here ? make_array(node, job) : std::move(given->array);
    if (!made_here) job.buffers.erase(given);
    if (const Node* shape = node.find("shape")) {
      const Node* file = node.find("file");
      const std::string what = made_here || file == nullptr ? fmt::format("buffer '{}'", node.key)
                                                            : path_of(*file, job).string();
      fit_shape(array, shape_of(*shape, job), *shape, what);
    }
    JobBuffer& buffer = job.provide(node.key, std::move(array));
    buffer.declared_at = node.where;
    if (made_here) read_random_range(node, buffer, job);
    check_total_bytes(job, node.where);
    read_check(node, buffer, job);
  }
}

}  // namespace hdcsim
