#!/bin/sh
# Calls of LAPACK leave every argument as they do alone, but for the last digits, wherever they run.
. "$(dirname "$0")/common.sh"

export CLBLAS_HOST_MEMORY_MB=auto
reference=$netlib/../lapack/liblapack.so.3 library=$netlib/../lapack/liblapack.so.3 format=%s_ bits=32
build "$tests/solves.c" -o solves
build -shared -fPIC "$tests/faulty_driver.c" -o faulty.so
faulty="LD_PRELOAD=$STAGE/lib/libclBLAS-host.so:$scratch/faulty.so"

# as_alone SETTINGS CALL...: the report is in the log.
as_alone() {
    settings=$1
    shift
    # shellcheck disable=SC2086 # a list of settings
    {
        env $settings ./solves "$library" $format $bits "$@" >alone 2>log || fail "$* fails alone: $(cat alone log)"
        "$clblas" run --report -- env $settings ./solves "$library" $format $bits "$@" >hosted 2>log || fail "$*: $(cat log)"
    }
    case $1 in [sc]*) tolerance=2e-3 ;; *) tolerance=1e-7 ;; esac
    paste alone hosted | awk -F '\t' -v most=$tolerance '
        function size(x) { return x < 0 ? -x : x }
        $1 "" != $2 "" && ($1 $2 ~ /n/ || $1 == "" || $2 == "" || size($1 - $2) > most * (1 + size($1))) {
            print "number " NR " is " $2 " and not " $1
            exit 1
        }' || { cat log; fail "$* differs from itself alone"; }
}

# offloaded CALL...
offloaded() {
    for call; do
        as_alone '' "$call"
        expect '1 of 1 calls'
    done
}

every_routine() {
    p=$1 or=or sy=sy adjoint=T
    case $p in c | z) or=un sy=he adjoint=C ;; esac
    offloaded "${p}potrf =U n H ld" "${p}potrs =l n k H ld G ld" "${p}posv =L n k H ld G ld" "${p}potri =U n H ld" \
        "${p}trtri =L =N n H ld" "${p}trtrs =U =C =N n k H ld G ld" \
        "${p}getrf m n G ld P" "${p}getrs =T n k H ld P G ld" "${p}gesv n k G ld P G ld" "${p}getri n H ld P w lw" \
        "${p}geqrf m n G ld v w lw" "$p${or}gqr m n k G ld v w lw" "$p${or}mqr =R =$adjoint m n k G ld v G ld w lw" \
        "${p}gels =$adjoint m n k G ld G ld w lw" \
        "$p${sy}ev =N =U n H- ld v w lw r" "$p${sy}evd =V =L n H| ld v w lw r lr i lw" \
        "$p${sy}evr =V =A =U n H- ld Z- Z- n n Z- i v G| ld P- w lw r lr i lw" \
        "${p}gesvd =O =A m n H| ld v G ld G| ld w lw r" "${p}gesdd =S n m H- ld v G| ld G| ld w lw r i-" \
        "${p}gelsd n m k G- ld G ld v Z- i w lw r i"
}

echo "== every routine, with short and long integers"
every_routine d
if [ "${EXTENT:-full}" = full ]; then for p in s c z; do every_routine $p; done; fi
library=$netlib/../lapack64/liblapack64.so.3 bits=64
offloaded 'dgesv n k G ld P G ld' 'dgetrs =N n k H ld P G ld' 'dsyevr =N =A =U n H- ld Z- Z- n n Z- i v G ld P w lw i lw'
library=$reference bits=32

echo "== a unit diagonal is neither read nor written"
offloaded 'dtrtri =L =U n H! ld' 'dtrtri =U =U n H! ld'

echo "== the host does what the device cannot"
as_alone '' 'dpotrf =L n G ld' 'dgesv n k Z ld P G ld' 'dgetrf m n G! ld P' 'dtrtrs =U =N =N n k Z ld G ld'
expect '^dpotrf .*indefinite' '^dgesv .*singular' '^dgetrf .*not finite' '^dtrtrs .*singular'
as_alone '' 'dsyevr =V =I =U n H- ld Z- Z- k n Z- i v G| ld P- w lw i lw'
expect '^dsyevr .*an option'
as_alone 'CLBLAS_HOST_MEMORY_MB=1 SIZE=400' 'dgetrf n n G ld P'
expect '^dgetrf .*too large' '^dgemm .* device$'
for fault in clCreateBuffer:0 clBuildProgram:0 clEnqueueNDRangeKernel:3; do
    as_alone "$faulty FAIL=${fault%:*} AFTER=${fault#*:}" 'dgesv n k G ld P G ld' 'dgesv n k G ld P G ld'
    expect '^dgesv .*too large'
done

echo "== nothing is lost when the device or the worker fails"
for fault in clEnqueueWriteBuffer:1 clWaitForEvents:2 clEnqueueReadBuffer:2 'clEnqueueReadBuffer:2 CRASH=1'; do
    as_alone "$faulty FAIL=${fault%:*} AFTER=${fault#*:}" 'dgesv n k G ld P G ld'
    expect 'takes over' '^dgesv .*after the device failed'
done

echo "== by default the host works while the device gets ready, and then the faster one does"
reported CLBLAS_HOST_OFFLOAD=auto ./solves "$library" %s_ 32 'dgesv n k G ld P G ld'
expect '^dgesv +1 +37x37x7 .*too small' 'these calls took .*% of the program'
build -shared -fPIC -DMICROSECONDS=200000 "$tests/mock_lapack.c" -o slow.so
build -shared -fPIC -DMICROSECONDS=0 "$tests/mock_lapack.c" -o quick.so
reported CLBLAS_HOST_OFFLOAD=auto CLBLAS_LOG=trace SIZE=940 REPEATS=1 ./solves ./quick.so %s_ 32 'dpotrf =L n H ld'
expect '^clBLAS host: dpotrf 940x940 took [0-9.]+ s, host: the first large call'
expect '^dpotrf +1 +940x940 .*the first large call'
slow='CLBLAS_HOST_OFFLOAD=auto SIZE=940 SMALL_STACK=1 ./solves ./slow.so %s_ 32'
until_reported '^dpotrf .* device$' $slow 'dpotrf =L n H ld'

echo "== no call waits while the driver pins the 8 MB for its matrix"
until_reported 'has stalled' "$faulty" STALL_BYTES=8388608 CLBLAS_LOG=info $slow 'dpotrf =L n H ld'
expect '^dpotrf .*pinning memory'
reject 'takes over'

echo "== a program whose matrices keep failing does not keep paying for the device"
until_reported '^dpotrf .*had to be redone' $slow 'dpotrf =L n H ld' 'dpotrf =L n Z ld'

if [ "${EXTENT:-full}" = full ]; then
    echo "== a race has room for the routines with the most arrays"
    for call in 'zgesdd =O m n G ld v G ld G ld w lw r i' 'zgelsd m n k G ld G ld v Z i w lw r i' \
        'zheevr =V =A =U n H ld Z Z n n Z i v G ld P w lw r lr i lw'; do
        # This builds the kernels.
        reported SIZE=300 REPEATS=1 ./solves "$library" %s_ 32 "$call"
        until_reported "${call%% *} 256x.* on the devices" CLBLAS_HOST_OFFLOAD=auto CLBLAS_LOG=info SIZE=300 \
            ./solves "$library" %s_ 32 "$call"
    done
fi
