#!/bin/sh
# The front end by itself: its symbols, its headers, and what it adds to the library's behaviour.
. "$(dirname "$0")/common.sh"

echo "== exactly CLBlast's symbols"
{ grep -v '^#' "$tests/facts/c-functions.tsv" | cut -f 1; cat "$tests/facts/cxx-symbols.txt"; } | sort >listed
[ "$(wc -l <listed)" = $((235 + 231)) ] || fail "the lists of symbols are not whole"
nm -D --defined-only -j "$ours" | sort | diff listed - || fail "the exports differ"
readelf -d "$ours" >dynamic
grep -qF 'soname: [libclblast.so.1]' dynamic || fail "the SONAME is not CLBlast's"
grep -qF '[libclBLAS.so.2]' dynamic || fail "it does not use the shared libclBLAS"

echo "== CLBlast's prototypes, in C99 and C++"
{
    printf '#include <%s>\n' clblast_c.h clblast_half.h clblast_c.h clblast_half.h
    echo '#define QUEUE cl_command_queue *, cl_event *'
    echo 'int main(void) { int found = 0;'
    awk -F '\t' '!/^#/ { printf "{ CLBlastStatusCode (*volatile f)(%s) = %s; found += !!f; }\n", $2, $1 }' \
        "$tests/facts/c-functions.tsv"
    echo 'return found != 235 || FloatToHalf(-2.5f) != 0xc100 || HalfToFloat(0x3555) != 1365 / 4096.0f; }'
} >prototypes.c
build "${CC:-cc}" -std=c99 prototypes.c -o prototypes && ./prototypes || fail "clblast_c.h in C"
build "${CXX:-c++}" -std=c++11 -x c++ prototypes.c -o prototypes && ./prototypes || fail "clblast_c.h in C++"

echo "== the headers, for a program that chooses no version of OpenCL, in a kit without cl_half.h"
mkdir -p kit/CL
echo '#error this kit has no cl_half.h' >kit/CL/cl_half.h
for use in 'clblast_c.h c' 'clblast_c.h c++' 'clblast.h c++'; do
    printf '%s\n' "#include <${use% *}>" '#include <clblast_half.h>' 'int main(void) {' \
        'return clCreateCommandQueue(0, 0, 0, 0) || clEnqueueBarrier(0) || FloatToHalf(1)' \
        '|| clCreateCommandQueueWithProperties(0, 0, 0, 0); }' >plain.txt
    quietly "${CC:-cc}" -x "${use#* }" -fsyntax-only -Wall -Wextra -Werror -pedantic -Ikit -I"$STAGE/include" plain.txt
    [ ! -s log ] || { cat log; fail "$use: the compiler has remarks"; }
done

echo "== FloatToHalf and HalfToFloat"
build "${CC:-cc}" -std=c99 -O2 "$tests/halves.c" -o halves && ./halves || fail "clblast_half.h"

echo "== statuses, indices, Teardown, the log and the profiler"
build "${CXX:-c++}" -std=c++17 -pthread -rdynamic "$tests/behaviour.cpp" -o behaviour
./behaviour
CLBLAS_LOG=trace CLBLAS_PROFILE=1 ./behaviour one-of-each 2>log
for line in 'clblasSaxpy(N=2, alpha=2,' 'CLBlastSaxpy: x_inc is 0, .* (status -1013)' '^clblasSaxpy  *1 '; do
    grep -q "$line" log || { cat log; fail "the log and the profile lack '$line'"; }
done

echo "== every C function that the tool can call, against its reference"
quietly "$STAGE/bin/clblas" verify --quick --peer clblast="$ours"
grep '^default' log
