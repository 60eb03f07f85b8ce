// Times a recorded or written trace on a machine: the library behind `hdcsim replay`.
#pragma once

#include <filesystem>

#include "sim/run/run.hpp"
#include "traces/access_trace.hpp"
#include "traces/memory_trace.hpp"

namespace hdcsim {

/// The machine's shared memory is made as large as the addresses need.
RunResult replay(const AccessTrace& trace, Architecture architecture,
                 const RunOptions& options = {});

/// Whether an operand that may be a workload or a trace is a trace: any file, but for a workload
/// file, assembly, or one with a shipped workload's name.
bool is_trace(const std::filesystem::path& path);

/// A recorded trace, an .access file, or a DRAM simulator's trace. Throws InputError.
RunResult replay(const std::filesystem::path& trace, const Architecture& architecture,
                 const RunOptions& options = {});

/// Its metrics are the finish time, bandwidth, read latency and row hits.
RunResult replay(const MemoryTrace& trace, const Architecture& architecture,
                 const RunOptions& options = {});

}  // namespace hdcsim
