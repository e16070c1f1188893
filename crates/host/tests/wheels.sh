#!/bin/sh
# NumPy's and SciPy's wheels, each with a private BLAS under prefixed names, and their own tests.
# shellcheck disable=SC2046 # lists of routines
. "$(dirname "$0")/common.sh"

python=${SYSTEM_PYTHON:-/usr/bin/python3}
quietly "$python" -m pip install --no-compile --target wheels \
    numpy==2.4.6 scipy==1.17.1 scikit-learn==1.8.0 pytest==9.2.0 hypothesis==6.179.0
export PYTHONPATH="$scratch/wheels"

# suite MODULE EXPRESSION
suite() {
    reported "$python" -m pytest -q -p no:cacheprovider --pyargs "$1" -k "$2"
    reject 'clBLAS host:|no device|device failed'
    grep -E '^[0-9]+ passed|^clblas run' log
}

echo "== NumPy's tests of matmul and dot"
# Those that are left out need tens of gigabytes.
suite numpy._core.tests.test_multiarray '(matmul or dot) and not (huge or big_stride)'
expect '^sgemm .* device$' '^dgemm .* device$' '^cgemm .* device$' '^zgemm .* device$' '^dsyrk .* device$'

echo "== NumPy warns of an overflow"
reported "$python" -c 'import numpy; a = numpy.full((40, 40), 1e200); a @ a.copy()'
expect 'overflow encountered in matmul' '^dgemm .*not finite'

echo "== SciPy's tests of level 3"
suite scipy.linalg.tests.test_blas 'gemm or symm or syrk or syr2k or syhe or trmm or trsm'
expect '^dgemm .* device$' '^zher2k .* device$' '^ssymm .* device$' '^dtrmm .* device$' '^ctrsm .* device$'

echo "== 64-bit integers in both interfaces, on the device and after it fails"
build "$tests/calls.c" -o calls
build -shared -fPIC "$tests/faulty_driver.c" -o faulty.so
for format in scipy_%s_64_ scipy_cblas_%s64_; do
    reported ./calls wheels/numpy.libs/libscipy_openblas64_*.so $format 64 2:1-100 $(routines_of s d c z)
    expect '60 of 60 calls'
    reported LD_PRELOAD="$STAGE/lib/libclBLAS-host.so $scratch/faulty.so" FAIL=clEnqueueReadBuffer AFTER=5 \
        ./calls wheels/numpy.libs/libscipy_openblas64_*.so $format 64 1:97-110 dtrsm
    expect 'after the device failed' 'device 0: 4$'
done

export CLBLAS_HOST_MEMORY_MB=auto
linalg=linalg decompositions='solve or inv or lstsq or eigh or svd or qr or lu or chol or det or pinv'
if [ "${EXTENT:-full}" = quick ]; then linalg='not generalized and (TestSolve or TestInv or TestEigh or TestSVD or TestLstsq or TestQR or TestCholesky)'; fi

echo "== NumPy's tests of linalg"
suite numpy.linalg.tests.test_linalg "($linalg) and not (blas64 or sdot_bug or xerbla)"
for routine in gesv potrf geqrf orgqr syevd gesdd gelsd; do expect "^d$routine .* device$"; done
expect '^zheevd .* device$'

echo "== NumPy finds a matrix singular"
reported "$python" -c 'import numpy, pytest; pytest.raises(numpy.linalg.LinAlgError, numpy.linalg.inv, numpy.ones((40, 40)))'
expect '^dgesv .*singular'

echo "== SciPy's tests of Cholesky, LU, QR, eigenvalues and the SVD"
suite scipy.linalg.tests.test_decomp_cholesky cholesky
expect '^dpotrf .* device$' '^dpotrs .* device$'
if [ "${EXTENT:-full}" = full ]; then
    for module in basic decomp decomp_lu; do
        suite scipy.linalg.tests.test_$module "$decompositions"
        expect ' device$'
    done
fi

echo "== scikit-learn"
quietly "$python" "$tests/learning.py" write
reported "$python" "$tests/learning.py" compare
expect '^dpotrf .* device$' '^dpotrs .* device$' '^dtrtrs .* device$' '^dgelsd .* device$' '^dgesdd .* device$' '^dsyevd .* device$'
