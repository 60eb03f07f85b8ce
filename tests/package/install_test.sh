#!/usr/bin/env bash
# install_test.sh BUILD: installs, moves the installation, and uses it as a user would.
# shellcheck source-path=SCRIPTDIR source=checks.sh
source "$(dirname "$0")/checks.sh"
build=$1

# Installing replaces the list of files that a real installation left.
if [[ -e $build/install_manifest.txt ]]; then cp "$build/install_manifest.txt" .; fi
expect 0 '' cmake --install "$build" --prefix "$scratch/first"
if [[ -e install_manifest.txt ]]; then mv install_manifest.txt "$build"; fi
prefix="$scratch/moved here"
mv first "$prefix"
mkdir links
ln -s "$prefix/bin/hdcsim" links/
PATH=$scratch/links:$PATH

if grep -rlF -- "$source_dir" "$prefix/share" "$prefix"/lib*/cmake; then
  fail "those files name the checkout"
fi
[[ -z $(find "$prefix" -type l) ]] || fail "a link was installed"
diff -r --exclude='*.?pp' "$source_dir/workloads/shipped" "$prefix/share/hdcsim/workloads/shipped"
diff -r "$source_dir/workloads/templates" "$prefix/share/hdcsim/workloads/templates"
expect 0 "$prefix/share/hdcsim/workloads/shipped/gemm" hdcsim show gemm
expect 0 "$prefix/share/doc/hdcsim/docs" hdcsim --help
expect 0 '"passed": true' hdcsim run dollar-of-mexico --arch h100-sm --technology 7nm --json -
expect 0 'hypercorex_rtl' hdcsim validate hypercorex_rtl
expect 0 '' "$source_dir/tests/package/follow_tutorial.sh"

# offers LINE WORD: what bash offers at the end of LINE, where it would replace WORD.
offers() {
  COMP_LINE=$1 COMP_POINT=${#1} _hdcsim hdcsim "$2"
  echo "[${COMPREPLY[*]}]"
}
# shellcheck source=/dev/null
source "$prefix/share/bash-completion/completions/hdcsim"
touch samples.csv
expect 0 '[classify]' offers 'hdcsim run cla' cla
expect 0 '[id-level projection]' offers 'hdcsim run classify -p encoder=' ''
expect 0 '[samples.csv]' offers 'hdcsim run classify -p train=sam' sam
expect 0 '[functional timed timing]' offers 'hdcsim run gemm --mode ' ''

expect 0 'Check: passed' hdcsim run "$prefix/share/doc/hdcsim/examples/tensor/dollar-of-mexico"
for example in "$prefix"/share/doc/hdcsim/examples/{library,module,platform}/; do
  expect 0 '' cmake -G Ninja -S "$example" -B "${example}build" -DCMAKE_PREFIX_PATH="$prefix" \
    -DCMAKE_RUNTIME_OUTPUT_DIRECTORY="$scratch/examples"
  expect 0 '' cmake --build "${example}build"
done
expect 0 'y[3] = 10' examples/widths
expect 0 'all predictions agree' examples/offload

# What was written against an earlier release's headers still builds and runs.
for release in "$source_dir"/tests/release/*/; do
  program=program-$(basename "$release")
  expect 0 '' cmake -G Ninja -S "${release}program" -B "$program" -DCMAKE_PREFIX_PATH="$prefix"
  expect 0 '' cmake --build "$program"
  expect 0 'every name works' "$program/every_name" "$release"
done

# Without its data it says so, though the checkout is still there.
mv "$prefix/share/hdcsim" data
expect 2 "there is no workloads/shipped in $prefix/share/hdcsim;" hdcsim list
expect 2 "cannot find the shipped files" examples/widths
expect 0 'hdcsim ' hdcsim --version
expect 0 'classify' env HDCSIM_DATA_DIR=data hdcsim list
expect 0 'y[3] = 10' env HDCSIM_DATA_DIR=data examples/widths
expect 2 "$scratch/nowhere;" env HDCSIM_DATA_DIR=nowhere "$build/hdcsim" list
