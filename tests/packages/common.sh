# Shared by the tests beside it. They start in the checkout and work in a folder outside it.
set -eu

checkout=$PWD
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
unset LD_LIBRARY_PATH PKG_CONFIG_PATH MAKEFLAGS DESTDIR PREFIX LIBDIR

cp -r examples-c/sgemm.c examples-c/support tests/packages/CMakeLists.txt "$scratch"
cd "$scratch"
sed -n 's|^ *//> ||p' sgemm.c >expected

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Shows a command's output only if it fails.
quietly() {
    "$@" >log 2>&1 || { cat log; fail "$*"; }
}

# check_program PROGRAM LIBRARY: it prints the right product, and loads LIBRARY, or no clBLAS for "".
check_program() {
    "$1" >printed || fail "$1 exited with an error"
    diff -u expected printed || fail "$1 printed another result"
    loaded=$(ldd "$1" | sed -n 's/.*libclBLAS.so.2 => \(.*\) (0x.*/\1/p')
    [ "${loaded:+$(realpath "$loaded")}" = "${2:+$(realpath "$2")}" ] || fail "$1 loads '$loaded', not '$2'"
}

# compile PROGRAM FLAGS, with the flags quoted as pkg-config prints them.
compile() {
    eval "${CC:-cc} -DCL_TARGET_OPENCL_VERSION=120 -Wall -Wextra -Werror sgemm.c support/example.c -o $1 $2"
}

check_pkg_config() (
    export PKG_CONFIG_PATH="$1/pkgconfig"
    pkg-config --exact-version=2.12.0 clBLAS || fail "pkg-config does not find clBLAS 2.12.0 in $1"
    compile shared "$(pkg-config --cflags --libs clBLAS) -Wl,-rpath,'$1' -lOpenCL -lm"
    check_program ./shared "$1/libclBLAS.so.2"
    compile static "$(pkg-config --cflags --libs --static clBLAS | sed 's/-lclBLAS/-l:libclBLAS.a/')"
    check_program ./static ""
)

# check_cmake PREFIX LIBDIR
check_cmake() {
    rm -rf cmake-build
    quietly cmake -S . -B cmake-build -DCMAKE_PREFIX_PATH="$1" -DWANTED=2.12
    quietly cmake --build cmake-build
    check_program cmake-build/shared "$2/libclBLAS.so.2"
    check_program cmake-build/static ""
}

check_tool() {
    quietly "$1" verify --quick sgemv
    if nm -D --defined-only "$1" | grep -q ' clblas'; then fail "$1 exports the library's symbols"; fi
}

# check_tree PREFIX LIBDIR
check_tree() {
    check_pkg_config "$2"
    check_cmake "$1" "$2"
    check_tool "$1/bin/clblas"
    "$1/bin/clblas" run cat /proc/self/maps | grep -qF "$2/libclBLAS-host" || fail "clblas run does not preload from $2"
    "$2/clblas/host-worker" 2>&1 | grep -q 'only libclBLAS-host' || fail "the host BLAS's worker does not run from $2"
}
