#include <numeric>

#include <tlm_utils/multi_passthrough_initiator_socket.h>

#include "models/kernel/simulation.hpp"
#include "tests/sim/embedding/platform.hpp"

namespace hdcsim::test {
namespace {

using namespace registers;
using Catch::Matchers::ContainsSubstring;
using sc_core::SC_NS;
using sc_core::sc_time;

Setup small_classifier(const std::map<std::string, std::string>& settings = {}) {
  return {.settings = settings, .parameters = {{"dim", "512"}, {"test_limit", "20"}}};
}

std::uint64_t core_cycles(const Result& result) {
  std::uint64_t sum = 0;
  for (const auto& [cause, cycles] : result.breakdown()) sum += cycles;
  return sum;
}

TEST_CASE("the accelerator leaves in memory the values of a plain run", "[embedding]") {
  const std::string workload = GENERATE("classify", "gemm", "histogram", "atomics", "reduce");
  // The default cache keeps everything until the end; the second evicts; the third has no caches.
  const auto settings = GENERATE(values<std::map<std::string, std::string>>(
      {{},
       {{"llc.bytes", "4096"}, {"llc.ways", "2"}, {"global.line_bytes", "512"}},
       {{"global.model", "ideal"}, {"shared.bytes", "1024"}}}));
  CAPTURE(workload, settings.size());
  const Setup setup =
      workload == "classify" ? small_classifier(settings) : Setup{.settings = settings};
  const Result alone = run(workload, setup);
  REQUIRE(alone.passed() == true);

  const FreshKernel kernel;
  Platform platform("platform", workload, setup);
  REQUIRE_FALSE(platform.holds(alone));
  const std::uint64_t cycles = platform.run();
  CHECK(platform.holds(alone));
  CHECK(sc_core::sc_time_stamp() == sc_time(static_cast<double>(cycles), SC_NS));
  const Result result = *platform.accelerator.result();
  CHECK(result.cycles() == cycles);
  CHECK(core_cycles(result) == cycles * result.cores());
  CHECK(result.metrics() == alone.metrics());
}

/// A driver, and a memory that holds only zeros.
template <unsigned Width>
struct WideBus : sc_core::sc_module {
  tlm_utils::multi_passthrough_initiator_socket<WideBus, Width> driver{"driver"};
  tlm_utils::simple_target_socket<WideBus, Width> memory{"memory"};
  int requests = 0;

  explicit WideBus(const sc_core::sc_module_name& name) : sc_module(name) {
    memory.register_b_transport(this, &WideBus::transport);
  }

  void transport(tlm::tlm_generic_payload& payload, sc_time& /*delay*/) {
    ++requests;
    if (payload.is_read()) std::memset(payload.get_data_ptr(), 0, payload.get_data_length());
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  std::uint64_t access(tlm::tlm_command command, std::uint64_t offset, std::uint64_t value = 0) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(offset);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(&value));
    payload.set_data_length(sizeof value);
    payload.set_streaming_width(sizeof value);
    sc_time delay;
    driver->b_transport(payload, delay);
    return value;
  }
};

/// A module that passes the accelerator's sockets on as its own.
template <unsigned Width>
struct Subsystem : sc_core::sc_module {
  tlm::tlm_target_socket<Width> control{"control"};
  tlm::tlm_initiator_socket<Width> memory{"memory"};
  Accelerator accelerator{"accelerator", "polynomial"};

