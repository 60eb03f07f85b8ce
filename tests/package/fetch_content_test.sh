#!/usr/bin/env bash
# Builds the library example with hdcsim fetched from a git URL, as of the last commit.
# shellcheck source-path=SCRIPTDIR source=checks.sh
source "$(dirname "$0")/checks.sh"

if [[ ! -e $source_dir/.git ]] || ! commit=$(git -C "$source_dir" rev-parse HEAD); then
  echo "skipped: needs git and a repository"
  exit 77
fi
expect 0 '' cmake -G Ninja -S "$source_dir/examples/library" -B build \
  -DHDCSIM_URL="file://$source_dir" -DHDCSIM_TAG="$commit" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON

# Nothing of our own build reaches the parent.
grep -qx 'CMAKE_BUILD_TYPE:STRING=' build/CMakeCache.txt || fail "the build type was set"
if grep -e -Werror -e hdcsim_tests build/compile_commands.json; then fail "these leaked"; fi
command=$(grep '"command".*widths\.cpp' build/compile_commands.json)
[[ ! $command =~ \ -(W|f|O|std=.*20) ]] || fail "our options leaked: $command"

expect 0 '' cmake --build build --parallel "${HDCSIM_JOBS:-$(nproc)}"
expect 0 'y[3] = 10' build/widths

# The parent installs only its own program, which then leaves the fetched sources alone.
expect 0 '' cmake --install build --prefix "$scratch/prefix"
[[ $(find prefix -type f) == prefix/bin/widths ]] || fail "more than the example was installed"
expect 2 'cannot find the shipped files' prefix/bin/widths

expect 0 '' cmake -B build -S "$source_dir/examples/library" -DHDCSIM_INSTALL=ON
expect 0 '' cmake --build build --parallel "${HDCSIM_JOBS:-$(nproc)}"
expect 0 '' cmake --install build --prefix "$scratch/prefix"
expect 0 'y[3] = 10' prefix/bin/widths
