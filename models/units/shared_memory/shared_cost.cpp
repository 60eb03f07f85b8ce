// Shared memory's hardware.
#include <cmath>

#include "models/physical/bill.hpp"
#include "models/units/shared_memory/access_kinds.hpp"

namespace hdcsim {

void describe_shared_memory(Bill& bill) {
  if (bill.size("shared.bytes") == 0) return;
  const double banks = bill.size("shared.banks");
  const double word = 8 * bill.size("shared.bank_bytes");
  const Memory bank = bill.sram(bill.size("shared.bytes") / banks, word);
  const Circuit crossbar =
      bill.network(banks, word) + bill.wires(banks * word, side_mm(banks * bank) - side_mm(bank));
  bill.charge("shared.words_read", bank.picojoules + crossbar.picojoules / banks);
  bill.charge("shared.words_written", bank.write_picojoules + crossbar.picojoules / banks);

  const double round_trip =
      bank.nanoseconds + 2 * (crossbar.nanoseconds + bill.wires(1, bill.cluster_mm).nanoseconds);
  const Circuit control = bill.gates(20 * banks, 2);
  const Circuit conflicts = bill.gates(4 * banks * std::log2(2 * banks), std::log2(2 * banks));
  Circuit all = banks * bank + 2 * crossbar +
                bill.within("load_store.shared_interval", conflicts, 0) +
                bill.within("load_store.pass_interval", conflicts, 0);
  std::vector<Circuit> beside_a_bank{{}};
  for (const SharedAccessKind& kind : shared_access_kinds()) {
    const double pause = bill.size(kind.key + ".interval") + bill.size(kind.key + ".overhead");
    all = all + bill.within(kind.key + ".latency", control, 0, round_trip) +
          bill.within(pause, kind.key + ".interval", control, 0);
    if (kind.methods.empty()) continue;
    // The result of one pass must be there for the next. A loop does its arithmetic in the core.
    Circuit step = kind.key.ends_with("cas") || bill.is(kind.key + ".method", "loop")
                       ? bill.comparator(32)
                       : bill.adder(32);
    if (kind.key.ends_with("float_add") && !bill.is(kind.key + ".method", "loop"))
      step = bill.network(32, 1).then(step) + bill.float_adder(24).taking(0);
    if (bill.is(kind.key + ".method", "merged"))
      step = step + (std::log2(2 * banks) * (step + bill.comparator(16))).taking(0);
    beside_a_bank.push_back(bill.within(kind.key + ".passes", step, 0));
  }
  bill.in_each_cluster(all + banks * std::max(word / 32, 1.0) * bill.merged(beside_a_bank));
}

}  // namespace hdcsim
