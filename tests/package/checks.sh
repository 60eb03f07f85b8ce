#!/usr/bin/env bash
# Sourced by the tests in this folder, which then work in an empty folder of their own.
set -euo pipefail
# shellcheck disable=SC2034 # the tests use it
source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset HDCSIM_DATA_DIR

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# expect STATUS PHRASE COMMAND...
expect() {
  local status=0 output
  output=$("${@:3}" 2>&1) || status=$?
  [[ $status == "$1" && $output == *"$2"* ]] ||
    fail "'${*:3}' should end with status $1 and say '$2', but gave $status:"$'\n'"$output"
}
