#include "traces/recorded/record_coding.hpp"

namespace hdcsim {
namespace {

// A record's first byte has these bits, and those of the fields that follow it.
constexpr unsigned kJump = 1;
constexpr unsigned kReserved = 128;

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

// Left to itself, the compiler makes a call for each number, which costs two fifths more.
[[gnu::flatten]] void RecordEncoder::append(const Record& record, std::string& bytes) {
  const Instruction& instruction = *record.instruction;
  unsigned fields = instruction.fills;
  if (instruction.index != expected_) fields |= kJump;
  if (!record.taken) fields &= ~field::kTaken;
  if (record.elements != 0 || record.bits != 0) fields |= field::kSize;
  bytes.push_back(static_cast<char>(fields));

  if ((fields & kJump) != 0) put_difference(bytes, std::uint64_t{instruction.index} - expected_);
  expected_ = instruction.index + 1;
  if ((fields & field::kSize) != 0) {
    put_number(bytes, record.elements);
    put_number(bytes, record.bits);
  }
  if ((fields & field::kResults) != 0) put_number(bytes, record.results);
  if ((fields & field::kTile) != 0) {
    put_number(bytes, static_cast<std::uint64_t>(record.tile_type));
    for (const std::uint32_t side : {record.tile.m, record.tile.n, record.tile.k})
      put_number(bytes, side);
  }
  if ((fields & field::kAccess) != 0)
    put_access(bytes, record.access, history_.access(instruction.index));
  if ((fields & field::kDestination) != 0)
    put_access(bytes, record.destination, history_.destination(instruction.index));
}

const Instruction& RecordDecoder::next_instruction(ByteReader& bytes) {
  fields_ = bytes.byte();
  if ((fields_ & kJump) != 0) expected_ += bytes.difference();
  if (expected_ < kernel_.first || expected_ >= kernel_.end)
    bytes.refuse("a thread leaves its kernel");
  const Instruction& instruction = code_[expected_++];
  if ((instruction.fills & ~field::kTaken & ~fields_) != 0 || (fields_ & kReserved) != 0 ||
      instruction.control == Control::loop_end) {
    bytes.refuse("a record does not fit its instruction");
  }
  return instruction;
}

const Record& RecordDecoder::rest_of_record(ByteReader& bytes) {
  const Instruction& instruction = code_[expected_ - 1];
  record_.instruction = &instruction;
  record_.taken = (fields_ & field::kTaken) != 0;
  record_.elements = record_.bits = 0;
  if ((fields_ & field::kSize) != 0) {
    record_.elements = bytes.number_up_to(UINT32_MAX);
    record_.bits = bytes.number_up_to(UINT16_MAX);
    if (record_.bits == 0) bytes.refuse("a record's elements have no bits");
  }
  if ((fields_ & field::kResults) != 0) {
    record_.results =
        bytes.number_up_to(instruction.control == Control::wait ? kMaxUnawaited : kMaxRows);
    if (record_.results == 0 && instruction.control != Control::wait)
      bytes.refuse("a reduction has no results");
  }
  if ((fields_ & field::kTile) != 0) {
    record_.tile_type = static_cast<Type>(bytes.number_up_to(kTypeCount - 2));
    record_.tile = {bytes.number_up_to(kMaxTileRows), bytes.number_up_to(kMaxTileColumns),
                    bytes.number_up_to(kMaxTileDepth)};
  }
  const bool transfer = (fields_ & field::kDestination) != 0;
  if ((fields_ & field::kAccess) != 0)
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
  const std::uint64_t end = access.space == Space::shared ? kernel_.shared_bytes : kMaxGlobalBytes;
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
