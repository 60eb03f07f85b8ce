// Instructions that stream inputs past a table: encoding, and products with fixed weights.
#include <fmt/core.h>

#include "base/file.hpp"
#include "isa/execution/inexact.hpp"
#include "isa/instructions/families.hpp"

namespace hdcsim {
namespace {

constexpr TypeSet kSymbols{Type::i8, Type::u8, Type::i16, Type::u16, Type::i32};
constexpr std::uint32_t kLongestGram = 64;
constexpr std::uint32_t kMostBits = 16;

std::uint32_t rows_in(const Thread& t, const Operand& operand) {
  return t.bounded(operand, "the number of rows", 1, kMaxRows);
}

/// The register stands for the table for as long as it keeps this value.
void name(Thread& t, const Instruction& i, Table table) {
  table.dimension = t.dimension;
  table.handle = t.scalar(i.operands[0]) = ~std::uint64_t{i.index};
  t.tables[i.operands[0].reg.index] = table;
  t.works_on(t.dimension, table.bits);
  t.record.results = table.rows;
}

const Table& table_in(Thread& t, const Operand& operand, bool weights) {
  const auto found = t.tables.find(operand.reg.index);
  if (!operand.is(File::scalar) || found == t.tables.end() ||
      found->second.handle != t.bits(operand) || found->second.weights != weights)
    fault("this needs a register that `{}` wrote", weights ? "xweights" : "hitems");
  if (found->second.dimension != t.dimension)
    fault("the table has a dimension of {}, not {}", found->second.dimension, t.dimension);
  return found->second;
}

std::span<const std::byte> locate(Thread& t, const Operand& address, std::uint64_t bytes) {
  return {t.memory.locate(t.address(address), bytes, t.record.access), bytes};
}

std::int64_t integer_at(std::span<const std::byte> bytes, std::size_t index, Type type) {
  return static_cast<std::int64_t>(read_extended(&bytes[index * bytes_of(type)], type));
}

void name_items(Thread& t, const Instruction& i) {
  const std::uint32_t rows = rows_in(t, i.operands[2]);
  name(t, i, {.bytes = locate(t, i.operands[1], rows * words_for(t.dimension) * 8), .rows = rows});
}

void name_random_items(Thread& t, const Instruction& i) {
  name(t, i,
       {.rows = rows_in(t, i.operands[3]),
        .seed = t.bits(i.operands[1]),
        .stream = t.bits(i.operands[2])});
}

void name_classes(Thread& t, const Instruction& i) {
  t.record.results = rows_in(t, i.operands[1]);
  locate(t, i.operands[0], t.record.results * words_for(t.dimension) * 8);
  t.works_on(t.dimension, 1);
}

void bind_row(BitSpan into, const Table& table, std::int64_t row) {
  check_index(row, table.rows);
  if (table.bytes.empty()) {
    const RandomStream stream(table.seed, table.stream + row);
    for (std::size_t n = 0; n < into.size(); ++n) into[n] ^= stream.word(n);
  } else {
    const std::byte* words = &table.bytes[row * into.size_bytes()];
    for (std::size_t n = 0; n < into.size(); ++n) into[n] ^= read_bits(words + 8 * n, 8);
  }
  clear_tail(into, table.dimension);
}

enum class Terms : std::uint8_t { pairs, grams };

/// Returns how often a counter saturated.
template <Terms Kind>
std::uint64_t bundle_terms(Thread& t, const Instruction& i, CounterRegister& sums) {
  const std::uint32_t count = t.bounded(i.operands[2], "the number of terms", 0, kMaxRows - 1);
  const std::uint32_t n = Kind == Terms::grams ? t.bounded(i.operands[4], "n", 1, kLongestGram) : 1;
  const std::size_t size = bytes_of(i.type);
  const std::span<const std::byte> symbols =
      locate(t, i.operands[1], count == 0 ? 0 : (count + n - 1) * size);
  t.record.results = count + 1;  // a record's is never 0
  const Table& items = table_in(t, i.operands[3], false);
  const Table* keys = Kind == Terms::pairs ? &table_in(t, i.operands[4], false) : nullptr;
  Bits term(words_for(t.dimension));
  Bits& turned = t.workbench.bits;
  turned.resize(term.size());
  std::uint64_t saturations = 0;
  for (std::size_t first = 0; first < count && !i.skipped; ++first) {
    std::ranges::fill(term, 0);
    for (std::size_t at = first; at < first + n; ++at) {
      if (at > first) {
        rotate_bits(turned, term, t.dimension, 1 % t.dimension);
        term.swap(turned);
      }
      bind_row(term, items, integer_at(symbols, at, i.type));
    }
    if (keys != nullptr) bind_row(term, *keys, static_cast<std::int64_t>(first % keys->rows));
    saturations += sums.add(term, 1);
  }
  return saturations;
}

template <Terms Kind>
void encode_to_counters(Thread& t, const Instruction& i) {
  CounterRegister& sums = t.counter(i.operands[0]);
  sums.reset(t.dimension, 32);
  bundle_terms<Kind>(t, i, sums);
  t.works_on(t.dimension, 32);
}

template <Terms Kind>
void encode_to_bits(Thread& t, const Instruction& i) {
  InexactHardware* hardware = t.workbench.inexact;
  const bool narrow = hardware != nullptr && hardware->counter_bits > 0;
  CounterRegister& sums = t.workbench.local_counters;
  sums.reset(t.dimension, narrow ? hardware->counter_bits : 32);
  const std::uint64_t saturations = bundle_terms<Kind>(t, i, sums);
  if (narrow && saturations > 0) hardware->changed_values = true;
  sums.threshold(t.hyper(i.operands[0]), t.hyper(i.operands[5]));
  t.works_on(t.dimension, 1);
}

template <bool ByColumns>
void name_weights(Thread& t, const Instruction& i) {
  const std::uint32_t rows = rows_in(t, i.operands[2]);
  const std::uint64_t row_bytes =
      i.type == Type::b1 ? words_for(t.dimension) * 8 : std::size_t{t.dimension} * bytes_of(i.type);
  name(t, i,
       {.bytes = locate(t, i.operands[1], rows * row_bytes),
        .rows = rows,
        .weights = true,
        .by_columns = ByColumns,
        .type = i.type,
        .bits = t.bounded(i.operands[3], "the bits of a weight", 1, kMostBits)});
}

std::int32_t within_bits(std::int64_t value, std::uint32_t bits) {
  if (std::abs(value) >> bits != 0) fault("the magnitude of {} has more than {} bits", value, bits);
  return static_cast<std::int32_t>(value);
}

Matrix matrix_of(const Table& table) {
  Matrix matrix{table.rows, table.dimension, table.bits};
  matrix.weights.reserve(std::size_t{table.rows} * table.dimension);
  for (std::size_t row = 0; row < table.rows; ++row) {
    for (std::size_t column = 0; column < table.dimension; ++column) {
      std::int64_t weight = 0;
      if (table.type == Type::b1) {
        const std::byte eight = table.bytes[row * words_for(table.dimension) * 8 + column / 8];
        weight = 2 * (std::to_integer<int>(eight) >> column % 8 & 1) - 1;
      } else {
        const std::size_t at =
            table.by_columns ? column * table.rows + row : row * table.dimension + column;
        weight = integer_at(table.bytes, at, table.type);
      }
      matrix.weights.push_back(static_cast<std::int16_t>(within_bits(weight, table.bits)));
    }
  }
  return matrix;
}

std::vector<std::int64_t> product_of(Workbench& workbench, const Table& table,
                                     const std::vector<std::int32_t>& x, std::uint32_t bits) {
  const std::string key = fmt::format(
      "{} {} {} {} {} {}", table.rows, table.dimension, table.bits, table.by_columns,
      name_of(table.type),
      content_hash({reinterpret_cast<const char*>(table.bytes.data()), table.bytes.size()}));
  if (InexactHardware* hardware = workbench.inexact; hardware != nullptr && hardware->product) {
    const auto matrix = [&] { return matrix_of(table); };
    return hardware->programmed(*hardware->product, key, matrix).multiply(x, bits);
  }
  auto& [known, weights] = workbench.weights;
  if (known != key) weights = matrix_of(table).weights;
  known = key;
  std::vector<std::int64_t> sums(table.dimension);
  for (std::size_t row = 0; row < x.size(); ++row) {
    const std::int16_t* of_row = &weights[row * sums.size()];
    for (std::size_t n = 0; n < sums.size() && x[row] != 0; ++n)
      sums[n] += std::int64_t{x[row]} * of_row[n];
  }
  return sums;
}

void project(Thread& t, const Instruction& i) {
  const Table& table = table_in(t, i.operands[2], true);
  const std::uint32_t bits = t.bounded(i.operands[3], "the bits of an input", 1, kMostBits);
  const std::size_t size = bytes_of(i.type);
  const std::span<const std::byte> inputs = locate(t, i.operands[1], table.rows * size);
  t.works_on(t.dimension, 32);
  t.record.results = bits;
  CounterRegister& counters = t.counter(i.operands[0]);
  counters.reset(t.dimension, 32);
  if (i.skipped) return;
  std::vector<std::int32_t> x(table.rows);
  for (std::size_t n = 0; n < x.size(); ++n)
    x[n] = within_bits(integer_at(inputs, n, i.type), bits);
  const std::vector<std::int64_t> sums = product_of(t.workbench, table, x, bits);
  t.workbench.saturations += counters.update([&](std::size_t n, std::int64_t) { return sums[n]; });
}

constexpr Traits streaming(std::string_view timing, WorkCount work = WorkCount::none) {
  return {.timing = timing,
          .memory = MemoryUse::load,
          .fills = field::kSize | field::kResults,
          .work = work};
}

}  // namespace

Family stationary_family() {
  constexpr Traits kPairs = streaming("encode_pairs", WorkCount::each_result);
  constexpr Traits kGrams = streaming("encode_grams", WorkCount::each_result);
  // clang-format off
  return {"Tables that stay in place", "These suit [an encoder, an associative memory and a crossbar](hdc-hardware.md), and run on the SIMD pipes without them. The first of each kind name a table of rows of D elements, by a register that must not be changed or copied. A table is read when it is used, so name it again after writing to it. A symbol is the number of a row.", {
    {"hitems", "rd, [address], rows", streaming("name_items"), plain<name_items>(), "Name a table of consecutive hypervectors."},
    {"hitems.random", "rd, ~seed, ~index, rows", {.timing = "name_random_items", .fills = field::kSize | field::kResults}, plain<name_random_items>(), "Name one whose row r is `hrand`'s (seed, index + r)."},
    {"cpairs", "cd, [symbols], count, ~items, ~keys", kPairs, plain<encode_to_counters<Terms::pairs>>(kSymbols), "Bundle, in 32-bit counters, the item of symbol i bound to key i, for each i below count. The keys repeat if they are fewer."},
    {"cgrams", "cd, [symbols], count, ~items, n", kGrams, plain<encode_to_counters<Terms::grams>>(kSymbols), "Bundle the n-grams that start at the first count symbols. An n-gram binds n items, each rotated by 1 for each that follows it."},
    {"hpairs", "hd, [symbols], count, ~items, ~keys, ha", kPairs, plain<encode_to_bits<Terms::pairs>>(kSymbols), "`cpairs` and then `cthreshold` with the ties a, in the encoder's own counters."},
    {"hgrams", "hd, [symbols], count, ~items, n, ha", kGrams, plain<encode_to_bits<Terms::grams>>(kSymbols), "The same for `cgrams`."},
    {"hclasses", "[address], rows", streaming("name_classes"), plain<name_classes>(), "Have the associative memory load what `hsearch` will search. It changes no value."},
    {"xweights", "rd, [address], rows, bits", streaming("name_weights"), plain<name_weights<false>>({Type::b1, Type::i8, Type::u8, Type::i16}), "Name a matrix whose magnitudes have at most so many bits. A row of `b1` is a bipolar hypervector."},
    {"xweights.columns", "rd, [address], rows, bits", streaming("name_weights"), plain<name_weights<true>>({Type::i8, Type::u8, Type::i16}), "The same, if it lies column by column."},
    {"xproject", "cd, [address], ~weights, bits", streaming("project"), plain<project>(kSymbols), "A vector of integers, whose magnitudes have at most so many bits, times that matrix, in 32-bit counters."},
  }};
  // clang-format on
}

}  // namespace hdcsim
