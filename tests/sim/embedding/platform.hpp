// An accelerator with a memory and a driver, in the test's own SystemC kernel.
#pragma once

#include <functional>
#include <hdcsim/accelerator.hpp>
#include <utility>

#include "tests/support/catch.hpp"

namespace hdcsim::test {

class Platform : public sc_core::sc_module {
 public:
  static constexpr std::uint64_t kFirstAddress = 0x4'0000'0003;  // neither small nor aligned
  static constexpr std::size_t kGap = 5;
  static constexpr std::byte kFiller{0xA5};

  Accelerator accelerator;
  sc_core::sc_signal<bool> interrupt{"interrupt"};
  std::vector<std::byte> bytes;
  std::vector<std::uint64_t> bases;

  // How the memory behaves.
  sc_core::sc_time latency{20, sc_core::SC_NS};
  bool waits = false;
  bool has_debug_port = true;
  bool read_only = false;
  std::function<void()> on_transaction = [] {};

  Platform(const sc_core::sc_module_name& name, const std::string& workload,
           const hdcsim::Setup& setup = {})
      : sc_module(name), accelerator("accelerator", workload, setup) {
    driver_.bind(accelerator.control);
    accelerator.memory.bind(memory_);
    accelerator.interrupt.bind(interrupt);
    memory_.register_b_transport(this, &Platform::transport);
    memory_.register_transport_dbg(this, &Platform::peek);
    lay_out(accelerator.buffers());
  }

  /// Fills the memory with these buffers, and filler around each.
  void lay_out(const std::vector<BufferData>& buffers) {
    bytes.assign(kGap, kFiller);
    bases.clear();
    for (const BufferData& buffer : buffers) {
      bases.push_back(kFirstAddress + bytes.size());
      bytes.insert(bytes.end(), buffer.bytes.begin(), buffer.bytes.end());
      bytes.insert(bytes.end(), kGap, kFiller);
    }
  }

  /// Whether the memory holds what that run left, and nothing else has changed.
  [[nodiscard]] bool holds(const Result& result) const {
    std::vector<std::byte> expected(kGap, kFiller);
    for (const BufferData& buffer : accelerator.buffers()) {
      const std::vector<std::byte> values = result.buffer(buffer.name).bytes;
      expected.insert(expected.end(), values.begin(), values.end());
      expected.insert(expected.end(), kGap, kFiller);
    }
    return bytes == expected;
  }

  /// `adjust` may spoil the payload, or delay it.
  using Adjust = std::function<void(tlm::tlm_generic_payload&, sc_core::sc_time&)>;
  tlm::tlm_response_status access(tlm::tlm_command command, std::uint64_t offset,
                                  std::uint64_t& value, unsigned length = 8,
                                  const Adjust& adjust = {}) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(offset);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(&value));
    payload.set_data_length(length);
    payload.set_streaming_width(length);
    sc_core::sc_time delay;
    if (adjust) adjust(payload, delay);
    driver_->b_transport(payload, delay);
    return payload.get_response_status();
  }

  tlm::tlm_response_status write(std::uint64_t offset, std::uint64_t value, unsigned length = 8,
                                 const Adjust& adjust = {}) {
    return access(tlm::TLM_WRITE_COMMAND, offset, value, length, adjust);
  }

  std::uint64_t read(std::uint64_t offset, unsigned length = 8) {
    std::uint64_t value = 0;
    REQUIRE(access(tlm::TLM_READ_COMMAND, offset, value, length) == tlm::TLM_OK_RESPONSE);
    return value;
  }

  unsigned debug(tlm::tlm_generic_payload& payload) { return driver_->transport_dbg(payload); }

  void start(const Adjust& adjust = {}) {
    if (sc_core::sc_get_status() == sc_core::SC_ELABORATION)
      sc_core::sc_start(sc_core::SC_ZERO_TIME);
    for (std::size_t i = 0; i < bases.size(); ++i)
      REQUIRE(write(registers::buffer_base(i), bases[i]) == tlm::TLM_OK_RESPONSE);
    REQUIRE(write(registers::kControl, registers::kStart, 8, adjust) == tlm::TLM_OK_RESPONSE);
  }

  /// Returns the cycles of a run that ends with this status.
  std::uint64_t run(std::uint64_t status = registers::kDone) {
    start();
    sc_core::sc_start();
    INFO(accelerator.fault());
    REQUIRE(read(registers::kStatus) == status);
    REQUIRE(interrupt.read());
    return read(registers::kCycles);
  }

 private:
  unsigned copy(tlm::tlm_generic_payload& payload) {
    const std::uint64_t offset = payload.get_address() - kFirstAddress;
    const unsigned length = payload.get_data_length();
    if (offset > bytes.size() || length > bytes.size() - offset) return 0;
    if (payload.is_write() && read_only) return 0;
    if (payload.is_read()) std::memcpy(payload.get_data_ptr(), &bytes[offset], length);
    if (payload.is_write()) std::memcpy(&bytes[offset], payload.get_data_ptr(), length);
    return length;
  }

  unsigned peek(tlm::tlm_generic_payload& payload) {
    return has_debug_port && payload.is_read() ? copy(payload) : 0;
  }

  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    on_transaction();
    delay += latency;
    if (waits) sc_core::wait(std::exchange(delay, sc_core::SC_ZERO_TIME));
    payload.set_response_status(copy(payload) > 0 ? tlm::TLM_OK_RESPONSE
                                                  : tlm::TLM_ADDRESS_ERROR_RESPONSE);
  }

  tlm_utils::simple_initiator_socket<Platform> driver_{"driver"};
  tlm_utils::simple_target_socket<Platform> memory_{"memory"};
};

}  // namespace hdcsim::test
