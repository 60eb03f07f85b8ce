// An input is an access trace after the letter `a`, and a DRAM simulator's trace after any other.
#include "tests/fuzz/brief_replay.hpp"
#include "traces/access_trace.hpp"
#include "traces/memory_trace.hpp"

namespace hdcsim::fuzz {
namespace {

void read_requests(std::string_view text) {
  const MemoryTrace trace(text, "input");
  std::string exported;
  for (const MemoryRequest& request : trace.requests())
    exported += request_line(request, trace.dialect());
  require(MemoryTrace(exported, "exported").requests() == trace.requests(),
          "exported requests read back");
  replay_briefly(*trace.source(1.5));
}

void read(std::string_view input) {
  if (input.empty()) return;
  if (input[0] != 'a') return read_requests(input.substr(1));
  const AccessTrace trace(input.substr(1), "input.access");
  replay_briefly(*trace.source());
}

Inputs seeds() {
  Inputs all;
  for (const std::string operation :
       {"load", "store!", "add.u32", "add.f32", "cas.u64!", "count.u32"}) {
    all.push_back("a# comment\n0 " + operation + " shared 0 8 16");
    all.back() += "\n1 " + operation + " global 0x100\n1 load! shared 4\n";
  }
  for (const Dialect dialect : {Dialect::ramulator1, Dialect::ramulator2, Dialect::dramsim3})
    all.push_back("d" + request_line({0x40, 1, false}, dialect) +
                  request_line({0x1000, 30, true}, dialect));
  return all;
}

}  // namespace

Target text_traces() { return {read, seeds}; }

}  // namespace hdcsim::fuzz
