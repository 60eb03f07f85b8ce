// What libFuzzer calls. The build names the target in HDCSIM_FUZZ_TARGET.
#include <cstdint>
#include <cstdlib>

#include "base/file.hpp"
#include "tests/fuzz/targets.hpp"

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chose the names

/// Writes the seeds into the folder HDCSIM_FUZZ_SEEDS, if that is set.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  if (const char* folder = std::getenv("HDCSIM_FUZZ_SEEDS")) {
    for (const std::string& seed : hdcsim::fuzz::HDCSIM_FUZZ_TARGET().seeds())
      hdcsim::write_file(std::filesystem::path(folder) / hdcsim::content_hash(seed), seed);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static_cast<void>(
      hdcsim::fuzz::HDCSIM_FUZZ_TARGET().accepts({reinterpret_cast<const char*>(bytes), size}));
  return 0;
}

// NOLINTEND(readability-identifier-naming)
