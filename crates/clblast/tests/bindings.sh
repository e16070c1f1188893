#!/bin/sh
# Two Python libraries that were written for CLBlast, with their own tests.
. "$(dirname "$0")/common.sh"

# Debian's, which sees Debian's packages.
python=${SYSTEM_PYTHON:-/usr/bin/python3}

# calls_us ROUTINE COMMAND...: the command succeeds, and the profile shows that ROUTINE ran here.
calls_us() {
    routine=$1
    shift
    quietly env CLBLAS_PROFILE=1 "$@"
    grep -q "^$routine " log || { cat log; fail "$routine was not called by: $*"; }
}

echo "== pyclblast, built against the staged tree"
quietly "$python" -m venv --system-site-packages --without-pip environment
pip() { quietly environment/bin/python -m pip --disable-pip-version-check "$@"; }
pip install scikit-build-core==0.11.6 cython==3.0.12
export PATH="$scratch/environment/bin:$PATH" CLBLAST_ROOT="$STAGE"
pip download --no-deps --no-build-isolation --no-binary pyclblast pyclblast==1.4.0
tar -xzf pyclblast-1.4.0.tar.gz --exclude pyclblast.cpp
# The archive has a stale translation of its Cython source. Unoptimised, it builds in a third of the time.
pip install --no-deps --no-build-isolation --config-settings cmake.build-type=None ./pyclblast-1.4.0
calls_us clblasCgemm LD_LIBRARY_PATH="$STAGE/lib" PYOPENCL_CTX=0 python -m unittest discover -s pyclblast-1.4.0/test
grep '^Ran 3 tests' log || fail "pyclblast did not run its 3 tests"

echo "== pygpu"
# It would also take libclBLAS.so, so it is shown libclblast.so alone.
mkdir only-clblast
ln -s "$ours" only-clblast/libclblast.so
ln -s "$STAGE/lib/libclBLAS.so.2" only-clblast/
calls_us clblasDger LD_LIBRARY_PATH="$scratch/only-clblast" DEVICE=opencl0:0 LD_DEBUG=bindings LD_DEBUG_OUTPUT=bindings \
    "$python" -m pytest -q -p no:cacheprovider --pyargs pygpu.tests.test_blas
grep -q 'binding file .*only-clblast/libclblast.so .*`clblasDger' bindings.* || fail "pygpu did not go through libclblast"
grep '^[0-9]* passed in' log || { cat log; fail "pygpu skipped some of its tests"; }
