#!/usr/bin/env bash
# type_names.sh [ROOT]: checks that no two headers define a type of the same name. The compiler
# cannot see that, and the linker would silently give one type the other's functions.
set -euo pipefail
cd "${1:-$(dirname "$0")/../..}"

# shellcheck disable=SC2016 # the dollars are awk's
find base include isa models sim tests traces workloads -name '*.hpp' -exec awk '
  FNR == 1 { space = "" }
  /^namespace [a-z_:]+ \{/ && space == "" { space = $2 }
  /^(class|struct) [A-Za-z0-9_]+ (\{|: |final)/ {
    name = space "::" $2
    if (name in first && first[name] != FILENAME) {
      print FILENAME ":" FNR ": " name " is also defined in " first[name] > "/dev/stderr"
      status = 1
    }
    first[name] = FILENAME
  }
  END { exit status }' {} +
