#!/bin/sh
# The host BLAS by itself: its names, its results, its choices, and what it does when the device fails.
# shellcheck disable=SC2046,SC2086 # lists of routines
. "$(dirname "$0")/common.sh"

blas=$netlib/libblas.so.3
all=$(routines_of s d c z)
two_devices="POCL_DEVICES=pthread pthread"
build "$tests/calls.c" -o calls
build -shared -fPIC "$tests/faulty_driver.c" -o faulty.so
build -DNAME=dgemm_ "$tests/module.c" -o module "$blas" -Wl,-rpath,"$netlib"
faulty="LD_PRELOAD=$STAGE/lib/libclBLAS-host.so $scratch/faulty.so"

echo "== no name of the BLAS is exported, and every spelling is taken"
exported=$(nm -D --defined-only -j "$STAGE/lib/libclBLAS-host.so" | sed 's/@.*//' | LC_ALL=C sort | xargs)
[ "$exported" = "CLBLAS_HOST __gmon_start__ __libc_start_main dladdr" ] || fail "the exports are $exported"
for format in %s_ cblas_%s %s_64_ cblas_%s64_ cblas_%s_64 scipy_%s_ scipy_cblas_%s scipy_%s_64_ scipy_cblas_%s64_; do
    case $format in *cblas*) plain=cblas_%s ;; *) plain=%s_ ;; esac
    for routine in dgemm ddot; do
        # shellcheck disable=SC2059 # they are formats
        printf "$plain $format\n" $routine $routine
    done >names
    build -c -fPIC "$tests/forwarding_blas.c" -DBLAS="\"$blas\"" -o forwarding.o
    objcopy --redefine-syms names forwarding.o
    # Old libraries have only this kind of hash table.
    build -shared forwarding.o -o spelt.so -Wl,--hash-style=sysv
    reported ./calls ./spelt.so $format 32 1:20-40 dgemm
    expect '1 of 1 calls' 'there is a worker'
done

echo "== every routine in tiles, through both interfaces"
for format in %s_ cblas_%s; do
    reported ./calls "$blas" $format 32 12:1-100 $all
    expect '360 of 360 calls'
done
reported ./calls "$netlib/../blas64/libblas64.so.3" %s_ 64 2:1-100 $(routines_of d)
expect '12 of 12 calls'

echo "== matrices far larger than the memory, which is never exceeded"
reported "$faulty" CLBLAS_WORKSPACE_MB=0 MOST_BYTES=$((1024 * 1024 * (128 + 5) / 128)) \
    ./calls "$blas" %s_ 32 1:380-400 dgemm dtrmm dtrsm
expect '3 of 3 calls'

echo "== two devices share a call, and give the bits of one"
reported "$two_devices" ./calls "$blas" cblas_%s 32 3:65-100 $(routines_of d)
expect '18 of 18 calls' 'tiles on device 0' 'tiles on device 1'
one=$("$clblas" run ./module 150)
for _ in 1 2; do
    reported "$two_devices" ./module 150
    expect "^$one$" 'device 0: 13$' 'device 1: 12$'
done
reported "$two_devices" MPI_LOCALRANKID=3 MPI_LOCALNRANKS=4 ./module 150
expect "^$one$" 'device 1: 25$'
reported "$two_devices" SLURM_LOCALID=0 'SLURM_STEP_TASKS_PER_NODE=1(x2)' ./module 150
expect 'device 0: 13$' 'device 1: 12$'

echo "== the host finishes what a device leaves"
seed=0
for routine in $(routines_of z) sgemm dtrsm cherk; do
    for format in %s_ cblas_%s; do
        reported "$faulty" FAIL=clEnqueueReadBuffer AFTER=5 SEED=$((seed += 1)) \
            ./calls "$blas" $format 32 2:97-110 $routine
        expect 'takes over: clEnqueueReadBuffer' ' 1 .*after the device failed' 'device 0: 4$' ' 1 .*no device'
    done
