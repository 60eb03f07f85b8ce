#!/usr/bin/env bash
# Builds the probes and runs them on an H100: see docs/accuracy.md.
set -euo pipefail

if (($# < 1)); then
  echo "usage: $0 OUTPUT_FOLDER [units] [shared_memory] [control] [global_memory] [chip_memory] [kernels] [blind]" >&2
  exit 2
fi
root=$(realpath "$(dirname "$0")/../..")
output=$1
shift
probes=("$@")
((${#probes[@]})) || probes=(units shared_memory control global_memory chip_memory kernels blind)
programs=$(mktemp -d)
trap 'rm -r "$programs"' EXIT
mkdir -p "$output"

nvidia-smi --query-gpu=name,driver_version,clocks.max.sm,clocks.max.memory --format=csv
for probe in "${probes[@]}"; do
  program=$programs/$probe
  nvcc -std=c++20 -O3 -arch=sm_90 -I "$root" -o "$program" "$root/tests/probes/$probe.cu"
  cuobjdump --dump-sass "$program" | grep -v '^\s*/\* 0x' | gzip >"$output/$probe.sass.gz"
  case $probe in
  units)
    "$program" more >"$output/h100_units_more.csv"
    "$program" regular >"$output/h100_units.csv"
    ;;
  shared_memory)
    "$program" irregular >"$output/h100_shared_memory_irregular.csv"
    "$program" regular >"$output/h100_shared_memory.csv"
    ;;
  blind)
    "$program" >"$output/h100_blind.csv"
    "$program" chip >"$output/h100_blind_chip.csv"
    ;;
  *) (cd "$root/sim/validation/probes" && "$program") >"$output/h100_$probe.csv" ;;
  esac
done
