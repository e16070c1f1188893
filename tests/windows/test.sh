#!/bin/sh
# Tests the zip of `make dist-windows`, under with-wine.sh: test.sh full|quick
set -eu
cd "$(dirname "$0")/../.."
extent=$1 work=$PWD/build/windows
tree=$work/unpacked opencl=$work/opencl
# With MinGW, OpenCL's header includes every intrinsic function, which takes a second for each file.
cc="x86_64-w64-mingw32-gcc -D__INTRIN_H_ -include emmintrin.h"
cache="C:\\users\\$(id -un)\\AppData\\Local\\clblas"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

clblas() { wine "$tree/bin/clblas.exe" "$@"; }
suite() { wine "$work/c-tests/suite.exe" "$@"; }

exports_of() { x86_64-w64-mingw32-objdump -p "$tree/bin/$1" | grep -oP '^\s+\[ *\d+\] \K\w+$' | sort; }

rm -rf "$tree" "$work/cmake" "$WINEPREFIX"/drive_c/users/*/AppData/*/clblas
unzip -q build/dist-windows/*.zip -d "$tree.new"
mv "$tree.new"/* "$tree"
rmdir "$tree.new"
WINEPATH="$(echo "Z:$tree/bin" | tr / '\\');$WINEPATH"

echo "== the exports are those of clBLAS and of CLBlast's C interface"
make -s -C c-tests -f windows.mk BUILD="$work/c-tests" "$work/c-tests/table/routines.tsv"
cat c-tests/abi/*.tsv "$work/c-tests/table/routines.tsv" c-tests/abi/undeclared.h |
    grep -oP '^([a-zA-Z_]+ )?\Kclblas\w+(?=[\t(])' | sort >"$work/listed"
exports_of clBLAS.dll | diff "$work/listed" -
grep -v '^#' crates/clblast/tests/facts/c-functions.tsv | cut -f 1 | sort >"$work/listed"
exports_of clblast.dll | diff "$work/listed" -

echo "== clblas verify"
if [ "$extent" = full ]; then
    clblas verify --quick
else
    clblas verify --quick --style cpu level1 level2 level3
    clblas verify --quick --style cpu dgesv dposv dgels dsyevd
fi

echo "== clblast.dll"
if [ "$extent" = full ]; then routines=; else routines="gemm herk rot iamax axpybatched"; fi
# shellcheck disable=SC2086 # a list of names
clblas verify --quick --peer clblast $routines

echo "== the cache and the tuning file are in the user's folders"
clblas cache | grep -F "$cache: " | grep -v ': 0 programs' || fail "the cache is not in $cache"
device=$(clblas info | sed -n "s/^Device 0: \(.*\) (this tool's default).*/\1/p")
tuning=$WINEPREFIX/drive_c/users/$(id -un)/AppData/Roaming/clblas/tuning.toml
mkdir "${tuning%/*}"
printf '%s\r\n' "[device.\"$device\".cpu.asum.s]" group_rows=1 group_columns=1 item_rows=1 item_columns=1 depth=1 width=1 >"$tuning"
clblas info | grep '1 from the tuning file'
# Which shape is faster depends on the machine's load, so this asks only that the file can be written.
clblas tune asum.s --seconds 1
rm -r "${tuning%/*}"

echo "== the examples"
make -s -j2 -C examples-c run PREFIX="$tree" BUILD="$work/examples" CC="$cc -I$opencl" SUFFIX=.exe EMULATOR=wine \
    LINK_CLBLAS="$tree/lib64/import/clBLAS.lib -L$opencl" >"$work/log" || { cat "$work/log"; fail "an example"; }
echo "$(grep -c '^== ' "$work/log") print what they say"

echo "== programs built with CMake"
cmake -S tests/windows/consumer -B "$work/cmake" -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER="${cc%% *}" \
    -DCMAKE_PREFIX_PATH="$tree" -DOpenCL_INCLUDE_DIR="$opencl" -DOpenCL_LIBRARY="$opencl/libOpenCL.a" >"$work/log"
cmake --build "$work/cmake" >"$work/log"
wine "$work/cmake/sgemm.exe" | diff --strip-trailing-cr "$work/examples/sgemm.expected" -
[ "$(wine "$work/cmake/clblast-dot.exe" | tr -d '\r')" = 14 ] || fail "the program for CLBlast"

echo "== the C suite"
make -s -j2 -C c-tests -f windows.mk CC="$cc" PREFIX="$tree" OPENCL="$opencl" BUILD="$work/c-tests"
# This driver has no cache of its own, so the tests share the library's, but for those that watch builds.
if [ "$extent" = full ]; then
    watchers="windows/ diagnostics/ field/buffers field/proof field/refused_kernels field/special_values field/specification
        field/threads kernels/tensor"
    # shellcheck disable=SC2046,SC2086 # lists of names
    suite $watchers && suite --cache="$cache" $(printf ' -%s' $watchers) || fail "the C suite"
else
    suite windows/ diagnostics/ field/threads/teardown
    suite --cache="$cache" contract/results/every_routine_with_every contract/setup contract/transfers field/life_cycle
fi
