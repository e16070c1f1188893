#!/bin/sh
# Builds a relocatable tarball in FOLDER, and two .debs where dpkg is at hand: dist.sh FOLDER
#
# It needs the environment of install.sh.
set -eu

folder=$1
rm -rf "$folder"
mkdir -p "$folder"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

name=clblas-rs-$VERSION-$(uname -m)-linux
packaging/install.sh relocatable "" "$scratch/$name" lib
tar -C "$scratch" --owner=0 --group=0 --numeric-owner --sort=name -czf "$folder/$name.tar.gz" "$name"
echo "$folder/$name.tar.gz"

if ! command -v dpkg-deb >/dev/null; then
    echo "No .deb was built, because there is no dpkg-deb."
    exit
fi

architecture=$(dpkg --print-architecture)

# build_deb PACKAGE PART BINARY...: its own fields are on standard input, where @LIBC@ is the C library that it needs.
build_deb() {
    package=$1 root=$scratch/$1
    packaging/install.sh install "$root" /usr "lib/$(${CC:-cc} -print-multiarch)" "$2"
    shift 2
    newest_glibc=$(objdump -p "$@" | sed -n 's/.* GLIBC_\([0-9.]*\)$/\1/p' | sort -V | tail -n 1)
    install -d -m 755 "$root/DEBIAN"
    echo "activate-noawait ldconfig" >"$root/DEBIAN/triggers"
    cat >"$root/DEBIAN/control" <<EOF
Package: $package
Version: $VERSION
Architecture: $architecture
Maintainer: clblas-rs
Installed-Size: $(du -sk "$root/usr" | cut -f 1)
Section: libs
Priority: optional
EOF
    sed "s/@LIBC@/libc6 (>= $newest_glibc)/" >>"$root/DEBIAN/control"
    dpkg-deb --root-owner-group -Zgzip --build "$root" "$folder/${package}_${VERSION}_$architecture.deb" >/dev/null
    echo "$folder/${package}_${VERSION}_$architecture.deb"
}

build_deb clblas-rs clblas "$RELEASE/libclBLAS.so" "$RELEASE/libclBLAS-host.so" "$RELEASE/host-worker" \
    "$RELEASE/clblas" <<EOF
Depends: @LIBC@, libgcc-s1, ocl-icd-libopencl1 | libopencl1
Recommends: ocl-icd-opencl-dev | opencl-dev, pocl-opencl-icd | opencl-icd
Provides: libclblas2 (= $VERSION), libclblas-dev (= $VERSION)
Conflicts: libclblas2, libclblas-dev
Replaces: libclblas2, libclblas-dev
Description: drop-in replacement for clBLAS, the OpenCL BLAS library
 The shared and static library, the headers, and the clblas tool that
 verifies, measures and tunes it on an OpenCL device.
EOF

# CLBlast's testers and tuners use its internals, and cannot run on this library alone.
build_deb clblas-rs-clblast clblast "$RELEASE/libclblast.so" <<EOF
Depends: clblas-rs (= $VERSION), @LIBC@, libgcc-s1, ocl-icd-libopencl1 | libopencl1
Provides: libclblast1 (= $CLBLAST_VERSION), libclblast-dev (= $CLBLAST_VERSION)
Conflicts: libclblast1, libclblast-dev, clblast-tests, clblast-utils
Replaces: libclblast1, libclblast-dev
Description: drop-in replacement for CLBlast, the OpenCL BLAS library
 The shared library and the headers of CLBlast's C and C++ interfaces,
 served by clblas-rs.
EOF
