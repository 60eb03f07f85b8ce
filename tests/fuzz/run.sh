#!/usr/bin/env bash
# run.sh [SECONDS] [TARGET...]: builds the libFuzzer programs in build-fuzz/ and runs each for so long.
set -euo pipefail
cd "$(dirname "$0")/../.."

readonly all=(assembly data_files hosts recorded_traces settings tensor_programs text_traces)
seconds=60
if [[ ${1:-} =~ ^[0-9]+$ ]]; then
  seconds=$((10#$1))
  shift
fi
(($#)) || set -- "${all[@]}"
for target; do
  if [[ " ${all[*]} " != *" $target "* ]] || ((seconds == 0)); then
    echo "usage: ./dev fuzz [SECONDS] [TARGET...], with seconds from 1 and targets from: ${all[*]}" >&2
    exit 2
  fi
done

export CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1
log=$(cmake -S . -B build-fuzz -G Ninja -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_BUILD_TYPE=Sanitize \
  -DCMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache || true)" \
  -DHDCSIM_WERROR=ON -DHDCSIM_TESTS=ON -DHDCSIM_LIBFUZZER=ON -DHDCSIM_PRECOMPILE=OFF \
  -DCMAKE_CXX_FLAGS='-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer' \
  2>&1) || {
  echo "$log" >&2
  exit 2
}
cmake --build build-fuzz --parallel "${HDCSIM_JOBS:-$(nproc)}" --target "${@/#/fuzz_}" >&2

export LSAN_OPTIONS="suppressions='$PWD/tests/lint/leaks.supp':print_suppressions=0"
export UBSAN_OPTIONS=print_stacktrace=1
status=0
for target; do
  folder=build-fuzz/runs/$target
  mkdir -p "$folder/corpus" "$folder/seeds"
  kept=()
  [[ ! -d tests/fuzz/findings/$target ]] || kept=("tests/fuzz/findings/$target")
  if HDCSIM_FUZZ_SEEDS=$folder/seeds "build-fuzz/tests/fuzz/fuzz_$target" -max_total_time="$seconds" \
    -max_len=8192 -timeout=30 -malloc_limit_mb=1100 -artifact_prefix="$folder/" \
    "$folder/corpus" "$folder/seeds" "${kept[@]}" 2>"$folder/log"; then
    echo "$target: clean; $(grep -E '^#[0-9]+.DONE' "$folder/log")"
  else
    grep -vE '^#[0-9]+|NEW_FUNC|^Base64|^0x' "$folder/log" | tail -n 60 >&2
    echo "$target: FAILED; see $folder/log"
    status=1
  fi
done
exit $status
