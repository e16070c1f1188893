#!/bin/sh
# Netlib's level-3 testers, with their error exits, over its reference BLAS.
. "$(dirname "$0")/common.sh"

# tester PROGRAM INPUT PASSES: 35 is several tiles in every precision.
tester() {
    sed -e '/NUMBER OF VALUES OF N/s/^[0-9]*/4/' -e '/[0-9] *VALUES OF N/c 0 1 5 35' "$netlib/$2" >input
    reported LD_LIBRARY_PATH="$netlib" "$netlib/$1" <input
    if [ -e "${2%.in}.out" ]; then cat "${2%.in}.out" >>log; fi
    reject 'FAIL|FATAL|SUSPECT|ABANDONED|NOT TESTED|failed|no device'
    for routine in $(routines_of "$p"); do
        expect "^$routine .* device$" "^$routine .*bad arguments"
        [ "$(grep -ciE "$routine +PASSED THE" log)" = "$3" ] || { cat log; fail "$1 did not pass $routine"; }
    done
    grep -q 'PASSED THE TESTS OF ERROR-EXITS' log || fail "$1 tried no error exits"
    echo "$1: $(sed -n 's/^clblas run: //p' log)"
}

for p in s d c z; do
    tester xblat3$p ${p}blat3.in 2
    tester x${p}cblat3 ${p}in3 3
done
