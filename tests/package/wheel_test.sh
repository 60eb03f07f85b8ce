#!/usr/bin/env bash
# Installs the wheel, and then the last commit by its git URL, and runs the README's example on each.
# shellcheck source-path=SCRIPTDIR source=checks.sh
source "$(dirname "$0")/checks.sh"

expect 0 '' "$source_dir/dev" package
# shellcheck disable=SC2016 # the backticks are Markdown's
sed -n '/^```python/,/^```$/{/^```/!p}' "$source_dir/README.md" >example.py
lender=$("$source_dir/build/venv/bin/python" -c 'import site; print(site.getsitepackages()[0])')

for package in "$source_dir"/build/hdcsim-*.whl "git+file://$source_dir"; do
  expect 0 '' "$source_dir/build/venv/bin/python" -m venv --clear env
  expect 0 '' env/bin/pip install "$package"
  expect 0 'True' env/bin/python -c 'import hdcsim; print(hdcsim.run("histogram").passed)'
  expect 1 'recording needs PyTorch' env/bin/python -c 'import hdcsim; hdcsim.record()'
  expect 0 "$scratch/env/lib" env/bin/hdcsim show gemm
  site=$(echo env/lib/python3.??/site-packages)
  if ldd "$site/hdcsim/bin/hdcsim" | grep -Ev "$scratch|vdso|ld-linux|lib(c|m|gcc_s|stdc\+\+)\.so"; then
    fail "those libraries are not the wheel's own"
  fi
  # PyTorch is borrowed, as it takes gigabytes.
  echo "$lender" >"$site/torch.pth"
  expect 0 'passed' env/bin/python example.py
done
