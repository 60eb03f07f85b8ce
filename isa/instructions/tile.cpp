#include <algorithm>

#include "isa/instructions/families.hpp"
#include "isa/instructions/lane_access.hpp"

namespace hdcsim {
namespace {

constexpr TypeSet kOperands =
    kFloats | kMxElements | TypeSet{Type::i8, Type::u8, Type::i16, Type::u16, Type::i32};
constexpr TypeSet kSums{Type::i16, Type::i32, Type::f16, Type::f32, Type::f64};
constexpr std::uint64_t kMaxOperandBytes = 16 << 20;
constexpr std::uint32_t kMxBlock = 32;

TileRegisters& registers(Thread& t) {
  if (!t.tiles) t.tiles = std::make_unique<TileRegisters>();
  return *t.tiles;
}

TileRegisters& unit(Thread& t) {
  if (!t.tiles || !t.tiles->enabled) fault("the tile unit is disabled; use tenable first");
  return *t.tiles;
}

Tile& operand(Thread& t, const Operand& name) { return unit(t).operand(name.reg); }

Tile& loaded(Thread& t, const Operand& name) {
  Tile& tile = operand(t, name);
  if (tile.type == Type::none) fault("{} has not been loaded", name.reg.name());
  return tile;
}

[[gnu::noinline]] void give_type(Tile& z, const Instruction& i, const Operand& name,
                                 std::uint32_t rows, std::uint32_t columns) {
  if (z.type != Type::none)
    fault("{} holds {}, not {}", name.reg.name(), name_of(z.type), name_of(i.type));
  z.floats.clear();
  z.doubles.clear();
  z.integers.clear();
  z.reshape(i.type, rows, columns);
}

/// An accumulator of the instruction's type. A zeroed one becomes `rows` x `columns`.
Tile& accumulator(Thread& t, const Instruction& i, const Operand& name, std::uint32_t rows,
                  std::uint32_t columns) {
  Tile& z = unit(t).accumulators[name.reg.index];
  if (z.type != i.type) give_type(z, i, name, rows, columns);
  return z;
}

Tile& accumulator(Thread& t, const Instruction& i, const Operand& name) {
  return accumulator(t, i, name, unit(t).shape.m, unit(t).shape.n);
}

void enable(Thread& t, const Instruction& /*i*/) {
  TileRegisters& all = registers(t);
  all.enabled = true;
  for (Tile& tile : all.operands) tile.type = Type::none;
  for (Tile& tile : all.accumulators) tile.type = Type::none;
}

void disable(Thread& t, const Instruction& /*i*/) { registers(t).enabled = false; }

void set_shape(Thread& t, const Instruction& i) {
  registers(t).shape = {t.bounded(i.operands[0], "the tile's m", 1, kMaxTileRows),
                        t.bounded(i.operands[1], "the tile's n", 1, kMaxTileColumns),
                        t.bounded(i.operands[2], "the tile's k", 1, kMaxTileDepth)};
}

void zero(Thread& t, const Instruction& i) {
  unit(t).accumulators[i.operands[0].reg.index].type = Type::none;
}

/// Operand 0, shaped for the instruction's type.
Tile& shaped_operand(Thread& t, const Instruction& i) {
  const TileShape shape = unit(t).shape;
  const bool is_x = i.operands[0].is(File::x);
  const std::uint32_t rows = is_x ? shape.m : shape.k;
  const std::uint32_t columns = is_x ? shape.k : shape.n;
  Tile& tile = operand(t, i.operands[0]);
  if (!tile.has_shape(i.type, rows, columns)) {
    if (std::uint64_t{rows} * columns * bits_of(i.type) > 8 * kMaxOperandBytes) {
      fault("a {} x {} operand is larger than {} bytes", rows, columns, kMaxOperandBytes);
    }
    tile.reshape(i.type, rows, columns);
  }
  t.works_on(rows * columns, bits_of(i.type));
  return tile;
}

template <bool Transposed>
[[gnu::flatten]] void load_operand(Thread& t, const Instruction& i) {
  Tile& tile = shaped_operand(t, i);
  const std::uint32_t lines = Transposed ? tile.columns : tile.rows;
  const std::uint32_t length = Transposed ? tile.rows : tile.columns;
  const std::int64_t stride = t.integer(i.operands[2]);
  const std::size_t line_bytes = (std::size_t{length} * bits_of(i.type) + 7) / 8;
  const std::byte* from =
      t.memory.locate_rows(t.address(i.operands[1]), line_bytes, lines, stride, t.record.access);
  if (i.type == Type::b1 && Transposed == i.operands[0].is(File::x)) {
    fault("bits are packed along k: load X with tload and Y with tload.transposed");
  }
  if (i.skipped) return;
  // The thread's next load is most likely one step on, and other threads will run before it.
  if (lines == 1) t.prefetch(i.operands[1], from, line_bytes);
  if (i.type == Type::b1) {
    tile.set_bits(lines, length, from, stride);
  } else if (length == 1) {
    tile.set(0, 1, lines, from, stride);
  } else {
    for (std::int64_t line = 0; line < lines; ++line) {
      tile.set(Transposed ? line : line * length, Transposed ? lines : 1, length,
               from + line * stride, bytes_of(i.type));
    }
  }
}

void put_operand(Thread& t, const Instruction& i) {
  Tile& tile = shaped_operand(t, i);
  if (t.record.elements > kMaxVectorLength) {
    fault("a {} x {} operand does not fit in a vector register", tile.rows, tile.columns);
  }
  t.vectors.make_room(t.record.elements);
  tile.set(0, 1, t.record.elements, t.vector(i.operands[1]), bytes_of(i.type));
}

void scale_operand(Thread& t, const Instruction& i) {
  Tile& tile = loaded(t, i.operands[0]);
  if (tile.type == Type::i8 && tile.held == Tile::Held::integers) {
    tile.held = Tile::Held::floats;
    tile.floats.assign(tile.integers.begin(), tile.integers.end());
    for (float& element : tile.floats) element /= 64;
  }
  if (tile.held != Tile::Held::floats)
    fault("an operand of {} cannot be scaled", name_of(tile.type));
  const bool is_x = i.operands[0].is(File::x);
  const std::uint32_t lines = is_x ? tile.rows : tile.columns;
  const std::uint32_t depth = is_x ? tile.columns : tile.rows;
  const std::uint32_t blocks = (depth + kMxBlock - 1) / kMxBlock;
  const std::int64_t stride = t.integer(i.operands[2]);
  const std::byte* scales =
      t.memory.locate_rows(t.address(i.operands[1]), blocks, lines, stride, t.record.access);
  const std::size_t step = is_x ? 1 : tile.columns;  // between elements along k
  for (std::int64_t line = 0; line < lines && !i.skipped; ++line) {
    float* elements = &tile.floats[is_x ? line * depth : line];
    for (std::size_t block = 0; block < blocks; ++block) {
      const auto scale =
          static_cast<float>(decode(Type::e8m0, read_bits(scales + line * stride + block, 1)));
      const std::size_t end = std::min<std::size_t>((block + 1) * kMxBlock, depth);
      for (std::size_t k = block * kMxBlock; k < end; ++k) elements[k * step] *= scale;
    }
  }
  t.works_on(tile.rows * tile.columns, bits_of(tile.type));
}

/// Checks that z, x and y fit together, tells the machine their shape, and returns z.
Tile& prepare_multiply(Thread& t, const Instruction& i) {
  const Tile& x = loaded(t, i.operands[1]);
  const Tile& y = loaded(t, i.operands[2]);
  if (x.columns != y.rows) {
    fault("shapes do not fit: {} is {} x {} and {} is {} x {}", i.operands[1].reg.name(), x.rows,
          x.columns, i.operands[2].reg.name(), y.rows, y.columns);
  }
  const Tile::Held sums = Tile::held_as(i.type);
  if (x.held != y.held || (x.held == Tile::Held::bits ? Tile::Held::integers : x.held) != sums) {
    fault("types do not fit: {} times {} into {}", name_of(x.type), name_of(y.type),
          name_of(i.type));
  }
  Tile& z = accumulator(t, i, i.operands[0], x.rows, y.columns);
  if (z.rows != x.rows || z.columns != y.columns) {
    fault("shapes do not fit: {} is {} x {} and the product is {} x {}", i.operands[0].reg.name(),
          z.rows, z.columns, x.rows, y.columns);
  }
  t.record.tile = {x.rows, y.columns, x.columns};
  t.record.tile_type = bits_of(x.type) >= bits_of(y.type) ? x.type : y.type;
  t.works_on(z.rows * z.columns, bits_of(i.type));
  return z;
}

[[gnu::flatten]] void multiply(Thread& t, const Instruction& i) {
  Tile& z = prepare_multiply(t, i);
  if (!i.skipped) multiply_accumulate(z, operand(t, i.operands[1]), operand(t, i.operands[2]));
}

void multiply_masked(Thread& t, const Instruction& i) {
  Tile& z = prepare_multiply(t, i);
  if (z.rows > kMaxVectorLength) fault("a flag register cannot mask {} rows", z.rows);
  if (i.skipped) return;
  Tile product = z;
  multiply_accumulate(product, operand(t, i.operands[1]), operand(t, i.operands[2]));
  std::array<std::byte, 8> element{};
  for (std::size_t at = 0; at < t.record.elements; ++at) {
    if (bit_at(t.flag(i.operands[3]), at / z.columns) &&
        bit_at(t.flag(i.operands[4]), at % z.columns)) {
      product.get(at, 1, element.data());
      z.set(at, 1, 1, element.data(), 0);
    }
  }
}

template <bool Store>
void transfer_whole(Thread& t, const Instruction& i) {
  if (!Store) zero(t, i);
  Tile& z = accumulator(t, i, i.operands[Store ? 1 : 0]);
  const std::size_t bytes = bytes_of(i.type);
  const std::int64_t stride = t.integer(i.operands[2]);
  std::byte* memory = t.memory.locate_rows(t.address(i.operands[Store ? 0 : 1]), z.columns * bytes,
                                           z.rows, stride, t.record.access);
  for (std::int64_t row = 0; row < z.rows && !i.skipped; ++row) {
    Store ? z.get(row * z.columns, z.columns, memory + row * stride)
          : z.set(row * z.columns, 1, z.columns, memory + row * stride, bytes);
  }
  t.works_on(z.rows * z.columns, bits_of(i.type));
}

template <bool Store>
void transfer_row(Thread& t, const Instruction& i) {
  Tile& z = accumulator(t, i, i.operands[Store ? 1 : 0]);
  const std::size_t first =
      std::size_t{t.bounded(i.operands[2], "the row", 0, z.rows - 1)} * z.columns;
  const std::uint64_t address = t.address(i.operands[Store ? 0 : 1]);
  const std::size_t bytes = bytes_of(i.type);
  const auto move = [&](std::size_t column, std::byte* memory, std::size_t count = 1) {
    if (i.skipped) return;
    Store ? z.get(first + column, count, memory) : z.set(first + column, 1, count, memory, bytes);
  };
  if (i.masked) {
    for_each_lane(t, i, z.columns, address, [=](std::size_t lane) { return lane * bytes; }, move);
  } else {
    move(0, t.memory.locate(address, z.columns * bytes, t.record.access), z.columns);
    t.works_on(z.columns, bits_of(i.type));
  }
}

template <bool ToVector>
void transfer_lanes(Thread& t, const Instruction& i) {
  Tile& z = accumulator(t, i, i.operands[ToVector ? 1 : 0]);
  const std::int64_t first = t.integer(i.operands[2]);
  if (first < 0 || first > std::int64_t{z.rows} * z.columns - t.length) {
    fault("{} elements from {} do not fit in a {} x {} accumulator", t.length, first, z.rows,
          z.columns);
  }
  std::byte* lanes = t.vector(i.operands[ToVector ? 0 : 1]);
  if (!i.skipped)
    ToVector ? z.get(first, t.length, lanes) : z.set(first, 1, t.length, lanes, bytes_of(i.type));
  t.works_on(t.length, bits_of(i.type));
}

}  // namespace

Family tile_family() {
  constexpr TypeSet kLoadable = kOperands | TypeSet{Type::b1};
  constexpr Traits kTileLoad{.timing = "tile_load", .memory = MemoryUse::load};
  constexpr Traits kTileStore{.timing = "tile_store", .memory = MemoryUse::store};
  // clang-format off
  constexpr Traits kMultiply{.timing = "tile_multiply", .fills = field::kTile, .work = WorkCount::products};
  return {"Tile unit", "X operands are m x k, Y operands k x n and accumulators m x n; with k = 1 a multiply is an outer product. Each register keeps the shape and type that it was loaded with, and a zeroed accumulator takes those of its next use. Strides are in bytes. Integer and b1 operands sum into i32 or i16, wrapping; f64 into f64; the other floats, and scaled integers, into f32 or f16.", {
    {"tenable", "", {"tile_control"}, plain<enable>(), "Enable the unit, zero the accumulators and forget the operands."},
    {"tdisable", "", {"tile_control"}, plain<disable>(), "Disable the unit. Using it is then a fault."},
    {"tshape", "m, n, k", kScalar, plain<set_shape>(), "Set the shape for later loads: m up to 4,096, n up to 256 and k up to 65,536."},
    {"tzero", "zd", {"tile_clear"}, plain<zero>(), "Zero an accumulator."},
    {"tload", "td, [address], stride=0", kTileLoad, plain<load_operand<false>>(kLoadable), "Load an X or Y operand, row by row."},
    {"tload.transposed", "td, [address], stride=0", kTileLoad, plain<load_operand<true>>(kLoadable), "Load an operand column by column. A b1 Y loads only this way, and a b1 X only the other."},
    {"tput", "td, vs", {"tile_move"}, plain<put_operand>(kOperands), "Fill an operand, row-major, from a vector register."},
    {"tscale", "tm, [address], stride=0", kTileLoad, plain<scale_operand>(), "Multiply each 32 elements along k by an E8M0 scale, in f32. Memory has a row of scales for each row of X or column of Y. An i8 operand is read as MXINT8, in 64ths."},
    {"tmma", "zm, xa, ya", kMultiply, plain<multiply>(kSums), "z += x y, one fused step for each k in ascending order. An f16 accumulator sums in f32 and rounds once an instruction. With b1, add the number of equal bits."},
    {"tmma.masked", "zm, xa, ya, fa, fb", kMultiply, plain<multiply_masked>(kSums), "The same, in the rows of a and the columns of b only."},
    {"tstore", "[address], za, stride=0", kTileStore, plain<transfer_whole<true>>(kSums), "Store every row of an accumulator."},
    {"tstore.row", "[address], za, row if fa", kTileStore, plain<transfer_row<true>>(kSums), "Store one row."},
    {"tload.sums", "zd, [address], stride=0", kTileLoad, plain<transfer_whole<false>>(kSums), "Load every row of an accumulator."},
    {"tload.row", "zm, [address], row if fa", kTileLoad, plain<transfer_row<false>>(kSums), "Load one row."},
    {"tget", "vd, za, #first=0", {"tile_move"}, plain<transfer_lanes<true>>(kSums), "Copy elements of an accumulator, row-major from first, into the lanes."},
    {"tset", "zm, vs, #first=0", {"tile_move"}, plain<transfer_lanes<false>>(kSums), "Copy the lanes into an accumulator."},
  }};
  // clang-format on
}

}  // namespace hdcsim
