// Addresses, reads and writes, in every format of store.
#include <fmt/core.h>

#include "workloads/compiler/emit/emitter.hpp"

namespace hdcsim::tensor {
namespace {

Expr with_position(const Expr& read, const Expr& position) { return rebuild(read, {position}); }

/// A read of bits, as arithmetic on the bytes that hold them.
Expr from_bytes(const Expr& read) {
  const Store& store = *read->tensor->store;
  Expr value = store.range.least;
  for (int plane = 0; plane < store.planes; ++plane) {
    const Expr byte(Node{.op = Op::byte,
                         .args = {read->args[0] / 8 + plane * store.plane_bytes()},
                         .value = read->value / 8,
                         .tensor = read->tensor,
                         .range = Range::of(Type::u8)});
    const Expr bit = apply(Op::bit_and, {apply(Op::shr, {byte, read->args[0] % 8}), 1});
    value = value + bit * store.range.step;
  }
  return value;
}

Type type_in_memory(const Expr& read) {
  return read->op == Op::byte ? Type::u8 : read->tensor->store->type;
}

}  // namespace

Expr flattened(const Expr& element) {
  return rewrite(element, [](const Expr& load) {
    if (load->op != Op::load) return Expr();
    const Store& store = *load->tensor->store;
    // The constant part becomes a launch's argument, so that one kernel serves many places.
    const Expr position = flattened(position_of(load));
    const std::int64_t start =
        Sum(position).constant / (store.planes > 0 ? 64 : 1) * (store.planes > 0 ? 64 : 1);
    const Expr read(Node{.op = Op::read,
                         .type = is_float(store.type) ? store.type : Type::i64,
                         .args = {position - start},
                         .value = start,
                         .tensor = load->tensor,
                         .range = load->range});
    return is_float(read->type) ? cast(load->type, read) : read;
  });
}

Expr place_of(const Tensor& tensor) {
  Node load = *tensor.at(tensor.target);
  load.type = is_float(tensor.store->type) ? tensor.store->type : Type::i64;
  load.range =
      is_float(load.type) || tensor.store->planes > 0 ? Range{} : Range::of(tensor.store->type);
  return flattened(Expr(std::move(load)));
}

bool reads_whole_words(const Expr& read, int axis) {
  return stride_along(read->args[0], axis) == 1 && substitute(read->args[0], axis, 0) % 64 == 0;
}

std::string symbol_of(const Store& store) {
  if (!store.original.empty()) return "_narrow_" + store.original;
  return store.buffer.empty() ? kScratchBuffers.at(store.scratch) : store.buffer;
}

std::string Emitter::address(const std::string& base, const Expr& bytes, const Operand& more) {
  const std::int64_t constant = Sum(bytes).constant;
  const Operand varying = scalar_sum(bytes - constant, more);
  return fmt::format("[{}{}{}]", varying == "0" ? "" : varying + " + ", base,
                     constant == 0 ? "" : fmt::format(" + {}", constant));
}

std::string Emitter::address(const Expr& read, int plane) {
  const Store& store = *read->tensor->store;
  const std::int64_t bits = read->op == Op::byte ? 8 : store.element_bits();
  const Expr bytes =
      (bits == 1 ? read->args[0] / 8 : read->args[0] * (bits / 8)) + plane * store.plane_bytes();
  const auto copy = staged.find(&store);
  const std::int64_t start =
      read->value * bits / 8 + (copy != staged.end() ? 0 : static_cast<std::int64_t>(store.offset));
  const std::string base = copy != staged.end() ? copy->second : symbol_of(store);
  // Neighbours share an argument, so that overlapping windows are seen to load the same elements.
  constexpr std::int64_t kNear = 16;
  if (std::abs(start) <= kNear || !with.reuse) return address(base, bytes + start);
  auto entry = argument_numbers_.lower_bound({&store, start - kNear});
  if (entry == argument_numbers_.end() || entry->first.first != &store ||
      entry->first.second > start + kNear) {
    entry = argument_numbers_.try_emplace({&store, start}, arguments.size()).first;
    arguments.push_back(start);
  }
  return address(base, bytes + (start - entry->first.second),
                 code.value('r', "id.argument", std::to_string(entry->second)));
}

std::string Emitter::scattered(const Expr& read) {
  Sum same;
  for (const auto& [term, weight] : Sum(read->args[0]).terms) {
    if (!varies(term)) same.add(term, weight);
  }
  const Expr index = read->args[0] - same.expression();
  if (size_of(read->tensor->store->shape) > INT32_MAX && !index->range.fits(Type::i32))
    throw Misuse("a gather or a scatter reaches at most 2^31 elements");
  const std::string base = address(with_position(read, same.expression()));
  return base + ", " + in_register(index, Type::i32);
}

Operand Emitter::read_scalar(const Expr& read) {
  const Store& store = *read->tensor->store;
  if (read->op == Op::read && store.planes > 0) return scalar(from_bytes(read));
  return code.value('r', fmt::format("load.{}", name_of(type_in_memory(read))), address(read),
                    &store == changing ? Code::Place::in_order : Code::Place::anywhere);
}

Operand Emitter::read_vector(const Expr& read) {
  const Type type = type_in_memory(read);
  const std::optional<std::int64_t> stride = stride_along(read->args[0], lanes);
  const std::string from = !stride ? scattered(read)
                           : stride == 1
                               ? address(read)
                               : fmt::format("{}, {}", address(read), *stride * bytes_of(type));
  return code.value(
      'v',
      fmt::format("{}.{}",
                  !stride       ? "vgather"
                  : stride == 1 ? "vload"
                                : "vload.strided",
                  name_of(type)),
      from, read->tensor->store == changing ? Code::Place::in_order : Code::Place::anywhere);
}

Operand Emitter::read_bits(const Expr& read, Type type) {
  const Store& store = *read->tensor->store;
  if (!on_words_ || !reads_whole_words(read, lanes)) return vector(from_bytes(read), type);
  Operand value = vector(store.range.least, type);
  for (int plane = 0; plane < store.planes; ++plane) {
    const Operand set =
        code.value('f', "flag.unpack", code.value('r', "load.u64", address(read, plane)));
    const Operand more = plane == 0 ? vector(store.range.least + store.range.step, type)
                                    : code.value('v', fmt::format("vadd.{}", name_of(type)),
                                                 value + ", " + vector(store.range.step, type));
    value = code.value('v', fmt::format("vmerge.{}", name_of(type)),
                       fmt::format("{}, {}, {}", set, more, value));
  }
  return value;
}

void Emitter::store(const Expr& place, const Expr& value, bool atomic) {
  const Store& store = *place->tensor->store;
  for (int plane = 0; plane < store.planes; ++plane) {
    const Operand word = code.value(
        'r', "flag.pack", flag(less(store.range.least + plane * store.range.step, value)));
    code.effect(fmt::format("store.u64 {}, {}", address(place, plane), word));
  }
  if (store.planes > 0) return;
  const std::string_view type = name_of(store.type);
  const Operand data = vector(is_float(store.type) ? cast(store.type, value) : value, store.type);
  const std::optional<std::int64_t> stride = stride_along(place->args[0], lanes);
  if (lanes < 0) {
    code.effect(fmt::format("{}.{} {}{}, {}", atomic ? "atom.add" : "store", type,
                            atomic ? "_, " : "", address(place), data));
  } else if (atomic || !stride) {
    code.effect(fmt::format("{}.{} {}{}, {}", atomic ? "vatom.add" : "vscatter", type,
                            atomic ? "_, " : "", scattered(place), data));
  } else if (stride == 1) {
    code.effect(fmt::format("vstore.{} {}, {}", type, address(place), data));
  } else {
    code.effect(fmt::format("vstore.strided.{} {}, {}, {}", type, address(place), data,
                            *stride * bytes_of(store.type)));
  }
}

}  // namespace hdcsim::tensor
