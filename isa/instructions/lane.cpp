#include "isa/instructions/families.hpp"

namespace hdcsim {
namespace {

/// The byte offset of an element, which may lie past the vector length but not the register.
std::size_t offset_of(std::int64_t element, Type type) {
  if (element < 0 || element >= kMaxVectorLength) {
    fault("element {} is outside a vector register's 0 to {}", element, kMaxVectorLength - 1);
  }
  return static_cast<std::size_t>(element) * bytes_of(type);
}

/// Lane n of the result is element source(n) of operand 1.
template <class Source>
void rearrange(Thread& t, const Instruction& i, Source source) {
  const std::uint32_t bytes = bytes_of(i.type);
  for (std::uint32_t lane = 0; lane < t.length; ++lane) {
    if (!t.active(i, lane)) continue;
    copy_element(&t.workbench.result.bytes[std::size_t{lane} * bytes],
                 t.vectors.element(i.operands[1].reg.index, offset_of(source(lane), i.type)),
                 bytes);
  }
  t.keep_result(i, bytes);
  t.works_on(t.length, bits_of(i.type));
}

/// Element first + lane * stride, from operands 2 and 3.
auto strided(const Thread& t, const Instruction& i) {
  constexpr std::int64_t kMost = kMaxVectorLength;
  const std::int64_t first = t.bounded(i.operands[2], "the first element", 0, kMost - 1);
  const auto stride =
      static_cast<std::int32_t>(t.bounded(i.operands[3], "the stride", -kMost, kMost));
  return [=](std::int64_t lane) { return first + lane * stride; };
}

void select(Thread& t, const Instruction& i) { rearrange(t, i, strided(t, i)); }

void insert(Thread& t, const Instruction& i) {
  const std::uint32_t bytes = bytes_of(i.type);
  const auto target = strided(t, i);
  t.vectors.make_room(kMaxVectorLength);
  std::byte* copy = t.workbench.result.bytes.data();
  std::memcpy(copy, t.vector(i.operands[1]), std::size_t{t.length} * bytes);
  for (std::size_t lane = 0; lane < t.length; ++lane) {
    copy_element(t.vector(i.operands[0]) + offset_of(target(lane), i.type), copy + lane * bytes,
                 bytes);
  }
  t.works_on(t.length, bits_of(i.type));
}

void shuffle(Thread& t, const Instruction& i) {
  const std::byte* indices = t.vector(i.operands[2]);
  rearrange(t, i, [=](std::size_t lane) { return read_index(indices, lane); });
}

void look_up_nibbles(Thread& t, const Instruction& i) {
  const std::byte* nibbles = t.vector(i.operands[2]);
  rearrange(t, i, [=](std::size_t lane) {
    return std::to_integer<int>(nibbles[lane / 2] >> (lane % 2 * 4)) & 0xF;
  });
}

void get(Thread& t, const Instruction& i) {
  const std::byte* element =
      t.vectors.element(i.operands[1].reg.index, offset_of(t.integer(i.operands[2]), i.type));
  t.scalar(i.operands[0]) = read_extended(element, i.type);
  t.works_on(1, bits_of(i.type));
}

void set(Thread& t, const Instruction& i) {
  t.vectors.make_room(kMaxVectorLength);
  std::byte* element = t.vector(i.operands[0]) + offset_of(t.integer(i.operands[2]), i.type);
  write_bits(element, t.bits(i.operands[1]), bytes_of(i.type));
  t.works_on(1, bits_of(i.type));
}

}  // namespace

Family lane_family() {
  // clang-format off
  return {"Moving lanes", "These copy bit patterns. An element number may be past the vector length; one outside 0 to 255 is a fault.", {
    {"vget", "rd, vs, #element", kPermute, plain<get>(kStorable), "That element of s."},
    {"vset", "vm, ra, #element", kPermute, plain<set>(kStorable), "Set that element to a."},
    {"vselect", "vd, vs, #first, #stride=1 if fa", kPermute, plain<select>(kStorable), "Lane i takes element first + i * stride of s."},
    {"vinsert", "vm, vs, #first, #stride=1", kPermute, plain<insert>(kStorable), "Element first + i * stride takes lane i of s."},
    {"vshuffle", "vd, vs, ~vi if fa", kPermute, plain<shuffle>(kStorable), "Each lane takes the element of s that its i32 index names."},
    {"vlut4", "vd, vs, ~vi if fa", kPermute, plain<look_up_nibbles>(kStorable), "The same with 4-bit indices, packed two to a byte, the low half first."},
  }};
  // clang-format on
}

}  // namespace hdcsim
