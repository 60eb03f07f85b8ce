#include "sim/tools/debug/thread_state.hpp"

#include <cstring>

namespace hdcsim::debug {
namespace {

Array copied(Type type, const Array::Shape& shape, const void* from) {
  Array array(type, shape);
  std::memcpy(array.bytes().data(), from, array.bytes().size());
  return array;
}

Array unpacked(BitView bits, std::size_t count) {
  Array array(Type::u8, {count});
  for (std::size_t i = 0; i < count; ++i) array.set_bits(i, bit_at(bits, i) ? 1 : 0);
  return array;
}

Array read_tile(const Tile& tile, bool transposed_bits) {
  if (tile.type == Type::none) return {};
  const Array::Shape shape{tile.rows, tile.columns};
  if (tile.held == Tile::Held::floats) return copied(Type::f32, shape, tile.floats.data());
  if (tile.held == Tile::Held::doubles) return copied(Type::f64, shape, tile.doubles.data());
  if (tile.held == Tile::Held::integers) return copied(Type::i32, shape, tile.integers.data());
  Array array(Type::u8, shape);
  const std::size_t line_bits = 64 * words_for(transposed_bits ? tile.rows : tile.columns);
  for (std::size_t i = 0; i < array.size(); ++i) {
    const std::size_t row = i / tile.columns;
    const std::size_t column = i % tile.columns;
    const std::size_t bit = transposed_bits ? column * line_bits + row : row * line_bits + column;
    array.set_bits(i, bit_at(tile.bits, bit) ? 1 : 0);
  }
  return array;
}

}  // namespace

Array read_register(const Thread& thread, Register reg, Type type) {
  switch (reg.file) {
    case File::scalar:
      return copied(type, {1}, &thread.scalars.at(reg.index));
    case File::vector:
      return copied(type, {thread.length}, thread.vectors[reg.index]);
    case File::flag:
      return unpacked(thread.flags.at(reg.index), thread.length);
    case File::hyper:
      return unpacked(thread.hypervectors.at(reg.index), thread.dimension);
    case File::counter: {
      CounterRegister counters = thread.counters.at(reg.index);  // reading one settles its votes
      return copied(Type::i32, {thread.dimension}, counters.values().data());
    }
    case File::x:
    case File::y:
      return thread.tiles ? read_tile(thread.tiles->operand(reg), reg.file == File::y) : Array();
    case File::z:
      return thread.tiles ? read_tile(thread.tiles->accumulators.at(reg.index), false) : Array();
  }
  return {};
}

std::span<const std::byte> shared_memory(const Thread& thread) {
  const AddressSpace::Window& window = thread.memory.window(segment_address(kSharedSegment));
  return {window.data, window.size};
}

}  // namespace hdcsim::debug
