#!/bin/sh
# Makes libclBLAS-host.so and its worker of their archives. RELEASE is cargo's output folder.
set -eu

here=$(dirname "$0")

# Octave's error handler throws through doors.c. Lazy binding would need room on the caller's stack.
${CC:-cc} -shared -o "$RELEASE/libclBLAS-host.so" -O2 -fPIC -fexceptions -Wall -Wextra -Werror ${CFLAGS:-} \
    "$here/src/doors.c" "$RELEASE/libclblas_host.a" -Wl,--exclude-libs,ALL,--as-needed -lm -lpthread -ldl \
    -Wl,-soname,"libclBLAS-host.so.${VERSION%%.*}",--version-script="$here/exports.map",-z,nodelete,-z,now \
    -Wl,--no-undefined,--gc-sections,--strip-debug ${LDFLAGS:-}

${CC:-cc} -o "$RELEASE/host-worker" "$RELEASE/libclblas_host_worker.a" -Wl,--as-needed -lOpenCL -lm -lpthread -ldl \
    -Wl,--gc-sections,--strip-debug ${LDFLAGS:-}
