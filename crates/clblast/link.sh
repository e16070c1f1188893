#!/bin/sh
# Makes libclblast.so of this crate's archive. RELEASE is cargo's output folder.
set -eu

# With $ORIGIN it finds the libclBLAS.so.2 beside it, wherever the two are put.
# shellcheck disable=SC2016
${CC:-cc} -shared -o "$RELEASE/libclblast.so" \
    -Wl,--whole-archive "$RELEASE/libclblast.a" -Wl,--no-whole-archive \
    -Wl,--as-needed "$RELEASE/libclBLAS.so" -lOpenCL -lpthread -ldl \
    -Wl,-soname,libclblast.so.1,--version-script="$(dirname "$0")/exports.map",-Bsymbolic-functions \
    -Wl,--no-undefined,--gc-sections,--strip-debug,--enable-new-dtags,-rpath,'$ORIGIN' ${LDFLAGS:-}
