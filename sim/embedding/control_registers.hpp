// The accelerator's control registers, and the rules for reaching them.
#pragma once

#include <hdcsim/accelerator.hpp>

namespace hdcsim {

struct ControlRegisters {
  /// Carries out a read or a write, and returns its response. A write of kControl only leaves its
  /// bits in `command`.
  tlm::tlm_response_status access(tlm::tlm_generic_payload& payload);

  std::uint64_t command = 0;
  std::uint64_t status = registers::kIdle;
  std::uint64_t cycles = 0;
  std::uint64_t error = registers::kNoError;
  std::uint64_t error_address = 0;
  std::vector<std::uint64_t> bases;
  std::vector<std::uint64_t> sizes;

 private:
  [[nodiscard]] std::optional<std::uint64_t> read(std::uint64_t offset) const;
  tlm::tlm_response_status write(std::uint64_t offset, std::uint64_t value);
};

}  // namespace hdcsim
