#!/usr/bin/env bash
# Runs the tutorial's commands with the hdcsim on the PATH. They must print the lines that the page
# shows, in order; there, `...` stands for the rest of a line.
# shellcheck source-path=SCRIPTDIR source=checks.sh
source "$(dirname "$0")/checks.sh"

blocks() {
  awk -v opening="\`\`\`$1" '/^```/ { inside = $0 == opening; next } inside' \
    "$source_dir/docs/tutorial.md"
}

# One command is meant to fail, so it is the output that is judged.
blocks sh >commands
sh commands >output 2>errors || fail "the last command failed: $(<errors)"
[[ $(<errors) == "hdcsim: wrong result"* && $(wc -l <errors) == 1 ]] ||
  fail "only the kernel with the bug should be complained of: $(<errors)"

mapfile -t shown < <(blocks text)
((${#shown[@]} > 0)) || fail "the page shows no output"
found=0
while IFS= read -r line && ((found < ${#shown[@]})); do
  wanted=${shown[found]}
  if [[ $line == "$wanted" || ($wanted == *... && $line == "${wanted%...}"*) ]]; then ((++found)); fi
done <output
((found == ${#shown[@]})) || fail "this was not printed: ${shown[found]}"$'\n'"$(<output)"
