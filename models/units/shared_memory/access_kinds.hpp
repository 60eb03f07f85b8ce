// The kinds of access that shared memory has parameters for.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hdcsim {

class Bill;

struct SharedAccessKind {
  std::string key;
  std::string what;
  std::vector<std::string> methods;  ///< the default first; none if it is no atomic
  std::int64_t passes;
  std::int64_t latency;
};

/// In the order of AccessKind.
inline std::vector<SharedAccessKind> shared_access_kinds() {
  return {{"shared.load", "a load", {}, 1, 8},
          {"shared.store", "a store", {}, 1, 8},
          {"shared.atomic", "an integer atomic", {"serial", "merged", "loop"}, 1, 10},
          {"shared.count", "`vatom.count`", {"serial", "merged", "loop"}, 1, 10},
          {"shared.cas", "a compare-and-swap", {"serial", "merged", "loop"}, 2, 10},
          {"shared.float_add", "a float atomic add", {"serial", "merged", "loop"}, 2, 14}};
}

void describe_shared_memory(Bill& bill);

}  // namespace hdcsim
