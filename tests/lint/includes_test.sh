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
allowed isa/a.cpp "isa/io/b.hpp"
allowed isa/a.cpp <vector>
refused isa/a.cpp "models/b.hpp"
refused isa/a.cpp <models/b.hpp>
refused isa/a.cpp "../models/b.hpp"
refused isa/a.hpp <systemc>
allowed models/a.cpp <systemc>
allowed models/a.cpp "isa/b.hpp"
allowed models/a.cpp "isa/numbers/b.hpp"
refused models/a.cpp "isa/execution/b.hpp"
refused models/a.cpp "sim/b.hpp"
allowed traces/a.cpp "isa/b.hpp"
refused traces/a.cpp "models/b.hpp"
allowed workloads/a.cpp "workloads/reference/b.hpp"
refused workloads/a.cpp "traces/b.hpp"
refused workloads/a.cpp <tlm>
allowed workloads/reference/a.cpp "workloads/reference/b.hpp"
refused workloads/reference/a.cpp "isa/numbers/b.hpp"
refused workloads/reference/a.cpp "workloads/data/b.hpp"
allowed sim/a.cpp "models/b.hpp"
refused sim/a.cpp "tests/support/b.hpp"
allowed tests/a.cpp "sim/b.hpp"
allowed include/hdcsim/accelerator.hpp <tlm>
allowed include/hdcsim/accelerator.hpp <hdcsim/hdcsim.hpp>
refused include/hdcsim/hdcsim.hpp <systemc>
refused include/hdcsim/hdcsim.hpp <fmt/core.h>
refused include/hdcsim/hdcsim.hpp "sim/run/run.hpp"
allowed examples/a/a.cpp <hdcsim/hdcsim.hpp>
refused examples/a/a.cpp "sim/run/run.hpp"
allowed sim/embedding/a.cpp <hdcsim/hdcsim.hpp>
refused sim/a.cpp <hdcsim/hdcsim.hpp>
allowed workloads/a.cpp <hdcsim/reference.h>
refused models/a.cpp <hdcsim/reference.h>
CASES
echo "$count cases passed"