  explicit Subsystem(const sc_core::sc_module_name& name) : sc_module(name) {
    control.bind(accelerator.control.with_width<Width>());
    accelerator.memory.bind(memory);
  }
};

/// The ways to bind: from the initiators, with the bus first, and through a subsystem.
template <unsigned Width>
std::uint64_t cycles_on_bus(int way) {
  const FreshKernel kernel;
  WideBus<Width> bus("bus");
  std::optional<Accelerator> bare;
  std::optional<Subsystem<Width>> wrapped;
  Accelerator& accelerator = way < 2 ? bare.emplace("accelerator", "polynomial")
                                     : wrapped.emplace("subsystem").accelerator;
  if (way == 0) {
    bus.driver.bind(accelerator.control);
    accelerator.memory.bind(bus.memory);
  } else if (way == 1) {
    bus.driver(accelerator.control);
    bus.memory.bind(accelerator.memory);
  } else {
    bus.driver.bind(wrapped->control);
    wrapped->memory.bind(bus.memory);
  }
  sc_core::sc_signal<bool> interrupt("interrupt");
  accelerator.interrupt.bind(interrupt);
  sc_core::sc_start(sc_core::SC_ZERO_TIME);
  for (std::size_t i = 0; i < accelerator.buffers().size(); ++i)
    bus.access(tlm::TLM_WRITE_COMMAND, buffer_base(i), i << 32);
  bus.access(tlm::TLM_WRITE_COMMAND, kControl, kStart);
  sc_core::sc_start();
  CHECK(bus.access(tlm::TLM_READ_COMMAND, kStatus) == kDone);
  CHECK(bus.requests > 0);
  return bus.access(tlm::TLM_READ_COMMAND, kCycles);
}

TEST_CASE("the accelerator binds to a bus of any width", "[embedding]") {
  const int way = GENERATE(0, 1, 2);
  CHECK(cycles_on_bus<64>(way) == cycles_on_bus<32>(way));
}

TEST_CASE("the accelerator gives a metric that comes from the reference kernel", "[embedding]") {
  const Setup setup{.parameters = {{"epochs", "1"}, {"train_limit", "32"}, {"test_limit", "16"}}};
  const FreshKernel kernel;
  Platform platform("platform", "mlp", setup);
  platform.run();
  const auto accuracy = [](const Result& result) {
    return std::get<double>(result.metrics().at("reference_accuracy"));
  };
  CHECK(accuracy(*platform.accelerator.result()) == accuracy(run("mlp", setup)));
  CHECK(accuracy(*platform.accelerator.result()) > 0);
}

TEST_CASE("a platform's latency costs what an ideal memory's does", "[embedding]") {
  const int latency = GENERATE(1, 40, 300);
  const Setup setup{.settings = {{"global.model", "ideal"},
                                 {"global.ideal_latency", std::to_string(latency)},
                                 {"clock_ghz", "2"}}};
  const FreshKernel kernel;
  Platform platform("platform", "polynomial", setup);
  platform.latency = sc_time(latency / 2.0, SC_NS);
  CHECK(platform.run() == run("polynomial", setup).cycles());
}

TEST_CASE("slower memory gives more cycles, whether it annotates or waits", "[embedding]") {
  const FreshKernel kernel;
  Platform platform("platform", "classify", small_classifier());
  const Result alone = run("classify", small_classifier());
  const auto cycles_with = [&](double nanoseconds, bool waits) {
    platform.latency = sc_time(nanoseconds, SC_NS);
    platform.waits = waits;
    platform.lay_out(platform.accelerator.buffers());
    const auto before = sc_core::sc_time_stamp().value();
    const std::uint64_t cycles = platform.run();
    CHECK(platform.holds(alone));
    CHECK(sc_core::sc_time_stamp().value() - before == cycles * sc_time(1, SC_NS).value());
    return cycles;
  };
  const std::uint64_t quick = cycles_with(10, false);
  const std::uint64_t slow = cycles_with(200, false);
  CHECK(slow > quick);
  CHECK(cycles_with(200, true) > slow);  // it then serves one request at a time
  CHECK(cycles_with(10, false) == quick);
  platform.has_debug_port = false;
  CHECK(cycles_with(10, false) > quick);
}

TEST_CASE("each start reads the inputs that memory then holds", "[embedding]") {
  Setup other;
  std::vector<float> x(std::size_t{100} * 100);
  std::iota(x.begin(), x.end(), 0.0F);
  other.set_input("x", x);

  const FreshKernel kernel;
  Platform platform("platform", "polynomial");
  platform.run();
  CHECK(platform.holds(run("polynomial")));
  platform.lay_out(initial_buffers("polynomial", other));
  platform.run();
  CHECK(platform.holds(run("polynomial", other)));
}

TEST_CASE("two accelerators run at once as each does alone", "[embedding]") {
  const FreshKernel kernel;
  Platform first("first", "classify", small_classifier());
  Platform second("second", "polynomial", {.architecture = "edge"});
  first.waits = second.waits = true;
  const std::uint64_t first_alone = first.run();
  const std::uint64_t second_alone = second.run();

  int changes = 0;
  const Platform* last = nullptr;
  for (Platform* platform : {&first, &second}) {
    platform->on_transaction = [&, platform] {
      changes += std::exchange(last, platform) != platform;
    };
    platform->lay_out(platform->accelerator.buffers());
    platform->start();
  }
  sc_core::sc_start();
  CHECK(changes > 10);
  CHECK(first.read(kCycles) == first_alone);
  CHECK(second.read(kCycles) == second_alone);
  CHECK(first.holds(run("classify", small_classifier())));
  CHECK(second.holds(run("polynomial")));
}

TEST_CASE("the accelerator leaves its host's kernel as it was", "[embedding]") {
  sc_core::sc_simcontext context;
  const KernelSwitch host({&context, sc_core::SC_LOG});
  sc_core::sc_set_time_resolution(1, SC_NS);  // coarser than the accelerator's cycle
  Platform platform("platform", "polynomial", {.settings = {{"clock_ghz", "2.5"}}});
  const auto as_it_was = [&] {
    return sc_core::sc_get_curr_simcontext() == &context &&
           KernelSwitch::current().on_warning == sc_core::SC_LOG &&
           sc_core::sc_get_time_resolution() == sc_time(1, SC_NS);
  };
  bool always = true;
  platform.on_transaction = [&] { always = always && as_it_was(); };

  platform.start([](auto&, sc_time& delay) { delay = sc_time(1000, SC_NS); });
  sc_core::sc_start(1100, SC_NS);
  CHECK(as_it_was());
  CHECK(platform.read(kStatus) == kBusy);
  CHECK_FALSE(platform.interrupt.read());
  CHECK_FALSE(platform.accelerator.result().has_value());
  const Result alone = run("polynomial");  // a third kernel, while the second is stopped

  sc_core::sc_start();
  CHECK(always);
  CHECK(as_it_was());
  CHECK(platform.holds(alone));
  CHECK(sc_core::sc_time_stamp().to_double() ==
        1000 + std::round(static_cast<double>(platform.read(kCycles)) / 2.5));
}

TEST_CASE("the registers answer good and bad accesses", "[embedding]") {
  const FreshKernel kernel;
  Platform platform("platform", "polynomial");
  sc_core::sc_start(sc_core::SC_ZERO_TIME);
  CHECK(platform.read(0x00) == 0x53434448);
  CHECK(platform.read(0x08) == 1);
  CHECK(platform.read(0x18) == kIdle);
  CHECK(platform.read(0x38) == 3);
  CHECK(platform.read(0x118) == 100 * 100 * 4);
  CHECK(platform.write(0x110, 0x11223344, 4) == tlm::TLM_OK_RESPONSE);
  CHECK(platform.write(0x114, 0x55667788, 4) == tlm::TLM_OK_RESPONSE);
  CHECK(platform.read(0x110) == 0x5566778811223344);
  CHECK(platform.read(0x114, 4) == 0x55667788);

  for (const std::uint64_t offset : {0x40UL, 0xF8UL, 0x104UL, 0x101UL, 0x130UL, ~7UL})
    CHECK(platform.write(offset, 0) == tlm::TLM_ADDRESS_ERROR_RESPONSE);
  for (const std::uint64_t offset : {kId, kStatus, kCycles, kBufferCount, buffer_size(0)})
    CHECK(platform.write(offset, 0) == tlm::TLM_COMMAND_ERROR_RESPONSE);
  for (const unsigned length : {0U, 1U, 2U, 16U})
    CHECK(platform.write(kControl, kStart, length) == tlm::TLM_BURST_ERROR_RESPONSE);
  CHECK(platform.write(kControl, kStart, 8, [](auto& payload, auto&) {
    payload.set_streaming_width(4);
  }) == tlm::TLM_BURST_ERROR_RESPONSE);
  CHECK(platform.write(kControl, kStart, 8, [](auto& payload, auto&) {
    payload.set_byte_enable_ptr(payload.get_data_ptr());
  }) == tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
  CHECK(platform.write(kControl, kStart | 4) == tlm::TLM_GENERIC_ERROR_RESPONSE);
  CHECK(platform.read(kStatus) == kIdle);

  platform.start();
  CHECK(platform.write(kControl, kStart) == tlm::TLM_GENERIC_ERROR_RESPONSE);
  CHECK(platform.write(buffer_base(0), 0) == tlm::TLM_GENERIC_ERROR_RESPONSE);
  sc_core::sc_start();
  CHECK(platform.interrupt.read());
  CHECK(platform.write(kControl, kAcknowledge) == tlm::TLM_OK_RESPONSE);
  sc_core::sc_start();
  CHECK_FALSE(platform.interrupt.read());

  std::uint32_t value = 0;
  tlm::tlm_generic_payload peek;
  peek.set_read();
  peek.set_address(kStatus);
  peek.set_data_ptr(reinterpret_cast<unsigned char*>(&value));
  peek.set_data_length(sizeof value);
  CHECK(platform.debug(peek) == sizeof value);
  CHECK(value == kDone);
}

TEST_CASE("a fault is reported in the registers, and the next start works", "[embedding]") {
  const FreshKernel kernel;
  Platform platform("platform", "polynomial",
                    {.settings = {{"global.model", GENERATE("dram", "ideal")}}});
  const auto require_fault = [&](std::uint64_t error, const std::string& phrase) {
    platform.run(kFault);
    CHECK(platform.read(kError) == error);
    CHECK_THAT(platform.accelerator.fault(), ContainsSubstring(phrase));
    CHECK_FALSE(platform.accelerator.result().has_value());
  };
  platform.bases[2] = platform.bases[1] + 39'999;
  require_fault(kLayoutError, "overlaps buffer 'x'");
  platform.bases[2] = ~std::uint64_t{0} - 100;
  require_fault(kLayoutError, "passes the last address");
  platform.bases[2] = 0x1000;
  require_fault(kBusError, "at 0x1000, in buffer 'y', got TLM_ADDRESS_ERROR_RESPONSE");
  CHECK(platform.read(kErrorAddress) == 0x1000);

  platform.lay_out(platform.accelerator.buffers());
  platform.read_only = true;
  require_fault(kBusError, "a write of");
  platform.read_only = false;
  platform.run();
  CHECK(platform.read(kError) == kNoError);
  CHECK(platform.accelerator.fault().empty());
  CHECK(platform.holds(run("polynomial")));
}

TEST_CASE("the accelerator reports its program's failure, and refuses bad input", "[embedding]") {
  const FreshKernel kernel;
  CHECK_THROWS_AS(Accelerator("unknown", "no-such-workload"), Error);
  CHECK_THROWS_AS(Accelerator("untimed", "gemm", {.mode = Setup::Mode::functional}), Error);
  Platform platform("platform", "polynomial", {.max_cycles = 200});
  platform.run(kFault);
  CHECK(platform.read(kError) == kProgramError);
  CHECK_THAT(platform.accelerator.fault(), ContainsSubstring("200 cycles"));
}

}  // namespace
}  // namespace hdcsim::test
