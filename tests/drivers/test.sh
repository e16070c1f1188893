#!/bin/sh
# Tests the staged library on other drivers, and compiles its programs for other GPUs: test.sh full|quick [NAME...]
set -eu
cd "$(dirname "$0")/../.."
extent=$1
shift
if [ $# = 0 ]; then set -- intel-cpu mesa-22 pocl-7 mesa-25 mesa-26 compilers; fi

# Each has gone wrong on some driver, or is of a kind that has.
known_faults='sgemm:16:beta=0:data=ones sgemm:512 sgemm:64:engine=portable strmm:35x19 strmm:40x9:data=overflowed
    sgemmbatched:5x7x3:batch=4:seed=1 stbsv:5003x1 sgemv:3x9001 sdot:70001 sim2col:1x3x6:taps=1:offb=1
    sconvgemm:20x3x2x4:pad=1:batch=5:offc=10 cherk:7x3:beta=1'

# Between them they launch nearly every kernel of the solvers.
solvers='sposv:150x3 sgesv:70x3 sgetrf:9000x9 sgels:1100x37x2 ssyevd:70 ssyevdstridedbatched:3,20:batch=5 sgesvd:90x70
    sgelsd:40x30x2'

verify() {
    driver=$1
    shift
    echo "---- $driver: clblas verify $*"
    tests/drivers/with.sh "$driver" "$PWD/build/stage/bin/clblas" verify "$@"
}

# shellcheck disable=SC2086 # a list of calls
test_driver() {
    case $1 in
    mesa-*) types="$1 $1:gpu" ;;
    *) types=$1 ;;
    esac
    for type in $types; do
        verify "$type" $known_faults $solvers
        if [ "$extent" = full ]; then verify "$type"; fi
    done
}

# A sum that this Mesa would cut short has to be refused.
test_loop_limit() {
    verify mesa-22 hgemm:2x2x300000:workspace=0 2>&1 | grep "ends a kernel's loops after 65535 turns"
}

# Intel's compiler takes twenty times as long, and makes seven times the code, if it vectorises across work-items.
test_program_size() {
    cache=$(mktemp -d)
    CLBLAS_CACHE_PATH=$cache verify intel-cpu zgemm:64
    large=$(find "$cache" -type f -size +400k) small=$(find "$cache" -type f -size -400k)
    rm -r "$cache"
    if [ -n "$large" ] || [ -z "$small" ]; then echo "zgemm's program is not under 400 KB" && exit 1; fi
}

test_compilers() {
    if [ "$extent" = quick ]; then export PROGRAMS=sample; fi
    "${CARGO:-cargo}" test --release --locked --test offline_compilers -- --ignored --nocapture
}

# Two at a time, because a fetch is part waiting and part unpacking.
printf '%s\n' "$@" | sed 's/^compilers$/amd-compiler amd-libraries intel-compiler/' | xargs -n 1 -P 2 scripts/fetch.sh

for name; do
    if [ "$name" = compilers ]; then test_compilers; else test_driver "$name"; fi
    if [ "$name" = mesa-22 ]; then test_loop_limit; fi
    if [ "$name" = intel-cpu ]; then test_program_size; fi
done
echo "All drivers passed."
