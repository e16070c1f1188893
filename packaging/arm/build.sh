#!/bin/sh
# Cross-builds the library and the tool for 64-bit ARM Linux, and links to them from build/arm: build.sh release|dev
set -eu
cd "$(dirname "$0")/../.."
profile=$1 work=$PWD/build/arm target=aarch64-unknown-linux-gnu
built=$PWD/build/cross/$target/$(echo "$profile" | sed s/dev/debug/)
scripts/fetch.sh pocl-arm
tree=$PWD/build/drivers/pocl-arm

# Only these are taken from the tree, since the cross compiler has a C library of its own.
mkdir -p "$work/lib" "$work/include"
ln -sf "$tree/usr/lib/aarch64-linux-gnu/libOpenCL.so"* "$tree/usr/lib/aarch64-linux-gnu/libffi.so" "$work/lib"
ln -sf "$tree/usr/include/CL" "$work/include"

scripts/cross-cargo.sh build --locked --profile "$profile" --target $target \
    --workspace --exclude clblas --exclude clblast --features libffi/system \
    --config "target.$target.linker = 'aarch64-linux-gnu-gcc'" --config "target.$target.rustflags = ['-L', '$work/lib']"
ln -sf "$built/libclBLAS.so" "$work/lib/libclBLAS.so.2"
ln -sf "$built/clblas" "$work"
