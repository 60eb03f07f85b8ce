#include "traces/recorded/record_coding.hpp"

namespace hdcsim {
namespace {

// The bits of a record's first byte.
constexpr unsigned kJump = 1;
constexpr unsigned kTaken = 2;
constexpr unsigned kSize = 4;
constexpr unsigned kResults = 8;
constexpr unsigned kTile = 16;
constexpr unsigned kAccess = 32;
constexpr unsigned kDestination = 64;
constexpr unsigned kReserved = 128;

constexpr std::uint32_t kMaxRows = 1 << 24;
constexpr std::uint64_t kMaxAddress = std::uint64_t{1} << 48;

/// The fields that each class must have. A live record holds stale values in the others.
constexpr std::array<std::uint8_t, kTimingCount> kFieldsOfClass = [] {
  std::array<std::uint8_t, kTimingCount> table{};
  for (std::size_t i = 0; i < kTimingCount; ++i) {
    using enum Timing;
    const auto timing = static_cast<Timing>(i);
    if (timing >= reduce && timing <= search) table[i] |= kSize;
    if (timing == reduce || timing == search || timing == dma_wait) table[i] |= kResults;
    if (timing == tile_multiply) table[i] |= kTile;
    if (touches_memory(timing)) table[i] |= kAccess;
    if (timing == dma) table[i] |= kDestination;
  }
  return table;
}();

unsigned fields_of(const Instruction& instruction) {
  return kFieldsOfClass[static_cast<std::size_t>(instruction.timing)];
}

void put_access(std::string& bytes, const Access& access, std::uint64_t& latest) {
  put_number(bytes, std::uint64_t{access.rows} << 1 | (access.space == Space::global ? 1 : 0));
  put_number(bytes, access.bytes);
  if (access.rows > 0) {
    put_difference(bytes, access.address - latest);
    latest = access.address;
    if (access.rows > 1) put_difference(bytes, access.stride);
    return;
  }
  put_number(bytes, access.lanes.size());
  std::uint64_t previous = latest;
  for (const std::uint64_t lane : access.lanes) {
    put_difference(bytes, lane - previous);
    previous = lane;
  }
  if (!access.lanes.empty()) latest = access.lanes.front();
}

/// Both are empty, or both have rows that come to the same number of bytes.
bool sides_agree(const Access& from, const Access& to) {
  if (from.rows == 0 || to.rows == 0) return from.rows == to.rows;
  std::uint64_t read = 0;
  std::uint64_t written = 0;
  return !__builtin_mul_overflow(from.rows, from.bytes, &read) &&
         !__builtin_mul_overflow(to.rows, to.bytes, &written) && read == written && read > 0;
}

}  // namespace

void RecordEncoder::append(const Record& record, std::string& bytes) {
  const Instruction& instruction = *record.instruction;
  unsigned fields = fields_of(instruction);
  if (instruction.index != expected_) fields |= kJump;
  if (instruction.timing == Timing::branch && record.taken) fields |= kTaken;
  if (record.elements != 0 || record.bits != 0) fields |= kSize;
  bytes.push_back(static_cast<char>(fields));

  if ((fields & kJump) != 0) put_difference(bytes, std::uint64_t{instruction.index} - expected_);
  expected_ = instruction.index + 1;
  if ((fields & kSize) != 0) {
    put_number(bytes, record.elements);
    put_number(bytes, record.bits);
  }
  if ((fields & kResults) != 0) put_number(bytes, record.results);
  if ((fields & kTile) != 0) {
    put_number(bytes, static_cast<std::uint64_t>(record.tile_type));
    for (const std::uint32_t side : {record.tile.m, record.tile.n, record.tile.k})
      put_number(bytes, side);
  }
  if ((fields & kAccess) != 0) put_access(bytes, record.access, history_.access(instruction.index));
  if ((fields & kDestination) != 0)
    put_access(bytes, record.destination, history_.destination(instruction.index));
}

const Instruction& RecordDecoder::next_instruction(ByteReader& bytes) {
  fields_ = bytes.byte();
  if ((fields_ & kJump) != 0) expected_ += bytes.difference();
  if (expected_ < kernel_.first || expected_ >= kernel_.end)
    bytes.refuse("a thread leaves its kernel");
  const Instruction& instruction = code_[expected_++];
  if ((fields_of(instruction) & ~fields_) != 0 || (fields_ & kReserved) != 0 ||
      instruction.timing == Timing::loop_end) {
    bytes.refuse("a record does not fit its instruction");
  }
  return instruction;
}

const Record& RecordDecoder::rest_of_record(ByteReader& bytes) {
  const Instruction& instruction = code_[expected_ - 1];
  record_.instruction = &instruction;
  record_.taken = (fields_ & kTaken) != 0;
  record_.elements = record_.bits = 0;
  if ((fields_ & kSize) != 0) {
    record_.elements = bytes.number_up_to(UINT32_MAX);
    record_.bits = bytes.number_up_to(UINT16_MAX);
    if (record_.bits == 0) bytes.refuse("a record's elements have no bits");
  }
  if ((fields_ & kResults) != 0) {
    record_.results = bytes.number_up_to(kMaxRows);
    if (record_.results == 0 && instruction.timing != Timing::dma_wait)
      bytes.refuse("a reduction has no results");
  }
  if ((fields_ & kTile) != 0) {
    record_.tile_type = static_cast<Type>(bytes.number_up_to(kTypeCount - 2));
    record_.tile = {bytes.number_up_to(kMaxTileSide), bytes.number_up_to(kMaxTileSide),
                    bytes.number_up_to(kMaxTileDepth)};
  }
  const bool transfer = (fields_ & kDestination) != 0;
  if ((fields_ & kAccess) != 0)
    record_.access = read_access(bytes, history_.access(instruction.index), !transfer);
  if (transfer) {
    record_.destination = read_access(bytes, history_.destination(instruction.index), false);
    if (!sides_agree(record_.access, record_.destination))
      bytes.refuse("a transfer's source and destination differ in size");
  }
  return record_;
}

Access RecordDecoder::read_access(ByteReader& bytes, std::uint64_t& latest, bool may_have_lanes) {
  const std::uint32_t form = bytes.number_up_to(2 * kMaxRows + 1);
  Access access{.space = (form & 1) != 0 ? Space::global : Space::shared,
                .rows = form >> 1,
                .bytes = bytes.number()};
  const std::uint64_t end = access.space == Space::shared ? kernel_.shared_bytes : kMaxAddress;
  const auto checked = [&](std::uint64_t address) {
    if (address > end || access.bytes > end - address) bytes.refuse("an access is out of bounds");
    return address;
  };
  if (access.rows > 0) {
    latest = access.address = checked(latest + bytes.difference());
    if (access.rows > 1) {
      access.stride = static_cast<std::int64_t>(bytes.difference());
      // The last row must not wrap round into bounds.
      if (std::int64_t span = 0; __builtin_mul_overflow(access.stride, access.rows - 1, &span))
        bytes.refuse("an access is out of bounds");
      checked(access.piece(1));
      checked(access.piece(access.rows - 1));
    }
    return access;
  }
  lanes_.resize(bytes.number_up_to(may_have_lanes ? kMaxVectorLength : 0));
  std::uint64_t previous = latest;
  for (std::uint64_t& lane : lanes_) previous = lane = checked(previous + bytes.difference());
  if (!lanes_.empty()) latest = lanes_.front();
  access.lanes = lanes_;
  return access;
}

}  // namespace hdcsim
