#include "sim/embedding/control_registers.hpp"

#include <bit>

namespace hdcsim {
namespace {

using namespace registers;

constexpr std::uint64_t kRegisterBytes = 8;

std::uint64_t buffer_at(std::uint64_t offset) {
  return (offset - buffer_base(0)) / (buffer_base(1) - buffer_base(0));
}

}  // namespace

std::optional<std::uint64_t> ControlRegisters::read(std::uint64_t offset) const {
  // clang-format off
  switch (offset) {
    case kId: return kIdValue;
    case kVersion: return kVersionValue;
    case kControl: return 0;
    case kStatus: return status;
    case kCycles: return cycles;
    case kError: return error;
    case kErrorAddress: return error_address;
    case kBufferCount: return bases.size();
    default: break;
  }
  // clang-format on
  const std::uint64_t buffer = buffer_at(offset);
  if (offset < buffer_base(0) || buffer >= bases.size()) return std::nullopt;
  return offset == buffer_base(buffer) ? bases[buffer] : sizes[buffer];
}

tlm::tlm_response_status ControlRegisters::write(std::uint64_t offset, std::uint64_t value) {
  if (offset == kControl) {
    const std::uint64_t allowed = status == kBusy ? kAcknowledge : kStart | kAcknowledge;
    if ((value & ~allowed) != 0) return tlm::TLM_GENERIC_ERROR_RESPONSE;
    command = value;
    return tlm::TLM_OK_RESPONSE;
  }
  if (offset < buffer_base(0) || offset != buffer_base(buffer_at(offset)))
    return tlm::TLM_COMMAND_ERROR_RESPONSE;
  if (status == kBusy) return tlm::TLM_GENERIC_ERROR_RESPONSE;
  bases[buffer_at(offset)] = value;
  return tlm::TLM_OK_RESPONSE;
}

tlm::tlm_response_status ControlRegisters::access(tlm::tlm_generic_payload& payload) {
  static_assert(std::endian::native == std::endian::little);
  const unsigned length = payload.get_data_length();
  if (length != kRegisterBytes && length != kRegisterBytes / 2)
    return tlm::TLM_BURST_ERROR_RESPONSE;
  const std::uint64_t within = payload.get_address() % kRegisterBytes;
  const std::uint64_t offset = payload.get_address() - within;
  std::optional<std::uint64_t> value = read(offset);
  if (!value || within % length != 0) return tlm::TLM_ADDRESS_ERROR_RESPONSE;

  unsigned char* part = reinterpret_cast<unsigned char*>(&*value) + within;
  if (payload.is_read()) std::memcpy(payload.get_data_ptr(), part, length);
  if (!payload.is_write()) return tlm::TLM_OK_RESPONSE;
  std::memcpy(part, payload.get_data_ptr(), length);
  return write(offset, *value);
}

}  // namespace hdcsim
