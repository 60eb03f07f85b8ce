// Part of accelerator.hpp. TLM-2.0 binds only sockets whose types name the same bus width. These
// bind to every width, by putting a bridge in between.
#pragma once

#include <memory>
#include <type_traits>
#include <vector>

#include <tlm>

namespace hdcsim::detail {

/// Passes every call on unchanged, since little-endian data lies the same way at every width.
template <unsigned TargetWidth, unsigned InitiatorWidth>
struct Bridge : sc_core::sc_module, tlm::tlm_fw_transport_if<>, tlm::tlm_bw_transport_if<> {
  using Payload = tlm::tlm_generic_payload;
  using Time = sc_core::sc_time;

  tlm::tlm_target_socket<TargetWidth> target{"target"};
  tlm::tlm_initiator_socket<InitiatorWidth> initiator{"initiator"};

  explicit Bridge(const sc_core::sc_module_name& name) : sc_module(name) {
    target.bind(*this);
    initiator.bind(*this);
  }

  void b_transport(Payload& payload, Time& delay) override {
    initiator->b_transport(payload, delay);
  }
  unsigned transport_dbg(Payload& payload) override { return initiator->transport_dbg(payload); }
  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                     Time& delay) override {
    return initiator->nb_transport_fw(payload, phase, delay);
  }
  tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                     Time& delay) override {
    return target->nb_transport_bw(payload, phase, delay);
  }
  bool get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& dmi) override {
    return initiator->get_direct_mem_ptr(payload, dmi);
  }
  void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override {
    target->invalidate_direct_mem_ptr(first, last);
  }
};

/// A target or initiator `Socket` of 32 bits, which may stand on either side of a `bind`.
template <class Socket>
class AnyWidth : public Socket {
  static constexpr unsigned kWidth = 32;
  static constexpr bool kTarget = std::is_base_of_v<tlm::tlm_target_socket<kWidth>, Socket>;

 public:
  using Socket::bind;
  using Socket::Socket;
  using Socket::operator();

  /// Binds this socket to a new bridge, and returns the bridge's free end. An enclosing module's
  /// target socket needs this spelt out, because an export has a conversion of its own.
  template <unsigned Width>
  auto& with_width() {
    using Made = std::conditional_t<kTarget, Bridge<Width, kWidth>, Bridge<kWidth, Width>>;
    const auto bridge = std::make_shared<Made>(sc_core::sc_gen_unique_name("hdcsim_bridge"));
    bridges_.push_back(bridge);
    if constexpr (kTarget) {
      Socket::bind(bridge->initiator);
      return bridge->target;
    } else {
      Socket::bind(bridge->target);
      return bridge->initiator;
    }
  }

  template <unsigned Width, bool IsTarget = kTarget, std::enable_if_t<IsTarget, int> = 0>
  operator tlm::tlm_base_target_socket_b<Width>&() {
    return with_width<Width>();
  }
  template <unsigned Width, bool IsTarget = kTarget, std::enable_if_t<!IsTarget, int> = 0>
  operator tlm::tlm_base_initiator_socket_b<Width>&() {
    return with_width<Width>();
  }

  template <unsigned Width>
  void bind(tlm::tlm_base_target_socket_b<Width>& other) {
    with_width<Width>().bind(other);
  }
  template <unsigned Width>
  void bind(tlm::tlm_base_initiator_socket_b<Width>& other) {
    with_width<Width>().bind(other);
  }
  template <class Other>
  void operator()(Other& other) {
    bind(other);
  }

 private:
  std::vector<std::shared_ptr<sc_core::sc_module>> bridges_;
};

}  // namespace hdcsim::detail
