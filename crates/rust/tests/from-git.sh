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
