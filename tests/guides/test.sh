#!/bin/sh
# Sets up what the guides ask their reader to install, outside the checkout, and runs their examples.
set -eu

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset LD_PRELOAD MAKEFLAGS

"${SYSTEM_PYTHON:-/usr/bin/python3}" -m venv "$scratch/env"
"$scratch/env/bin/pip" install --quiet --disable-pip-version-check --no-compile ./python numpy==2.4.6 pyopencl==2026.1.5

tree=$scratch/tree
cp -a build/stage-clblast "$tree"

# The guides' commands stay short, but their programs must build without a warning.
for compiler in cc c++; do
    printf '#!/bin/sh\nexec %s -Wall -Wextra -Werror "$@"\n' "$(command -v $compiler)" >"$tree/bin/$compiler"
    chmod +x "$tree/bin/$compiler"
done

# The variables are those that the manual gives for a tree that is not installed.
eval "$(grep '^export ' docs/reference/install.md)"
# The Rust guide needs no installed library, and crates/rust/tests/from-git.sh runs it.
guides=$(find docs/guides -name '*.md' ! -name rust.md | sort)
# Unbuffered, Python's output and errors arrive in the order that a terminal shows.
PATH=$scratch/env/bin:$PATH PYTHONUNBUFFERED=1 CLBLAS_CACHE_PATH='' python3 tests/guides/run.py $guides
