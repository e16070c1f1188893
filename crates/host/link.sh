#!/bin/sh
# Makes libclBLAS-host.so and its worker of their archives. RELEASE is cargo's output folder.
set -eu

# Naming one symbol of doors.c brings in all the rest. Lazy binding would need room on the caller's stack.
${CC:-cc} -shared -o "$RELEASE/libclBLAS-host.so" -Wl,--undefined=clblas_host_doors "$RELEASE/libclblas_host.a" \
    -Wl,--as-needed -lm -lpthread -ldl \
    -Wl,-soname,"libclBLAS-host.so.${VERSION%%.*}",--version-script="$(dirname "$0")/exports.map",-z,nodelete,-z,now \
    -Wl,--no-undefined,--gc-sections,--strip-debug ${LDFLAGS:-}

${CC:-cc} -o "$RELEASE/host-worker" "$RELEASE/libclblas_host_worker.a" -Wl,--as-needed -lOpenCL -lm -lpthread -ldl \
    -Wl,--gc-sections,--strip-debug ${LDFLAGS:-}
