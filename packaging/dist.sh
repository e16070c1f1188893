#!/bin/sh
# Builds a relocatable tarball in FOLDER, and a .deb where dpkg is at hand: dist.sh FOLDER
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

root=$scratch/deb
architecture=$(dpkg --print-architecture)
packaging/install.sh install "$root" /usr "lib/$(${CC:-cc} -print-multiarch)"
newest_glibc=$(objdump -p "$RELEASE/libclBLAS.so" "$RELEASE/clblas" |
    sed -n 's/.* GLIBC_\([0-9.]*\)$/\1/p' | sort -V | tail -n 1)
install -d -m 755 "$root/DEBIAN"
echo "activate-noawait ldconfig" >"$root/DEBIAN/triggers"
cat >"$root/DEBIAN/control" <<EOF
Package: clblas-rs
Version: $VERSION
Architecture: $architecture
Maintainer: clblas-rs
Installed-Size: $(du -sk "$root/usr" | cut -f 1)
Section: libs
Priority: optional
Depends: libc6 (>= $newest_glibc), libgcc-s1, ocl-icd-libopencl1 | libopencl1
Recommends: ocl-icd-opencl-dev | opencl-dev, pocl-opencl-icd | opencl-icd
Provides: libclblas2 (= $VERSION), libclblas-dev (= $VERSION)
Conflicts: libclblas2, libclblas-dev
Replaces: libclblas2, libclblas-dev
Description: drop-in replacement for clBLAS, the OpenCL BLAS library
 The shared and static library, the headers, and the clblas tool that
 verifies, measures and tunes it on an OpenCL device.
EOF
dpkg-deb --root-owner-group -Zgzip --build "$root" "$folder/clblas-rs_${VERSION}_$architecture.deb" >/dev/null
echo "$folder/clblas-rs_${VERSION}_$architecture.deb"
