#!/bin/sh
# Builds the source archive and a manylinux wheel in the given folder.
set -eu

package=$(realpath "$(dirname "$0")")
python=${SYSTEM_PYTHON:-/usr/bin/python3}
mkdir -p "$1"
output=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

export PYTHONPATH="$scratch/tools" PATH="$scratch/tools/bin:$PATH" PYTHONDONTWRITEBYTECODE=1 PIP_ROOT_USER_ACTION=ignore
"$python" -m pip install --quiet --disable-pip-version-check --no-compile --no-warn-conflicts --target "$scratch/tools" \
    auditwheel==6.8.2 hatchling==1.33.0 patchelf==0.19.3.0

(cd "$package" && "$python" -m hatchling build --directory "$scratch")

# manylinux promises no OpenCL loader, so auditwheel puts this system's into the wheel. Its licence goes with it.
"$python" - "$scratch"/clblas-*.whl "${LOADER_LICENSE:-/usr/share/doc/ocl-icd-libopencl1/copyright}" <<'END'
import sys, zipfile
with zipfile.ZipFile(sys.argv[1], "a") as wheel:
    wheel.write(sys.argv[2], "clblas.libs/libOpenCL.LICENSE")
END
rm -f "$output"/clblas-*.whl "$output"/clblas-*.tar.gz
"$python" -m auditwheel repair --wheel-dir "$output" "$scratch"/clblas-*.whl
mv "$scratch"/clblas-*.tar.gz "$output"
