#!/bin/sh
# Builds a program against what `make install-clblast` and the second .deb of `make dist` produce.
. tests/packages/common.sh
cp -r "$checkout/tests/packages/clblast" consumer

# check_consumer PROGRAM LIBDIR: it prints the right number, and loads both libraries from LIBDIR.
check_consumer() {
    [ "$("$1")" = 14 ] || fail "$1 printed another result"
    for library in libclblast.so.1 libclBLAS.so.2; do
        ldd "$1" | grep -qF "$library => $2/" || fail "$1 does not load $library from $2"
    done
}

# check_clblast_cmake PREFIX LIBDIR
check_clblast_cmake() {
    rm -rf cmake-build
    quietly cmake -S consumer -B cmake-build -DCMAKE_PREFIX_PATH="$1"
    quietly cmake --build cmake-build
    check_consumer cmake-build/consumer "$2"
}

echo "== make install leaves CLBlast alone, and make install-clblast replaces it"
prefix="$scratch/a prefix"
quietly make -C "$checkout" install PREFIX="$prefix"
[ -z "$(find "$prefix" -iname '*clblast*' ! -name 'clBLASTargets*')" ] || fail "make install shadows CLBlast"
find "$prefix" ! -type d | sort >without
quietly make -C "$checkout" uninstall PREFIX="$prefix"
quietly make -C "$checkout" install-clblast PREFIX="$prefix"
check_clblast_cmake "$prefix" "$prefix/lib"
flags=$(PKG_CONFIG_PATH="$prefix/lib/pkgconfig" pkg-config --cflags --libs clblast)
eval "${CXX:-c++} consumer/consumer.cpp -o by-pkg-config $flags -Wl,-rpath,'$prefix/lib' -lOpenCL"
check_consumer ./by-pkg-config "$prefix/lib"
quietly make -C "$checkout" uninstall-clblast PREFIX="$prefix"
find "$prefix" ! -type d | sort | diff without - || fail "make uninstall-clblast did not leave what make install gives"

if command -v dpkg-deb >/dev/null; then
    echo "== the .deb that replaces CLBlast, unpacked"
    for package in "$checkout"/build/dist/*.deb; do dpkg-deb --extract "$package" deb; done
    libdir=$scratch/deb/usr/lib/$(${CC:-cc} -print-multiarch)
    check_clblast_cmake "$scratch/deb/usr" "$libdir"
    for field in Provides Conflicts Replaces; do
        dpkg-deb --field "$checkout"/build/dist/clblas-rs-clblast_*.deb $field | grep -q libclblast1 ||
            fail "the .deb's $field lacks libclblast1"
    done

    echo "== LD_PRELOAD, under a program whose own libclblast has gone"
    LD_PRELOAD=$libdir/libclblast.so.1 CLBLAS_LOG=trace ./by-pkg-config >printed 2>log
    [ "$(cat printed)" = 14 ] && grep -q clblasHdot log || fail "LD_PRELOAD does not work"
fi
