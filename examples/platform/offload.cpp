// A platform of a processor, a memory and the accelerator. The processor offloads a
// classification, and checks the predictions that it then finds in memory.
#include <hdcsim/accelerator.hpp>
#include <iostream>

namespace {

namespace registers = hdcsim::registers;
using sc_core::SC_NS;
using sc_core::sc_time;

/// Takes 60 ns to answer, and moves 16 bytes a nanosecond.
class Memory : public sc_core::sc_module {
 public:
  tlm_utils::simple_target_socket<Memory> socket{"socket"};
  std::vector<std::byte> bytes = std::vector<std::byte>(16 << 20);

  explicit Memory(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_b_transport(this, &Memory::transport);
    socket.register_transport_dbg(this, &Memory::copy);
  }

 private:
  unsigned copy(tlm::tlm_generic_payload& payload) {
    const unsigned length = payload.get_data_length();
    if (payload.get_address() > bytes.size() - length) return 0;
    std::byte* here = bytes.data() + payload.get_address();
    if (payload.is_read()) std::memcpy(payload.get_data_ptr(), here, length);
    if (payload.is_write()) std::memcpy(here, payload.get_data_ptr(), length);
    return length;
  }

  void transport(tlm::tlm_generic_payload& payload, sc_time& delay) {
    const unsigned length = copy(payload);
    payload.set_response_status(length > 0 ? tlm::TLM_OK_RESPONSE
                                           : tlm::TLM_ADDRESS_ERROR_RESPONSE);
    const sc_time& now = sc_core::sc_time_stamp();
    free_at_ = std::max(free_at_, now + delay) + sc_time(length / 16.0, SC_NS);
    delay = free_at_ + sc_time(60, SC_NS) - now;
  }

  sc_time free_at_;
};

class Processor : public sc_core::sc_module {
 public:
  tlm_utils::simple_initiator_socket<Processor> socket{"socket"};
  sc_core::sc_in<bool> interrupt{"interrupt"};
  std::vector<std::int32_t> predictions;

  Processor(const sc_core::sc_module_name& name, Memory& memory,
            const std::vector<hdcsim::BufferData>& buffers)
      : sc_module(name), memory_(memory), buffers_(buffers) {
    SC_HAS_PROCESS(Processor);
    SC_THREAD(offload);
  }

 private:
  std::uint64_t access(tlm::tlm_command command, std::uint64_t offset, std::uint64_t value = 0) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(offset);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(&value));
    payload.set_data_length(sizeof value);
    payload.set_streaming_width(sizeof value);
    sc_time delay;
    socket->b_transport(payload, delay);
    if (payload.is_response_error()) SC_REPORT_ERROR(name(), payload.get_response_string().c_str());
    return value;
  }

  void offload() {
    std::uint64_t address = 0x1000;
    std::uint64_t predictions_at = 0;
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      const hdcsim::BufferData& buffer = buffers_[i];
      std::copy(buffer.bytes.begin(), buffer.bytes.end(), &memory_.bytes.at(address));
      access(tlm::TLM_WRITE_COMMAND, registers::buffer_base(i), address);
      if (buffer.name == "predictions") {
        predictions_at = address;
        predictions.resize(buffer.shape.at(0));
      }
      address += (buffer.bytes.size() + 255) / 256 * 256;
    }

    access(tlm::TLM_WRITE_COMMAND, registers::kControl, registers::kStart);
    wait(interrupt.posedge_event());
    access(tlm::TLM_WRITE_COMMAND, registers::kControl, registers::kAcknowledge);

    std::cout << "interrupt at " << sc_core::sc_time_stamp() << ", after "
              << access(tlm::TLM_READ_COMMAND, registers::kCycles) << " cycles\n";
    if (access(tlm::TLM_READ_COMMAND, registers::kStatus) != registers::kDone) return;
    std::memcpy(predictions.data(), &memory_.bytes.at(predictions_at),
                predictions.size() * sizeof predictions[0]);
  }

  Memory& memory_;
  const std::vector<hdcsim::BufferData>& buffers_;
};

}  // namespace

int sc_main(int /*argc*/, char** /*argv*/) {
  hdcsim::Setup setup;
  setup.parameters["dim"] = "2048";

  Memory memory("memory");
  hdcsim::Accelerator accelerator("accelerator", "classify", setup);
  Processor processor("processor", memory, accelerator.buffers());
  sc_core::sc_signal<bool> interrupt("interrupt");
  processor.socket.bind(accelerator.control);
  accelerator.memory.bind(memory.socket);
  accelerator.interrupt.bind(interrupt);
  processor.interrupt.bind(interrupt);
  sc_core::sc_start();

  // Alone, the workload is checked against its native kernel.
  const hdcsim::Result alone = hdcsim::run("classify", setup);
  if (alone.passed() != true ||
      processor.predictions != alone.buffer("predictions").as<std::int32_t>()) {
    std::cerr << "the predictions are wrong. " << accelerator.fault() << "\n";
    return 1;
  }
  std::cout << "all predictions agree; the accuracy is "
            << std::get<double>(accelerator.result()->metrics().at("accuracy")) << "\n";
  return 0;
}
