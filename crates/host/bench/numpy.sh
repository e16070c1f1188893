#!/bin/sh
# Times NumPy's a @ b alone and under clblas run: numpy.sh CLBLAS SIZE
set -eu
clblas=$1 size=$2

# seconds TYPE CALLS [LAUNCHER...]: the median, after one call that is checked and not timed.
seconds() {
    type=$1 calls=$2
    shift 2
    "$@" "${PYTHON:-python3}" -c "
import numpy, statistics, timeit
a, b = numpy.random.default_rng(1).random((2, $size, $size), '$type') - 0.5
numpy.testing.assert_allclose((a @ b)[:, -1], a @ b[:, -1], atol=$size * numpy.finfo('$type').eps)
print(statistics.median(timeit.repeat(lambda: a @ b, number=1, repeat=$calls)))"
}

status=0
for type in float64 float32; do
    alone=$(seconds $type 1)
    ours=$(seconds $type 7 "$clblas" run --)
    echo "$type $size $alone $ours" | awk '{
        printf "a @ b, %s, %d: %.3f s alone, %.3f s with us, ratio %.1f", $1, $2, $3, $4, $3 / $4
        print ($3 < 10 * $4 ? "  MISSED" : "")
        exit $3 < 10 * $4 }' || status=1
done
exit $status
