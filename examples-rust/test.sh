#!/bin/sh
# Lints the example, and runs it against the staged library. It checks its own product.
set -eu

export PKG_CONFIG_PATH="$PWD/build/stage/lib/pkgconfig" CARGO_TARGET_DIR="$PWD/build/examples-rust"
cargo=${CARGO:-cargo}
cd "$(dirname "$0")"

"$cargo" fmt --check
"$cargo" clippy --quiet --locked --examples -- -D warnings
"$cargo" run --quiet --locked --example gemm
