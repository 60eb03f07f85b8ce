// The accelerator as a TLM-2.0 module of your SystemC platform. See docs/embedding.md.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include "any_width.hpp"
#include "hdcsim.hpp"

namespace hdcsim {

/// The register map. Each register has 64 bits, and is accessed whole or by 32-bit halves.
namespace registers {

// Offsets.
inline constexpr std::uint64_t kId = 0x00;
inline constexpr std::uint64_t kVersion = 0x08;
inline constexpr std::uint64_t kControl = 0x10;
inline constexpr std::uint64_t kStatus = 0x18;
inline constexpr std::uint64_t kCycles = 0x20;
inline constexpr std::uint64_t kError = 0x28;
inline constexpr std::uint64_t kErrorAddress = 0x30;
inline constexpr std::uint64_t kBufferCount = 0x38;
constexpr std::uint64_t buffer_base(std::uint64_t buffer) { return 0x100 + 16 * buffer; }
constexpr std::uint64_t buffer_size(std::uint64_t buffer) { return buffer_base(buffer) + 8; }

inline constexpr std::uint64_t kIdValue = 0x53434448;  ///< "HDCS", little-endian
inline constexpr std::uint64_t kVersionValue = 1;

// The bits of kControl.
inline constexpr std::uint64_t kStart = 1;
inline constexpr std::uint64_t kAcknowledge = 2;

// The values of kStatus.
inline constexpr std::uint64_t kIdle = 0;
inline constexpr std::uint64_t kBusy = 1;
inline constexpr std::uint64_t kDone = 2;
inline constexpr std::uint64_t kFault = 3;

// The values of kError.
inline constexpr std::uint64_t kNoError = 0;
inline constexpr std::uint64_t kLayoutError = 1;   ///< buffers overlap, or pass the last address
inline constexpr std::uint64_t kBusError = 2;      ///< memory answered with an error
inline constexpr std::uint64_t kProgramError = 3;  ///< a fault, a deadlock or the cycle limit

}  // namespace registers

/// Runs one workload each time that it is started, on buffers in the platform's memory.
class Accelerator : public sc_core::sc_module {
 public:
  // These two bind to sockets of any bus width.
  detail::AnyWidth<tlm_utils::simple_target_socket<Accelerator>> control{"control"};
  detail::AnyWidth<tlm_utils::simple_initiator_socket<Accelerator>> memory{"memory"};
  /// High from the end of a run, done or faulted, until it is acknowledged or the next starts.
  sc_core::sc_out<bool> interrupt{"interrupt"};

  /// Throws Error.
  Accelerator(const sc_core::sc_module_name& name, const std::string& workload,
              const Setup& setup = {});
  ~Accelerator() override;

  /// In the order of their registers, with the values that the workload starts from.
  /// It is for the host to put those in memory.
  [[nodiscard]] const std::vector<BufferData>& buffers() const;

  /// Of the last run, while the status is kDone. It has no buffers and no check.
  [[nodiscard]] std::optional<Result> result() const;
  /// What went wrong, while the status is kFault.
  [[nodiscard]] std::string fault() const;

 private:
  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  unsigned transport_debug(tlm::tlm_generic_payload& payload);
  void serve();
  void drive_interrupt();

  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace hdcsim
