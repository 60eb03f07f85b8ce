// What accelerator.hpp declares: a run from each start to its interrupt.
#include <hdcsim/accelerator.hpp>
#include <utility>

#include <fmt/core.h>

#include "base/file.hpp"
#include "sim/embedding/control_registers.hpp"
#include "sim/embedding/loading.hpp"
#include "sim/embedding/platform_memory.hpp"
#include "sim/run/inexact_run.hpp"
#include "sim/run/launches.hpp"

namespace hdcsim {
namespace {

/// The whole machine runs on the stack of one of the platform's threads.
constexpr std::size_t kStackBytes = 8 << 20;

/// Reports cycles in which the cores only waited for the buffers to be copied.
void add_copying(RunResult& result, const std::string& name, Cycle cycles, Cause cause) {
  if (cycles == 0) return;
  Statistics copying = Statistics::declared();
  copying.cycles = cycles;
  copying[cause] = cycles * result.architecture.cores();
  copying.units = result.total.units;
  result.add_launch(name, copying);
}

}  // namespace

struct Accelerator::Parts {
  Parts(const std::string& workload, const Setup& setup)
      : architecture(architecture_of(setup)),
        job(job_of(workload, setup, false)),
        max_cycles(setup.max_cycles),
        initial(buffers_of(job)) {
    // Nothing is checked, but a workload's metrics may quote its reference kernel.
    if (job.host != nullptr) job.host->reference(job);
    registers.bases.resize(initial.size());
    for (const BufferData& buffer : initial) registers.sizes.push_back(buffer.bytes.size());
  }

  void set_interrupt(bool level) {
    interrupting = level;
    interrupt_changed.notify(sc_core::SC_ZERO_TIME);
  }

  void fail(std::uint64_t error, std::uint64_t address, const std::string& message) {
    registers.error = error;
    registers.error_address = address;
    fault = message;
  }

  bool check_layout();
  RunResult simulate(tlm::tlm_fw_transport_if<>& target, const PlatformClock& clock);
  void run(tlm::tlm_fw_transport_if<>& target);

  Architecture architecture;
  Job job;
  std::optional<std::uint64_t> max_cycles;
  std::vector<BufferData> initial;

