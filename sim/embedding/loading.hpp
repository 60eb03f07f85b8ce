// Between the public types and the simulator's own.
#pragma once

#include <hdcsim/hdcsim.hpp>

#include "base/file_ledger.hpp"
#include "sim/tools/profile/analysis.hpp"

namespace hdcsim {

struct Result::Parts {
  Study study;
  std::optional<Job> job;  ///< with the buffers, if the run computed values
};

Architecture architecture_of(const Setup& setup);
/// With the setup's inputs in its buffers.
Job job_of(const std::string& workload, const Setup& setup, bool inputs_known = true);

/// The workload's own, without the compiler's.
std::vector<BufferData> buffers_of(const Job& job);

/// Calls `body` with a ledger of its own, and turns the simulator's errors into the public one.
template <class Body>
auto with_public_errors(Body body) {
  try {
    FileLedger files;
    return body();
  } catch (const InputError& error) {
    throw Error(Error::Kind::bad_input, error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    throw Error(Error::Kind::bad_input, error.what());
  } catch (const ProgramFault& fault) {
    throw Error(Error::Kind::fault, fault.what());
  }
}

}  // namespace hdcsim