done
for fault in clBuildProgram:0 clCreateBuffer:0 clCreateBuffer:20 clEnqueueWriteBuffer:20 \
    clEnqueueNDRangeKernel:30 clWaitForEvents:50; do
    reported "$faulty" FAIL=${fault%:*} AFTER=${fault#*:} ./calls "$blas" %s_ 32 1:150-160 dtrsm
    expect 'takes over' 'after the device failed'
done
reported "$faulty" "$two_devices" FAIL=clEnqueueReadBuffer AFTER=12 ./calls "$blas" %s_ 32 1:150-160 dtrmm
expect 'after the device failed' 'tiles on device'
reported CLBLAS_HOST_DEVICES= ./calls "$blas" %s_ 32 1:1-100 dgemm
expect 'there is no GPU' 'no device for it'
reported OCL_ICD_VENDORS=/nonexistent ./calls "$blas" %s_ 32 1:1-100 dgemm
expect 'there is no OpenCL device' 'no device for it'
reject 'not a list'

echo "== and what a crashed or missing worker leaves"
for routine in dgemm dtrsm dtrmm dsyr2k; do
    reported "$faulty" FAIL=clEnqueueReadBuffer AFTER=5 CRASH=1 ./calls "$blas" %s_ 32 2:97-110 $routine
    expect 'takes over: it has ended' ' 1 .*after the device failed' 'device 0: 4$' ' 1 .*no device'
done
mkdir -p lone/bin lone/lib
cp "$clblas" lone/bin
if lone/bin/clblas run true >log 2>&1; then
    echo "(an installed libclBLAS-host serves a lone tool)"
else
    expect 'cargo install. installs the tool alone'
fi
cp -P "$STAGE"/lib/libclBLAS-host.so* lone/lib
quietly lone/bin/clblas run --report ./module 40
expect 'cannot run .*/lone/lib/clblas/host-worker: No such file' '^1 ' 'no device for it'

echo "== an error handler that throws"
${CXX:-c++} -Wall -Wextra -Werror "$tests/throwing_handler.cpp" -o throwing "$blas" -Wl,-rpath,"$netlib"
reported ./throwing
expect '1 of 2 calls' 'bad arguments'

echo "== threads, and a fork among them"
reported ./calls "$blas" cblas_%s 32 threads dgemm dtrsm
expect '48 of 48 calls'

echo "== small calls, and those that are turned off, start no worker; inner calls are not seen"
reported CLBLAS_HOST_OFFLOAD=auto ./calls "$blas" cblas_%s 32 1:1-100 $all
expect 'there is no worker' '0 of 30 calls' 'too small'
quietly env -u CLBLAS_HOST_OFFLOAD "$clblas" run ./calls "$blas" cblas_%s 32 1:1-100 $all
expect 'there is no worker'
reported CLBLAS_HOST_OFFLOAD=' Never ' ./calls "$blas" %s_ 32 1:512-512 sgemm
expect 'there is no worker' 'OFFLOAD=never'

# mock FILE NAME MARK MICROSECONDS: a BLAS, and a module that is linked with it.
mock() {
    build -shared -fPIC -DNAME=$2 -DDOT=ddot${2#dgemm} -DMARK=$3 -DMICROSECONDS=$4 "$tests/mock_blas.c" -o lib$1.so
    build -shared -fPIC -DNAME=$2 "$tests/module.c" -o $1.so "$scratch/lib$1.so"
}

echo "== each private module keeps its own BLAS"
mock first dgemm_64_ 11 0
mock second dgemm_64_ 22 0
quietly env CLBLAS_HOST_OFFLOAD=auto "$clblas" run ./module 8 ./second.so ./first.so ./second.so
[ "$(cut -d ' ' -f 1 log | xargs)" = "22 11 22" ] || fail "calls went to another BLAS: $(cat log)"

echo "== a wrapper of the BLAS stays in front of us"
build -shared -fPIC -DNAME=dgemm_ -DMARK=44 -DMICROSECONDS=0 "$tests/mock_blas.c" -o wrapper.so
quietly env LD_PRELOAD="$scratch/wrapper.so" "$clblas" run ./module 40
expect '^44 '

echo "== the faster side gets a large call"
mock slow dgemm_64_ 33 200000
by_default='CLBLAS_HOST_OFFLOAD=auto CLBLAS_HOST_MEMORY_MB=auto'
until_reported '^dgemm .* device$' $by_default ./module 512 ./slow.so
expect '^33 ' '^1 '
# The slow calls pay for the race of the quick ones.
until_reported '^dgemm .*no slower' $by_default ./module 512 ./first.so ./slow.so
[ "$(grep -c '^11 ' log)" = $repeats ] || fail "the device got a call from a faster host"

echo "== the first large call has the cores to itself, and the worker starts after it"
mock watchful dgemm_64_ '50+has_worker()' 0
reported $by_default ./module 512 ./watchful.so ./watchful.so
[ "$(head -n 2 log | cut -d ' ' -f 1 | xargs)" = "50 51" ] || fail "the worker started at another time: $(cat log)"
expect '^dgemm +1 .*the first large call'

echo "== linked ahead of a BLAS"
build -DNAME=dgemm_ "$tests/module.c" -o linked -L"$STAGE/lib" -Wl,-rpath,"$STAGE/lib",--as-needed -lclBLAS-host \
    "$blas" -Wl,-rpath,"$netlib"
quietly env CLBLAS_PROFILE=1 ./linked 150
expect "^$one$" '^clblasDgemm +125 '
quietly env CLBLAS_HOST_OFFLOAD=never ./linked 150
expect '^1 '

echo "== settings as people type them"
reported "$two_devices" CLBLAS_HOST_OFFLOAD='ALWAYS ' CLBLAS_HOST_DEVICES=' 1, ' ./module 40
expect '1 of 1 calls' 'device 1: 4$'
reported CLBLAS_HOST_OFFLOAD=sometimes CLBLAS_HOST_MEMORY_MB=2GB ./module 40
expect 'OFFLOAD="sometimes" is not one of auto, always, never' 'MEMORY_MB="2gb" is not a whole number' '0 of 1 calls'
reported CLBLAS_HOST_DEVICES=0,abacus ./module 40
expect 'DEVICES="0,abacus" is not a list of .*\(0: ' '^1 '
quietly env "$two_devices" "$clblas" --device 1 run --report ./module 40
expect 'device 1: 4$'
quietly env CLBLAS_HOST_OFFLOAD=ON "$clblas" info
expect 'CLBLAS_HOST_OFFLOAD=always' 'CLBLAS_HOST_DEVICES=cpu' 'CLBLAS_HOST_MEMORY_MB=1$'

echo "== clblas run leaves the program its status and environment"
# ends_with STATUS ARGUMENTS...
ends_with() {
    wanted=$1 status=0
    shift
    "$clblas" run "$@" >log 2>&1 || status=$?
    [ $status = $wanted ] || fail "clblas run $* gave $status"
}
ends_with 7 sh -c 'exit 7'
ends_with 143 --report -- sh -c './module 40; kill $$'
expect '1 of 1 calls'
ends_with 0 --report true
expect 'no call was seen'
ends_with 127 ./missing
expect 'cannot run ./missing'
quietly env -i LD_PRELOAD=libm.so.6 "$clblas" run /usr/bin/env
[ "$(cat log)" = "LD_PRELOAD=$STAGE/lib/libclBLAS-host.so.2:libm.so.6" ] || fail "the environment became: $(cat log)"
mkdir -p 'a tree/bin' 'a tree/lib/deep'
cp "$clblas" 'a tree/bin'
cp -PR "$STAGE"/lib/libclBLAS-host.so* "$STAGE/lib/clblas" 'a tree/lib/deep'
quietly 'a tree/bin/clblas' run --report ./module 40
expect '1 of 1 calls'