  ControlRegisters registers;
  std::optional<Result> result;
  std::string fault;
  bool interrupting = false;
  sc_core::sc_event started;
  sc_core::sc_event interrupt_changed;
};

bool Accelerator::Parts::check_layout() {
  const std::vector<std::uint64_t>& bases = registers.bases;
  const std::vector<std::uint64_t>& sizes = registers.sizes;
  const auto refuse = [&](std::size_t i, const std::string& cause) {
    fail(registers::kLayoutError, bases[i],
         fmt::format("buffer '{}' at {:#x} {}", initial[i].name, bases[i], cause));
    return false;
  };
  for (std::size_t i = 0; i < bases.size(); ++i) {
    if (sizes[i] == 0) continue;
    if (bases[i] + (sizes[i] - 1) < bases[i]) return refuse(i, "passes the last address");
    for (std::size_t j = 0; j < i; ++j) {
      if (sizes[j] > 0 && (bases[i] - bases[j] < sizes[j] || bases[j] - bases[i] < sizes[i]))
        return refuse(i, fmt::format("overlaps buffer '{}'", initial[j].name));
    }
  }
  return true;
}

RunResult Accelerator::Parts::simulate(tlm::tlm_fw_transport_if<>& target,
                                       const PlatformClock& clock) {
  std::vector<Buffer> buffers = job.memory();
  buffers.resize(initial.size());  // the compiler's stay inside the accelerator
  PlatformMemory outside(target, clock, architecture, buffers, registers.bases);
  const Cycle loading = outside.load();
  for (const Buffer& buffer : buffers) {
    job.hashes["buffer:" + buffer.name] =
        content_hash({reinterpret_cast<const char*>(buffer.bytes.data()), buffer.bytes.size()});
  }
  RunResult found{job.workload.name, job.workload.parameters, job.hashes, architecture};
  add_copying(found, "copy-in", loading, cause_named("idle"));

  std::optional<InexactHardware> hardware = inexact_hardware(architecture);
  run_launches(job,
               {.max_cycles = max_cycles,
                .external_memory = &outside,
                .inexact = hardware ? &*hardware : nullptr},
               found);
  add_copying(found, "write-back", outside.write_back(found.total.cycles - loading),
              cause_named("drain"));
  found.add_findings(job);
  return found;
}

void Accelerator::Parts::run(tlm::tlm_fw_transport_if<>& target) {
  const PlatformClock clock(architecture.real("clock_ghz"));
  const auto found = std::make_shared<Result::Parts>();
  try {
    if (check_layout()) {
      found->study = study({}, {}, {}, [&](const auto&) { return simulate(target, clock); });
    }
  } catch (const BusError& error) {
    fail(registers::kBusError, error.address, error.what());
  } catch (const ProgramFault& error) {
    fail(registers::kProgramError, 0, error.what());
  } catch (const InputError& error) {  // such as a kernel that this machine cannot hold
    fail(registers::kProgramError, 0, error.what());
  }
  const bool done = registers.error == registers::kNoError;
  const Cycle cycles =
      done ? found->study.result.total.cycles : clock.cycle_at(sc_core::sc_time_stamp());
  // Even a run that takes no time lets the interrupt fall before it rises again.
  sc_core::wait(clock.time_until(cycles));
  if (done) result.emplace(found);
  registers.cycles = cycles;
  registers.status = done ? registers::kDone : registers::kFault;
  set_interrupt(true);
}

Accelerator::Accelerator(const sc_core::sc_module_name& name, const std::string& workload,
                         const Setup& setup)
    : sc_module(name), parts_(with_public_errors([&] {
        if (setup.mode != Setup::Mode::timed || !setup.trace.empty())
          throw InputError("an accelerator runs only in timed mode, and records no trace");
        return std::make_unique<Parts>(workload, setup);
      })) {
  control.register_b_transport(this, &Accelerator::transport);
  control.register_transport_dbg(this, &Accelerator::transport_debug);
  SC_HAS_PROCESS(Accelerator);
  SC_THREAD(serve);
  set_stack_size(kStackBytes);
  SC_METHOD(drive_interrupt);
  sensitive << parts_->interrupt_changed;
}

Accelerator::~Accelerator() = default;

const std::vector<BufferData>& Accelerator::buffers() const { return parts_->initial; }
std::optional<Result> Accelerator::result() const { return parts_->result; }
std::string Accelerator::fault() const {
  return parts_->registers.status == registers::kFault ? parts_->fault : "";
}

void Accelerator::transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  ControlRegisters& file = parts_->registers;
  if (payload.get_byte_enable_ptr() != nullptr) {
    payload.set_response_status(tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
  } else if (payload.get_streaming_width() < payload.get_data_length()) {
    payload.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
  } else {
    payload.set_response_status(file.access(payload));
  }
  const std::uint64_t command = std::exchange(file.command, 0);
  if (command != 0) parts_->set_interrupt(false);
  if ((command & registers::kStart) == 0) return;
  file.status = registers::kBusy;
  file.cycles = 0;
  parts_->fail(registers::kNoError, 0, "");
  parts_->result.reset();
  parts_->started.notify(delay);
}

unsigned Accelerator::transport_debug(tlm::tlm_generic_payload& payload) {
  const bool read = payload.is_read() && parts_->registers.access(payload) == tlm::TLM_OK_RESPONSE;
  return read ? payload.get_data_length() : 0;
}

void Accelerator::serve() {
  while (true) {
    wait(parts_->started);
    parts_->run(*memory.operator->());
  }
}

void Accelerator::drive_interrupt() { interrupt.write(parts_->interrupting); }

}  // namespace hdcsim
