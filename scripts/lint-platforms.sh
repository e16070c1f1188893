#!/bin/sh
# Lints the library and the tool as they are compiled for the other systems. Nothing is linked or run.
set -eu
cd "$(dirname "$0")/.."

# lint TARGET [OPTION...]. With check_only, no C is compiled for the target.
lint() {
    target=$1
    shift
    echo "== $target"
    scripts/cross-cargo.sh clippy --quiet --locked --target "$target" --package clblas-core --package clblas-tool \
        --features libffi/check_only -- -D warnings "$@"
}

lint aarch64-apple-darwin
# For this target, Clippy overlooks the `const` that is there.
lint aarch64-linux-android -A clippy::missing_const_for_thread_local
lint x86_64-pc-windows-msvc

echo "== on macOS the headers take OpenCL from its framework"
wanted=$(${CC:-cc} -D__APPLE__ -nostdinc -Iinclude -M -MG include/*.h | grep -oE '\w*CL/\w+\.h' | sort -u | xargs)
[ "$wanted" = "OpenCL/cl.h OpenCL/cl_platform.h" ] || { echo "FAILED: they include $wanted" >&2; exit 1; }
