#!/bin/sh
# Follows the Rust guide and builds the examples as a user would: outside the checkout, from the last commit, and
# without OpenCL's development package.
. tests/packages/common.sh

export CARGO_TARGET_DIR="$checkout/build/rust-example" CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0
export URL="file://$checkout"

# The linker comes to this broken file before the development package's.
mkdir lib
echo 'not a library' >lib/libOpenCL.so
export LIBRARY_PATH="$scratch/lib"
echo 'int main(void) {}' | ${CC:-cc} -x c - -lOpenCL 2>/dev/null && fail "the linker still finds libOpenCL.so"

python3 "$checkout/tests/guides/run.py" "$checkout/docs/guides/rust.md"

quietly cargo new --vcs none solver
cd solver
quietly cargo add clblas --git "$URL"
for example in "$checkout"/crates/rust/examples/*.rs; do
    cp "$example" src/main.rs
    cargo run --quiet
done

echo "== a shared library that uses the crate keeps its own name, and stays loaded"
echo 'pub use clblas;' >src/lib.rs
quietly cargo rustc --lib --crate-type cdylib
readelf -d "$CARGO_TARGET_DIR/debug/libsolver.so" >dynamic
grep SONAME dynamic && fail "it has the C library's name"
grep -q NODELETE dynamic || fail "dlclose would unmap it"

echo "== the user's target folder gets no link to the C library"
quietly cargo clean --package clblas
quietly cargo build --package clblas
[ ! -L "$CARGO_TARGET_DIR/debug/libclBLAS.so" ] || fail "there is one"
