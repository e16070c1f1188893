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

"$cargo" test --quiet --locked --package clblas
"$cargo" doc --quiet --locked --package clblas --no-deps
"$cargo" package --quiet --locked --allow-dirty --package clblas-routines --package clblas-core --package clblas
