#!/bin/sh
# ScaLAPACK's LU and Cholesky testers on four local ranks, which have two devices between them.
. "$(dirname "$0")/common.sh"

testers=${SCALAPACK_TESTERS:-$system/scalapack/openmpi-tests}
export POCL_DEVICES="pthread pthread" OPENBLAS_NUM_THREADS=1 CLBLAS_CACHE_PATH="$scratch/cache" CLBLAS_LOG=info
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

# The stock inputs, with larger matrices and blocks. Condition numbers are left out: with any BLAS, pdlacon in
# ScaLAPACK 2.2.1 branches on uninitialised memory, and now and then its ranks wait for each other for ever.
for input in LU LLT; do
    sed -e '/number of problems sizes/s/^[0-9]*/2/' -e '/values of [MN]$/s/^[0-9 ]*/17 200/' \
        -e "/number of NB's/s/^[0-9]*/1/" -e '/values of NB$/s/^[0-9 ]*/40/' \
        -e "/umber of NB\{0,1\}RHS's/s/^[0-9]*/2/" -e '/Test Cond/s/^T/F/' "$testers/$input.dat" >$input.dat
done

for tester in xdlu xdllt; do
    quietly timeout 600 mpirun.openmpi -n 4 --oversubscribe --host localhost:4 --bind-to none --tag-output \
        --mca pml ob1 --mca btl self,vader --mca mpi_yield_when_idle 1 \
        "$clblas" run --report -- "$testers/$tester"
    expect ' 32 tests completed and passed' ' 0 tests completed and failed' ' 0 tests skipped'
    reject 'clBLAS host:|no device|device failed'
    for rank in 0 1 2 3; do
        expect ",$rank\].*dgemm .* device$" ",$rank\].*dtrsm .* device$" ",$rank\].*tiles on device $((rank % 2))"
        reject ",$rank\].*tiles on device $((1 - rank % 2))"
    done
    echo "== $tester"
    grep -E 'and passed|clblas run' log | sort
done
# The second program finds what the ranks of the first have built.
expect 'from the disk cache'
