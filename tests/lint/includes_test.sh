#!/usr/bin/env bash
# Each rule of includes.sh lets a right include through and stops a wrong one.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

count=0
while read -r expected file header; do
  root=$scratch/$((++count))
  mkdir -p "$root/${file%/*}"
  echo "#include $header" >"$root/$file"
  actual=allowed
  report=$("$(dirname "$0")/includes.sh" "$root" 2>&1) || actual=refused
  if [[ $actual != "$expected" || ($actual == refused && $report != "$file:1: may not"*) ]]; then
    echo "$file including $header should be $expected, but was $actual: $report"
    exit 1
  fi
done <<'CASES'
allowed isa/a.cpp "base/b.hpp"
allowed isa/a.cpp <vector>
refused base/a.cpp "isa/b.hpp"
refused isa/a.cpp "models/kernel/b.hpp"
refused isa/a.cpp <models/kernel/b.hpp>
refused isa/a.cpp "../models/kernel/b.hpp"
refused isa/a.hpp <systemc>
allowed isa/assembler/a.cpp "isa/instructions/b.hpp"
refused isa/instructions/a.cpp "isa/assembler/b.hpp"
refused isa/unlisted/a.cpp "isa/b.hpp"
allowed models/kernel/a.cpp <systemc>
allowed models/kernel/a.cpp "isa/b.hpp"
allowed models/kernel/a.cpp "isa/numbers/b.hpp"
refused models/kernel/a.cpp "isa/execution/b.hpp"
refused models/kernel/a.cpp "models/units/a/b.hpp"
allowed models/units/a/a.cpp "models/units/b/b.hpp"
refused models/units/a/a.cpp "models/machine/b.hpp"
refused models/machine/a.cpp "sim/run/b.hpp"
allowed traces/a.cpp "isa/b.hpp"
refused traces/a.cpp "models/kernel/b.hpp"
allowed workloads/hosts/a.cpp "workloads/reference/b.hpp"
refused workloads/job/a.cpp "traces/b.hpp"
refused workloads/job/a.cpp <tlm>
allowed workloads/reference/a.cpp "workloads/reference/b.hpp"
refused workloads/reference/a.cpp "isa/numbers/b.hpp"
refused workloads/reference/a.cpp "workloads/data/b.hpp"
allowed workloads/shipped/a/host.cpp "workloads/shipped/a/reference.hpp"
refused workloads/shipped/a/host.cpp "workloads/shipped/b/reference.hpp"
refused workloads/shipped/a/reference.cpp "workloads/job/b.hpp"
allowed sim/run/a.cpp "models/machine/b.hpp"
refused sim/run/a.cpp "sim/tools/a/b.hpp"
refused sim/report/a.cpp "sim/run/b.hpp"
refused sim/cli/a.cpp "tests/support/b.hpp"
allowed tests/sim/a.cpp "sim/cli/b.hpp"
allowed include/hdcsim/accelerator.hpp <tlm>
allowed include/hdcsim/accelerator.hpp <hdcsim/hdcsim.hpp>
refused include/hdcsim/hdcsim.hpp <systemc>
refused include/hdcsim/hdcsim.hpp <fmt/core.h>
refused include/hdcsim/hdcsim.hpp "sim/run/run.hpp"
allowed examples/a/a.cpp <hdcsim/hdcsim.hpp>
refused examples/a/a.cpp "sim/run/run.hpp"
allowed sim/embedding/a.cpp <hdcsim/hdcsim.hpp>
refused sim/run/a.cpp <hdcsim/hdcsim.hpp>
allowed workloads/job/a.cpp <hdcsim/reference.h>
refused models/kernel/a.cpp <hdcsim/reference.h>
CASES

mkdir -p "$scratch"/circle/sim/tools/{a,b}
echo '#include "sim/tools/b/b.hpp"' >"$scratch/circle/sim/tools/a/a.hpp"
"$(dirname "$0")/includes.sh" "$scratch/circle"
echo '#include "sim/tools/a/a.hpp"' >"$scratch/circle/sim/tools/b/b.hpp"
if "$(dirname "$0")/includes.sh" "$scratch/circle" 2>/dev/null; then
  echo "two folders that include each other were allowed"
  exit 1
fi
echo "$count cases passed"
