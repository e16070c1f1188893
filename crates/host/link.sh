#!/bin/sh
# Makes libclBLAS-host.so of this crate's archive. RELEASE is cargo's output folder.
set -eu

# Naming one export brings in all of them. With $ORIGIN it opens the libclBLAS.so.2 beside it.
# shellcheck disable=SC2016
${CC:-cc} -shared -o "$RELEASE/libclBLAS-host.so" -Wl,--undefined=dgemm_ "$RELEASE/libclblas_host.a" \
    -Wl,--as-needed -lm -lpthread -ldl \
    -Wl,-soname,"libclBLAS-host.so.${VERSION%%.*}",--version-script="$(dirname "$0")/exports.map",-z,nodelete \
    -Wl,--no-undefined,--gc-sections,--strip-debug,--enable-new-dtags,-rpath,'$ORIGIN' ${LDFLAGS:-}
