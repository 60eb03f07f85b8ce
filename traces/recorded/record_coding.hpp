// One thread's records as bytes. Instructions and addresses are stored as differences, so that
// every trip round a loop gives the same bytes, which zstd then stores once.
#pragma once

#include <array>
#include <vector>

#include "isa/record.hpp"
#include "traces/recorded/bytes.hpp"

namespace hdcsim {

/// The latest address of each instruction. Instructions share the slots, so that a thread needs
/// little memory however long its program is.
class AddressHistory {
 public:
  std::uint64_t& access(std::uint32_t index) { return slots_[index % kSlots]; }
  std::uint64_t& destination(std::uint32_t index) { return access(index + kSlots / 2); }

 private:
  static constexpr std::uint32_t kSlots = 128;
  std::array<std::uint64_t, kSlots> slots_{};
};

class RecordEncoder {
 public:
  explicit RecordEncoder(const Kernel& kernel) : expected_(kernel.first) {}
  void append(const Record& record, std::string& bytes);

 private:
  std::uint32_t expected_;
  AddressHistory history_;
};

/// Calls alternate, starting with next_instruction(). Both refuse what no program could have done.
class RecordDecoder {
 public:
  explicit RecordDecoder(const LaunchSource& source)
      : code_(source.program.code.data()), kernel_(source.kernel), expected_(kernel_.first) {}

  const Instruction& next_instruction(ByteReader& bytes);
  const Record& rest_of_record(ByteReader& bytes);

 private:
  Access read_access(ByteReader& bytes, std::uint64_t& latest, bool may_have_lanes);

  const Instruction* code_;
  const Kernel& kernel_;
  std::uint64_t expected_;
  std::uint8_t fields_ = 0;
  Record record_;
  std::vector<std::uint64_t> lanes_;
  AddressHistory history_;
};

}  // namespace hdcsim
