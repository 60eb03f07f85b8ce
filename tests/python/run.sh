#!/usr/bin/env bash
# run.sh [ARG...]: runs pytest in the environment that `./dev python` makes, or skips without it.
set -euo pipefail
cd "$(dirname "$0")/../.."
if [[ ! -x build/venv/bin/python ]]; then
  echo "there is no build/venv; run ./dev python"
  exit 77
fi
exec build/venv/bin/python -B -m pytest -q "$@"
