#!/bin/sh
# LAPACK's own testers, with their error exits, over its reference implementation. EXTENT=quick takes fewer sizes and
# one precision.
. "$(dirname "$0")/common.sh"

lapack=$netlib/../lapack
export CLBLAS_HOST_MEMORY_MB=auto
# LAPACK's own sizes. With some others its reference implementation itself exceeds the threshold.
precisions='s d c z' sizes='0 1 2 3 5 10 50' sides='1 2 15'
if [ "${EXTENT:-full}" = quick ]; then precisions=d sizes='0 3 34' sides='1 15'; fi
count=$(echo "$sizes" | wc -w)

# tester PROGRAM PASSES ROUTINE...: each routine ran on the device, and had its bad arguments reported by LAPACK.
tester() {
    program=$1 passes=$2
    shift 2
    reported LD_LIBRARY_PATH="$lapack:$netlib" "$lapack/$program" <input
    reject '[Ff]ailed|FAIL|\*\*\*|no device|clBLAS host:'
    [ "$(grep -c 'passed the threshold' log)" -ge "$passes" ] || { cat log; fail "$program ran too few tests"; }
    expect 'passed the tests of the error exits'
    for routine; do expect "^$p$routine .* device$" "^$p$routine .*bad arguments"; done
    echo "$program: $(sed -n 's/.*threshold *( *\([0-9]*\) tests.*/\1/p' log | awk '{ n += $1 } END { print n }') tests passed;" \
        "$(sed -n 's/^clblas run: //p' log)"
}

for p in $precisions; do
    or=or sy=sy big=$(echo "$p" | tr sdcz SDCZ)
    case $p in c | z) or=un sy=he ;; esac
    # The device has no block size, so one is enough.
    printf '%s\n' title "$count" "$sizes" "$count" "$sizes" "$(echo "$sides" | wc -w)" "$sides" 1 20 1 1 90 30.0 T T T \
        "${big}GE 11" "${big}PO 9" "${big}TR 18" "${big}QR 8" "${big}LS 6" >input
    tester "xlintst$p" 7 getrf getrs gesv getri potrf potrs posv potri trtri trtrs geqrf ${or}gqr ${or}mqr gels gelsd
    # The last two are the seed's code, and the kinds of matrix as LAPACK's own file has them.
    printf '%s\n' SEP: "$count" "$sizes" 1 10 2 1 50.0 F T T 1 "$(sed -n '/^SEP 2/,+1p' "$lapack/sep.in")" >input
    tester "xeigtst$p" 1 ${sy}ev ${sy}evd ${sy}evr
    printf '%s\n' SVD: 7 '0 1 3 10 16 34 40' '1 2 3 16 10 40 34' 1 20 2 1 2 50.0 F T T 1 'SVD 16' >input
    tester "xeigtst$p" 1 gesvd gesdd
done
