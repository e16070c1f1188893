#!/bin/sh
# Lints the package, installs its wheel outside the checkout, and tests that. Its arguments go to pytest.
set -eu

package=$(realpath "$(dirname "$0")")
python=${SYSTEM_PYTHON:-/usr/bin/python3}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset LD_LIBRARY_PATH LD_PRELOAD
cd "$scratch"

pip() { "$python" -m pip --quiet --disable-pip-version-check "$@"; }

export PYTHONPATH="$scratch/installed" PYTHONPYCACHEPREFIX="$scratch/bytecode" PIP_ROOT_USER_ACTION=ignore
pip install --no-compile --no-warn-conflicts --target installed \
    auditwheel==6.8.2 hatchling==1.33.0 mako==1.4.3 mypy==2.5.0 numpy==2.4.6 pyopencl==2026.1.5 pytest==9.2.0 ruff==0.17.8 scipy==1.17.1

installed/bin/ruff check --no-cache "$package"
installed/bin/ruff format --no-cache --check "$package"
(cd "$package" && "$python" -m mypy --cache-dir=/dev/null)

for script in tests/guides/run.py crates/host/bench/jobs.py crates/host/tests/learning.py; do
    installed/bin/ruff check --no-cache --config "$package/pyproject.toml" "$package/../$script"
    installed/bin/ruff format --no-cache --check --config "$package/pyproject.toml" "$package/../$script"
done
"$python" -m mypy --cache-dir=/dev/null --strict "$package/../tests/guides/run.py" "$package/../crates/host/bench/jobs.py"

"$package/dist.sh" .
"$python" -m auditwheel show clblas-*.whl | tr '\n' ' ' | grep -o 'consistent with the following platform tag: *"manylinux[^"]*"'
pip install --no-deps --no-index --no-warn-script-location --target wheel clblas-*.whl
PYTHONPATH=$scratch/wheel:$PYTHONPATH
"$python" -m pytest -q -p no:cacheprovider "$package/tests" "$@"
