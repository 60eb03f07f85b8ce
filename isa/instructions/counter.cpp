#include "isa/instructions/arithmetic.hpp"
#include "isa/instructions/families.hpp"

namespace hdcsim {
namespace {

using namespace arithmetic;

constexpr TypeSet kWidths{Type::i8, Type::i16, Type::i32};

/// The counter register that `operand` names, whose width the machine is told.
CounterRegister& counters(Thread& t, const Operand& operand) {
  CounterRegister& found = t.counter(operand);
  t.works_on(t.dimension, std::max(found.bits(), t.record.bits));
  return found;
}

/// In timing mode, tells the machine the widest counters that the instruction names.
bool skip(Thread& t, const Instruction& i) {
  if (!i.skipped) return false;
  for (const Operand& operand : i.operands) {
    if (operand.is(File::counter)) counters(t, operand);
  }
  return true;
}

void write_counters(std::byte* to, std::span<const std::int32_t> values, Type type) {
  if (type == Type::i32) {
    std::memcpy(to, values.data(), values.size_bytes());
    return;
  }
  for (std::size_t n = 0; n < values.size(); ++n) {
    write_bits(to + n * bytes_of(type), convert(type, Type::i32, values[n], Overflow::saturate),
               bytes_of(type));
  }
}

void zero(Thread& t, const Instruction& i) {
  t.counter(i.operands[0]).reset(t.dimension, bits_of(i.type));
  t.works_on(t.dimension, bits_of(i.type));
}

/// Beyond 32 bits a weight saturates everything, so it is clamped where products cannot overflow.
std::int64_t weight_of(const Thread& t, const Operand& operand) {
  constexpr std::int64_t kMost = (std::int64_t{1} << 32) - 1;
  return std::clamp(t.integer(operand), -kMost, kMost);
}

template <int Sign>
void bundle(Thread& t, const Instruction& i) {
  if (skip(t, i)) return;
  t.workbench.saturations +=
      counters(t, i.operands[0]).add(t.hyper(i.operands[1]), Sign * weight_of(t, i.operands[2]));
}

void merge(Thread& t, const Instruction& i) {
  if (skip(t, i)) return;
  const std::span<const std::int32_t> other = counters(t, i.operands[1]).values();
  const std::int64_t weight = weight_of(t, i.operands[2]);
  t.workbench.saturations +=
      counters(t, i.operands[0]).update([=](std::size_t n, std::int64_t value) {
        return value + weight * other[n];
      });
}

void bind(Thread& t, const Instruction& i) {
  if (skip(t, i)) return;
  const BitView flips = t.hyper(i.operands[1]);
  t.workbench.saturations +=
      counters(t, i.operands[0]).update([=](std::size_t n, std::int64_t value) {
        return bit_at(flips, n) ? -value : value;
      });
}

void threshold(Thread& t, const Instruction& i) {
  if (skip(t, i)) return;
  counters(t, i.operands[1]).threshold(t.hyper(i.operands[0]), t.hyper(i.operands[2]));
}

void dot_bits(Thread& t, const Instruction& i) {
  if (skip(t, i)) return;
  const std::span<const std::int32_t> values = counters(t, i.operands[1]).values();
  const BitView signs = t.hyper(i.operands[2]);
  std::int64_t sum = 0;
  for (std::size_t first = 0; first < values.size(); first += 64) {
    const std::uint64_t word = signs[first / 64];
    const std::size_t count = std::min<std::size_t>(64, values.size() - first);
    for (std::size_t n = 0; n < count; ++n) {
      const auto negate = static_cast<std::int64_t>((word >> n & 1) - 1);
      sum += (values[first + n] ^ negate) - negate;
    }
  }
  t.scalar(i.operands[0]) = sum;
}

void dot_counters(Thread& t, const Instruction& i) {
  if (skip(t, i)) return;
  const std::span<const std::int32_t> a = counters(t, i.operands[1]).values();
  const std::span<const std::int32_t> b = counters(t, i.operands[2]).values();
  std::int64_t sum = 0;
  for (std::size_t n = 0; n < a.size(); ++n) sum = kAdd(sum, std::int64_t{a[n]} * b[n]);
  t.scalar(i.operands[0]) = sum;
}

std::byte* locate(Thread& t, const Instruction& i, const Operand& address) {
  t.works_on(t.dimension, bits_of(i.type));
  return t.memory.locate(t.address(address), std::size_t{t.dimension} * bytes_of(i.type),
                         t.record.access);
}

void load(Thread& t, const Instruction& i) {
  const std::byte* from = locate(t, i, i.operands[1]);
  if (i.skipped) return zero(t, i);
  t.counter(i.operands[0]).load(t.dimension, i.type, from);
}

void store(Thread& t, const Instruction& i) {
  std::byte* to = locate(t, i, i.operands[0]);
  if (!i.skipped) write_counters(to, t.counter(i.operands[1]).values(), i.type);
}

void add_atomically(Thread& t, const Instruction& i) {
  std::byte* sums = locate(t, i, i.operands[0]);
  if (t.record.access.address % 4 != 0) fault("an atomic address must be a multiple of 4");
  if (i.skipped) return;
  for (const std::int32_t value : t.counter(i.operands[1]).values()) {
    Element<Type::i32>::write(sums, kAdd(Element<Type::i32>::read(sums), value));
    sums += 4;
  }
}

std::size_t first_counter(Thread& t, const Instruction& i) {
  const std::int64_t first = t.integer(i.operands[2]);
  if (first < 0 || first > std::int64_t{t.dimension} - t.length) {
    fault("{} counters from {} do not fit in a dimension of {}", t.length, first, t.dimension);
  }
  t.works_on(t.length, bits_of(i.type));
  return first;
}

void get(Thread& t, const Instruction& i) {
  const std::size_t first = first_counter(t, i);
  write_counters(t.vector(i.operands[0]),
                 t.counter(i.operands[1]).values().subspan(first, t.length), i.type);
}

void set(Thread& t, const Instruction& i) {
  const std::size_t first = first_counter(t, i);
  const std::byte* lanes = t.vector(i.operands[1]);
  const auto lane = [&](std::size_t n, std::int64_t /*old*/) -> std::int64_t {
    return read_extended(lanes + (n - first) * bytes_of(i.type), i.type);
  };
  t.workbench.saturations += t.counter(i.operands[0]).update(lane, first, first + t.length);
}

}  // namespace

Family counter_family() {
  constexpr Traits kCount = elementwise("simd_count");
  // clang-format off
  return {"Counters", "A counter register is an integer hypervector: D signed counters of 8, 16 or 32 bits, as set by `czero` or `cload`. Counters saturate, and a run's report says how often. A narrower store clamps too.", {
    {"czero", "cd", kCount, plain<zero>(kWidths, Type::i32), "Zero the counters and set their width."},
    {"cadd", "cm, ha, ~weight=1", kCount, plain<bundle<1>>(), "Bundle: add the weight where a is 1, and subtract it where a is 0."},
    {"csub", "cm, ha, ~weight=1", kCount, plain<bundle<-1>>(), "The opposite of `cadd`."},
    {"cmerge", "cm, ca, ~weight=1", elementwise("simd_scale"), hot<merge>(), "Add weight * a."},
    {"cbind", "cm, ha", kCount, hot<bind>(), "Negate the counters where a is 1, as `hbind` would flip them."},
    {"cthreshold", "hd, ca, hb", kCount, plain<threshold>(), "1 where a is above 0, 0 where it is below, and b where it is 0."},
    {"cdot", "rd, ca, hb", reducing("dot"), hot<dot_bits>(), "The dot product of a with bipolar b."},
    {"cdot.counters", "rd, ca, cb", reducing("dot"), hot<dot_counters>(), "The dot product of a and b, wrapping at 64 bits."},
    {"cload", "cd, [address]", kLoad, plain<load>(kWidths, Type::i32), "Load D counters and set their width."},
    {"cstore", "[address], ca", kStore, plain<store>(kWidths, Type::i32), "Store D counters."},
    {"catom.add", "[address], ca", {.timing = "atomic", .memory = MemoryUse::atomic, .commutes = Commutes::sum}, plain<add_atomically>({Type::i32}, Type::i32), "Add each counter atomically to its element in memory, wrapping."},
    {"cget", "vd, ca, #first=0", kPermute, plain<get>(kWidths, Type::i32), "Copy counters, from first, into the lanes."},
    {"cset", "cm, vs, #first=0", kPermute, plain<set>(kWidths, Type::i32), "Copy the lanes into counters, from first."},
  }};
  // clang-format on
}

}  // namespace hdcsim
