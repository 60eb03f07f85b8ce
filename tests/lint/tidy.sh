#!/usr/bin/env bash
# tidy.sh UNIT [FILE...], from the root: runs clang-tidy on what build/lint compiles as one, unless
# it holds none of the files, or the very same input has passed before.
set -euo pipefail
file=$1
shift
stamps=${HDCSIM_LINT_CACHE:-${XDG_CACHE_HOME:-${HOME:-build}/.cache}/hdcsim/lint}

# CMake writes an entry's "command" on the line before its "file".
compile_command() {
  grep -F -B1 "\"file\": \"$file\"" build/lint/compile_commands.json |
    sed -n '/^ *"command": "/{s///; s/",$//; s/\\\(.\)/\1/g; s/ -o [^ ]* -c / /; p; q}'
}

# Everything that decides the result. The files themselves are hashed, because preprocessing would
# drop NOLINT comments. The checkout's own path is left out, so that checkouts share stamps.
fingerprint() {
  local command inputs
  command=$(compile_command) && [[ -n $command ]] || return 1
  inputs=$(cd build/lint && eval "$command -M -MT ''" 2>/dev/null |
    sed 's/^ *://; s/\\$//' | xargs sha1sum) || return 1
  if (($#)) && ! grep -qFf <(printf '/%s\n' "$@") <<<"$inputs"; then return 2; fi
  inputs+=$command$(clang-tidy-19 --version)$(clang-tidy-19 -p build/lint --dump-config "$file")
  echo "${inputs//"$PWD"/}" | cat - "$0" | sha1sum | cut -d ' ' -f 1
}

key=$(fingerprint "$@") || { (($? != 2)) || exit 0; }
if [[ -n $key && -e $stamps/$key ]]; then exit 0; fi

# Held back until the end, so that parallel runs do not interleave.
if ! report=$(clang-tidy-19 -p build/lint --quiet --extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-deprecated-declarations \
  --extra-arg=-Wno-unused-command-line-argument "$file" 2>&1); then
  grep -v ' generated\.$' <<<"$report" >&2
  exit 1
fi
# A file that was edited meanwhile has not been checked.
if [[ -n $key && $key == "$(fingerprint)" ]] && mkdir -p "$stamps" 2>/dev/null; then
  touch "$stamps/$key" || true
fi
