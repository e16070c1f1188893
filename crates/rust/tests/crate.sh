#!/bin/sh
# Tests the crate clblas and its manual, and packages it.
set -eu

# Only with this does rustdoc check that an example fails to compile with the error that the manual names.
export RUSTC_BOOTSTRAP=clblas RUSTDOCFLAGS='-D warnings'
export CARGO_TARGET_DIR="$PWD/build/crate" CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0
cargo=${CARGO:-cargo}

"$cargo" build --quiet --locked --package clblas
echo "== that command also gives the C library"
nm -D "$CARGO_TARGET_DIR/debug/libclBLAS.so" | grep -q ' T clblasSgemm$'
readelf -d "$CARGO_TARGET_DIR/debug/libclBLAS.so" | grep -qF 'soname: [libclBLAS.so.2]'

"$cargo" test --quiet --locked --package clblas
"$cargo" doc --quiet --locked --package clblas --no-deps

# Cargo's own verification keeps the first copy that it has seen of each version, so the archives are checked here.
echo "== the packages hold all that they need"
"$cargo" package --quiet --locked --allow-dirty --no-verify -p clblas-routines -p clblas-core -p clblas
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for name in clblas-routines clblas-core clblas; do
    tar -xzmf "$CARGO_TARGET_DIR/package/$name-$VERSION.crate" -C "$scratch"
done
cd "$scratch"
mkdir .cargo
for name in clblas-routines clblas-core; do
    echo "patch.crates-io.$name.path = '$name-$VERSION'" >>.cargo/config.toml
done
"$cargo" check --quiet --manifest-path "clblas-$VERSION/Cargo.toml"
