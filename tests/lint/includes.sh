#!/usr/bin/env bash
# includes.sh [ROOT]: checks that each folder includes only what it may.
set -euo pipefail
cd "${1:-$(dirname "$0")/../..}"

# may_include FILE HEADER
may_include() {
  case $2 in
    ../* | ./* | */../*) return 1 ;;
    systemc* | sysc/* | tlm | tlm.h | tlm_*)
      [[ $1 =~ ^(models|sim|tests|examples)/ || $1 == include/hdcsim/accelerator.hpp ]]
      return
      ;;
    hdcsim/reference.h | include/hdcsim/reference.h) [[ ! $1 =~ ^(isa|models|traces)/ ]]; return ;;
    hdcsim/* | include/*) [[ $1 =~ ^(sim/embedding|include|tests|examples)/ ]]; return ;;
    # Users need not have our libraries' headers.
    fmt/* | nlohmann/* | boost/* | toml++/*) [[ ! $1 =~ ^(include|examples)/ ]]; return ;;
    isa/* | models/* | sim/* | tests/* | traces/* | workloads/*) ;;
    *) return 0 ;;
  esac
  case $1 in
    isa/*) [[ $2 == isa/* ]] ;;
    # Timing never sees the semantics of instructions.
    models/*) [[ $2 =~ ^(models/|isa/io/|isa/numbers/|isa/[^/]*$) ]] ;;
    traces/*) [[ $2 =~ ^(traces|isa)/ ]] ;;
    # A reference that shared code with the simulator would share its bugs.
    workloads/reference/*) [[ $2 == workloads/reference/* ]] ;;
    workloads/*) [[ $2 =~ ^(workloads|isa)/ ]] ;;
    sim/*) [[ $2 != tests/* ]] ;;
    # These are installed, and the inner headers are not.
    include/* | examples/*) return 1 ;;
  esac
}

status=0
for folder in base examples include isa models sim tests traces workloads; do
  [[ -d $folder ]] || continue
  while IFS=: read -r file line text; do
    header=${text#*[\"<]}
    header=${header%[\">]}
    # A path relative to the including file would hide which folder it reaches.
    if [[ $text == *\"* && $header == */* && -e ${file%/*}/$header ]] ||
      ! may_include "$file" "$header"; then
      echo "$file:$line: may not include $header" >&2
      status=1
    fi
  done < <(grep -rnoE --include='*.[ch]pp' --include='*.[ch]' --include='*.cu' --include='*.inc' \
    '^\s*#\s*include\s*["<][^">]+[">]' "$folder")
done
exit $status
