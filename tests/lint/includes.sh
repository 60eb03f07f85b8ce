#!/usr/bin/env bash
# includes.sh [ROOT]: checks that each folder includes only what it may, and none in a circle.
set -euo pipefail
cd "${1:-$(dirname "$0")/../..}"

# A folder may include itself and those before it. Those that one star matches are equals.
readonly layers=(
  base
  isa/numbers isa isa/execution isa/instructions isa/assembler isa/analysis
  models/kernel models/physical 'models/units/*' models/memory models/machine
  traces traces/recorded
  workloads/data workloads/compiler/graph workloads/compiler/language workloads/compiler/plan
  workloads/compiler/emit workloads/compiler workloads/job workloads/reference workloads/hosts 'workloads/shipped/*'
  sim/run sim/report 'sim/tools/*' sim/embedding sim/cli
  tests/support 'tests/*'
)

# Sets `layer` to a path's position among the layers, or fails if it has none.
find_layer() {
  for layer in "${!layers[@]}"; do
    # shellcheck disable=SC2053 # the right side is a pattern
    if [[ ${1%/*} == ${layers[layer]} ]]; then return; fi
  done
  return 1
}

is_reference() { [[ $1 =~ ^workloads/(reference/|shipped/[^/]*/reference\.) ]]; }

# may_include FILE HEADER
may_include() {
  case $2 in
    ../* | ./* | */../*) return 1 ;;
    systemc* | sysc/* | tlm | tlm.h | tlm_*)
      [[ $1 =~ ^(models|sim|tests|examples)/ || $1 =~ ^include/hdcsim/(accelerator|any_width|module)\.hpp$ ]]
      return
      ;;
    hdcsim/reference.h | include/hdcsim/reference.h) [[ ! $1 =~ ^(base|isa|models|traces)/ ]]; return ;;
    include/hdcsim/module.hpp) [[ $1 =~ ^(models|sim/embedding|tests)/ ]]; return ;;
    hdcsim/* | include/*) [[ $1 =~ ^(sim/embedding|include|tests|examples)/ ]]; return ;;
    # Users need not have our libraries' headers.
    fmt/* | nlohmann/* | boost/* | toml++/*) [[ ! $1 =~ ^(include|examples)/ ]]; return ;;
    base/* | isa/* | models/* | sim/* | tests/* | traces/* | workloads/*) ;;
    *) return 0 ;;
  esac
  local layer own
  find_layer "$1" && own=$layer && find_layer "$2" && ((layer <= own)) || return 1
  # A reference that shared code with the simulator would share its bugs.
  if is_reference "$1" && ! is_reference "$2"; then return 1; fi
  case $1 in
    # Timing never sees the semantics of instructions.
    models/*) [[ $2 =~ ^(base/|models/|isa/numbers/|isa/[^/]*$) ]] ;;
    traces/*) [[ $2 != models/* ]] ;;
    workloads/shipped/*) [[ ${2%/*} == "${1%/*}" || ! $2 =~ ^(models|traces|workloads/shipped)/ ]] ;;
    workloads/*) [[ ! $2 =~ ^(models|traces)/ ]] ;;
    sim/report/*) [[ $2 =~ ^(base|sim/report)/ ]] ;;
  esac
}

status=0 edges=''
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
    edges+="${file%/*} ${header%/*}"$'\n'
  done < <(grep -rnoE --include='*.[ch]pp' --include='*.[ch]' --include='*.cu' --include='*.inc' \
    '^\s*#\s*include\s*["<][^">]+[">]' "$folder")
done
tsort <<<"$edges" >/dev/null || status=1
exit $status
