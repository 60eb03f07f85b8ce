// every_name FOLDER: uses every public name of hdcsim 0.1.0, on the files in that release's folder.
#include <hdcsim/accelerator.hpp>
#include <hdcsim/hdcsim.hpp>
#include <iostream>

#define REQUIRE(condition) \
  if (!(condition)) throw std::logic_error("not true: " #condition)

namespace {

using hdcsim::BufferData;
using hdcsim::Error;
using hdcsim::Result;
using hdcsim::Setup;
using Counts = std::map<std::string, std::uint64_t>;
using namespace hdcsim::registers;

// Drivers have these numbers compiled in.
static_assert(kId == 0 && kVersion == 8 && kControl == 0x10 && kStatus == 0x18 && kCycles == 0x20);
static_assert(kError == 0x28 && kErrorAddress == 0x30 && kBufferCount == 0x38);
static_assert(buffer_base(2) == 0x120 && buffer_size(2) == 0x128);
static_assert(kIdValue == 0x53434448 && kVersionValue >= 1 && kStart == 1 && kAcknowledge == 2);
static_assert(kIdle == 0 && kBusy == 1 && kDone == 2 && kFault == 3);
static_assert(kNoError == 0 && kLayoutError == 1 && kBusError == 2 && kProgramError == 3);

Error refusal_of(const std::string& workload, const Setup& setup) {
  try {
    hdcsim::run(workload, setup);
  } catch (const Error& error) {
    return error;
  }
  throw std::logic_error(workload + " was not refused");
}

void use_results(const std::string& folder) {
  Setup setup;
  setup.architecture = folder + "/shown.toml";
  setup.settings["cluster.cores"] = "2";
  setup.parameters["dim"] = "1024";
  setup.technology = folder + "/technology.toml";
  setup.mode = Setup::Mode::timed;
  setup.trace = "host.trace";
  const Result result = hdcsim::run(folder + "/host", setup);
  const std::optional<bool> passed = result.passed();
  const Counts breakdown = result.breakdown();
  const Counts counters = result.counters();
  const std::map<std::string, Result::Metric> metrics = result.metrics();
  REQUIRE(passed == true && result.cores() == 2 && result.seconds() > 0);
  REQUIRE(breakdown.at("issue") > 0 && counters.at("load_store.stores") > 0);
  REQUIRE(std::get<std::string>(metrics.at("answer")) == "peso");
  REQUIRE(result.json().find("\"cycles\"") != std::string::npos);

  const BufferData query = result.buffer("query");
  REQUIRE(query.name == "query" && query.type == "u64" && query.bytes.size() == 128);
  REQUIRE(query.shape == std::vector<std::size_t>{16} && query.as<std::uint64_t>().size() == 16);

  const Setup machine{setup.architecture, setup.settings};
  REQUIRE(hdcsim::replay(setup.trace, machine).cycles() == result.cycles());
  REQUIRE(hdcsim::replay(folder + "/file.trace").instructions() == 408);
}

void use_setup(const std::string& workload) {
  const std::vector<BufferData> buffers = hdcsim::initial_buffers(workload);
  REQUIRE(buffers.at(0).name == "sequences");
  Setup setup;
  setup.mode = Setup::Mode::functional;
  setup.set_input("sequences", std::vector<std::int32_t>(48));
  const std::vector<std::string> mismatches = hdcsim::run(workload, setup).mismatches();
  REQUIRE(mismatches.size() == 1);
  setup.inputs["sequences"] = buffers[0].bytes;
  REQUIRE(hdcsim::run(workload, setup).mismatches().empty());

  setup = {};
  setup.mode = Setup::Mode::timing;
  setup.max_cycles = 5;
  REQUIRE(refusal_of(workload, setup).kind() == Error::Kind::fault);
  const Error expected(Error::Kind::bad_input, "no such workload");
  REQUIRE(refusal_of("nowhere", {}).kind() == expected.kind());
}

/// A processor and a memory that answers at once.
struct Platform : sc_core::sc_module {
  tlm_utils::simple_initiator_socket<Platform> processor{"processor"};
  tlm_utils::simple_target_socket<Platform> memory{"memory"};
  std::vector<std::byte> bytes = std::vector<std::byte>(1 << 20);

  explicit Platform(const sc_core::sc_module_name& name) : sc_module(name) {
    memory.register_b_transport(this, &Platform::transport);
    memory.register_transport_dbg(this, &Platform::copy);
  }

  unsigned copy(tlm::tlm_generic_payload& payload) {
    std::byte* here = &bytes.at(payload.get_address());
    if (payload.is_read()) std::memcpy(payload.get_data_ptr(), here, payload.get_data_length());
    if (payload.is_write()) std::memcpy(here, payload.get_data_ptr(), payload.get_data_length());
    return payload.get_data_length();
  }

  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    copy(payload);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  void write(std::uint64_t offset, std::uint64_t value) {
    tlm::tlm_generic_payload payload;
    payload.set_write();
    payload.set_address(offset);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(&value));
    payload.set_data_length(sizeof value);
    payload.set_streaming_width(sizeof value);
    sc_core::sc_time delay;
    processor->b_transport(payload, delay);
  }
};

void use_accelerator(const std::string& workload) {
  constexpr std::uint64_t kRoom = 1 << 16;
  Platform platform("platform");
  hdcsim::Accelerator accelerator("accelerator", workload, Setup{});
  sc_core::sc_signal<bool> interrupt("interrupt");
  platform.processor.bind(accelerator.control);
  accelerator.memory.bind(platform.memory);
  accelerator.interrupt.bind(interrupt);
  const std::vector<BufferData>& buffers = accelerator.buffers();
  sc_core::sc_spawn([&] {
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      std::memcpy(&platform.bytes.at(i * kRoom), buffers[i].bytes.data(), buffers[i].bytes.size());
      platform.write(buffer_base(i), i * kRoom);
    }
    platform.write(kControl, kStart);
  });
  sc_core::sc_start();
  const std::optional<Result> result = accelerator.result();
  REQUIRE(interrupt.read() && accelerator.fault().empty());
  REQUIRE(result && result->instructions() == 408);
}

}  // namespace

int sc_main(int argc, char** argv) try {
  REQUIRE(argc == 2);
  const std::string folder = argv[1];
  use_results(folder);
  use_setup(folder + "/file");
  use_accelerator(folder + "/file");
  std::cout << "every name works\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
