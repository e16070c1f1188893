#!/bin/sh
# Builds programs against what `make dist` and `make install` produce.
. tests/packages/common.sh

echo "== the tarball, unpacked somewhere else"
mkdir moved
tar -xzf "$checkout"/build/dist/*.tar.gz -C moved --strip-components=1
check_tree "$scratch/moved" "$scratch/moved/lib"
for wanted in 1.0 2.13 3; do
    if cmake -S . -B "wants-$wanted" -DclBLAS_DIR="$scratch/moved/lib/cmake/clBLAS" -DWANTED=$wanted >log 2>&1; then
        fail "CMake took 2.12.0 for version $wanted"
    fi
    grep -q 'version: 2.12.0' log || { cat log; fail "CMake did not consider the package"; }
done

if command -v dpkg-deb >/dev/null; then
    echo "== the .deb, unpacked"
    dpkg-deb --extract "$checkout"/build/dist/clblas-rs_*.deb deb
    libdir=$scratch/deb/usr/lib/$(${CC:-cc} -print-multiarch)
    check_cmake "$scratch/deb/usr" "$libdir"
    [ "$(PKG_CONFIG_PATH=$libdir/pkgconfig pkg-config --variable=prefix clBLAS)" = /usr ] ||
        fail "the prefix of clBLAS.pc is not /usr"
fi

echo "== make install and uninstall, with DESTDIR, LIBDIR, and a space and a tilde in PREFIX"
prefix="$scratch/a prefix"
quietly make -C "$checkout" install DESTDIR="$scratch/staging" PREFIX="$prefix" LIBDIR="$prefix/lib/deep"
[ ! -e "$prefix" ] || fail "make install wrote outside DESTDIR"
mv "$scratch/staging$prefix" "$prefix"
check_pkg_config "$prefix/lib/deep"
check_cmake "$prefix/lib/deep/cmake" "$prefix/lib/deep"
touch "$prefix/include/other.h"
quietly env HOME="$scratch" make -C "$checkout" uninstall PREFIX="~/a prefix" LIBDIR=lib/deep
left=$(find "$prefix" ! -type d)
[ "$left" = "$prefix/include/other.h" ] || fail "make uninstall left: $left"
