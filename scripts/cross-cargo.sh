#!/bin/sh
# Runs the cargo of the fetched toolchain, which has the other platforms' standard libraries: cross-cargo.sh ARGUMENT...
set -eu
cd "$(dirname "$0")/.."
scripts/fetch.sh cross-rust

# Only the build for Windows needs RUSTC_BOOTSTRAP, but a change in it would have the macros built again.
export PATH="$PWD/build/drivers/cross-rust/bin:$PATH" RUSTC_BOOTSTRAP=1
export CARGO_TARGET_DIR="$PWD/build/cross" CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0
exec cargo "$@"
