#include "isa/instructions/families.hpp"
#include "isa/instructions/lane_access.hpp"

namespace hdcsim {
namespace {

void load_scalar(Thread& t, const Instruction& i) {
  const std::uint32_t bytes = bytes_of(i.type);
  const std::byte* from = t.memory.locate(t.address(i.operands[1]), bytes, t.record.access);
  t.scalar(i.operands[0]) = read_extended(from, i.type);
}

void store_scalar(Thread& t, const Instruction& i) {
  const std::uint32_t bytes = bytes_of(i.type);
  const std::uint64_t value = t.bits(i.operands[1]);
  std::byte* to = t.memory.locate(t.address(i.operands[0]), bytes, t.record.access);
  if (!i.skipped) write_bits(to, value, bytes);
}

auto every(std::uint64_t stride) {
  return [=](std::size_t lane) { return lane * stride; };
}

auto into(std::byte* lanes, std::size_t bytes) {
  return [=](std::size_t lane, const std::byte* from) {
    copy_element(lanes + lane * bytes, from, bytes);
  };
}

auto out_of(const std::byte* lanes, std::size_t bytes) {
  return [=](std::size_t lane, std::byte* to) { copy_element(to, lanes + lane * bytes, bytes); };
}

void load_lanes(Thread& t, const Instruction& i, std::uint64_t stride) {
  const std::size_t bytes = bytes_of(i.type);
  const std::uint64_t address = t.address(i.operands[1]);
  std::byte* to = t.vector(i.operands[0]);
  if (i.masked || stride != bytes)
    return for_each_lane(t, i, t.length, address, every(stride), into(to, bytes));
  const std::byte* from = t.memory.locate(address, t.length * bytes, t.record.access);
  if (!i.skipped) std::memcpy(to, from, t.length * bytes);
  t.works_on(t.length, bits_of(i.type));
}

void store_lanes(Thread& t, const Instruction& i, std::uint64_t stride) {
  const std::size_t bytes = bytes_of(i.type);
  const std::byte* from = t.lanes(i.operands[1], bytes_of(i.type), 0);
  const std::uint64_t address = t.address(i.operands[0]);
  if (i.masked || stride != bytes)
    return for_each_lane(t, i, t.length, address, every(stride), out_of(from, bytes));
  std::byte* to = t.memory.locate(address, t.length * bytes, t.record.access);
  if (!i.skipped) std::memcpy(to, from, t.length * bytes);
  t.works_on(t.length, bits_of(i.type));
}

void load_vector(Thread& t, const Instruction& i) { load_lanes(t, i, bytes_of(i.type)); }
void store_vector(Thread& t, const Instruction& i) { store_lanes(t, i, bytes_of(i.type)); }
void load_strided(Thread& t, const Instruction& i) { load_lanes(t, i, t.bits(i.operands[2])); }
void store_strided(Thread& t, const Instruction& i) { store_lanes(t, i, t.bits(i.operands[2])); }

void gather(Thread& t, const Instruction& i) {
  const std::uint32_t bytes = bytes_of(i.type);
  for_each_indexed(t, i, t.address(i.operands[1]), i.operands[2],
                   into(t.workbench.result.bytes.data(), bytes));
  t.keep_result(i, bytes);
}

void scatter(Thread& t, const Instruction& i) {
  const std::uint32_t bytes = bytes_of(i.type);
  const std::byte* from = t.lanes(i.operands[2], bytes, 0);
  for_each_indexed(t, i, t.address(i.operands[0]), i.operands[1], out_of(from, bytes));
}

void dma_copy(Thread& t, const Instruction& i) {
  const std::uint32_t bytes = t.bounded(i.operands[2], "the row size", 0, kMaxSharedBytes);
  const std::uint32_t rows = t.bounded(i.operands[3], "the number of rows", 0, kMaxRows);
  const std::int64_t to_stride = t.integer(i.operands[4]);
  const std::int64_t from_stride = t.integer(i.operands[5]);
  const std::uint64_t to_address = t.address(i.operands[0]);
  const std::uint64_t from_address = t.address(i.operands[1]);
  t.record.access = t.record.destination = {};
  if (bytes == 0 || rows == 0) return;
  std::byte* to = t.memory.locate_rows(to_address, bytes, rows, to_stride, t.record.destination);
  const std::byte* from =
      t.memory.locate_rows(from_address, bytes, rows, from_stride, t.record.access);
  for (std::int64_t row = 0; row < rows && !i.skipped; ++row) {
    std::memmove(to + row * to_stride, from + row * from_stride, bytes);
  }
}

void wait_for_dma(Thread& t, const Instruction& i) {
  t.record.results = t.bounded(i.operands[0], "the number of transfers", 0, kMaxUnawaited);
}

}  // namespace

Family memory_family() {
  // clang-format off
  return {"Memory", "An address decides whether an access is to shared or global memory. Accesses need no alignment. Inactive lanes touch nothing. Where lanes store to one place, the highest wins.", {
    {"load", "rd, [address]", kLoad, plain<load_scalar>(kStorable), "Load one element."},
    {"store", "[address], ra", kStore, plain<store_scalar>(kStorable), "Store one element."},
    {"vload", "vd, [address] if fa", kLoad, plain<load_vector>(kStorable), "Load consecutive elements."},
    {"vstore", "[address], va if fa", kStore, plain<store_vector>(kStorable), "Store consecutive elements."},
    {"vload.strided", "vd, [address], stride if fa", kLoad, plain<load_strided>(kStorable), "Load elements that are stride bytes apart."},
    {"vstore.strided", "[address], va, stride if fa", kStore, plain<store_strided>(kStorable), "Store elements stride bytes apart."},
    {"vgather", "vd, [address], vi if fa", kLoad, plain<gather>(kStorable), "Each lane loads the element that its i32 index names."},
    {"vscatter", "[address], vi, va if fa", kStore, plain<scatter>(kStorable), "Each lane stores to the element that its i32 index names."},
    {"dma.copy", "[to], [from], bytes, rows=1, to_stride=0, from_stride=0", {.timing = "dma", .memory = MemoryUse::transfer}, plain<dma_copy>(), "Start copying rows of bytes. Leave the destination alone, and the source unchanged, until `dma.wait`."},
    {"dma.wait", "newest=0", {.timing = "dma_wait", .control = Control::wait}, plain<wait_for_dma>(), "Wait for this thread's transfers, except for that many of the newest."},
  }};
  // clang-format on
}

}  // namespace hdcsim
