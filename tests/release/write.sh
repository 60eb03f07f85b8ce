#!/usr/bin/env bash
# write.sh HDCSIM FOLDER: has a release's program write the files that later ones must open.
# FOLDER holds the files written by hand, commands.txt among them. Never run it on an old folder.
set -euo pipefail
hdcsim=$(realpath "$1")
cd "$2"

for check in file native host; do "$hdcsim" new $check --check $check; done
cc -shared -fPIC -o native/every_name.so native/every_name.c
"$hdcsim" show edge >shown.toml
"$hdcsim" run file --trace file.trace

mkdir results
while read -r name line; do
  read -ra words <<<"$line"
  # One line each, since nobody reads them.
  "$hdcsim" "${words[@]}" --json - | sed 's/^ *//' | tr -d '\n' >"results/$name.json"
done <commands.txt
rm native/*.so

read -ra sweep <sweep.txt
"$hdcsim" "${sweep[@]}" --out finished
"$hdcsim" "${sweep[@]}" --out half-finished --rows 0,3
