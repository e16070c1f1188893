# Shared by the tests beside it. They know the library only as the tree at $STAGE, and work in a folder of their own.
set -eu

tests=$(realpath "$(dirname "$0")")
STAGE=$(realpath "${STAGE:-build/stage}")
clblas=$STAGE/bin/clblas
system=/usr/lib/$(${CC:-cc} -print-multiarch)
# Netlib's testers, and its reference BLAS.
netlib=${NETLIB_TESTERS:-$system/blas}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset LD_LIBRARY_PATH LD_PRELOAD MAKEFLAGS POCL_DEVICES OCL_ICD_FILENAMES
# Tests name devices by index, so PoCL's must be the only ones.
if [ -e /etc/OpenCL/vendors/pocl.icd ]; then export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd; fi

# One megabyte makes tiles of 16 or 32 elements a side, so that small matrices have many.
export CLBLAS_HOST_OFFLOAD=always CLBLAS_HOST_DEVICES=cpu CLBLAS_HOST_MEMORY_MB=1

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# quietly COMMAND...: its output is in `log`, and shown only if it fails.
quietly() {
    "$@" >log 2>&1 || { tail -n 40 log; fail "$*"; }
}

# reported [NAME=VALUE...] PROGRAM...: the same, with the report of clblas run.
reported() {
    quietly "$clblas" run --report -- env "$@"
}

# expect PATTERN...: each is in the log.
expect() {
    for pattern; do
        grep -qE -- "$pattern" log || { tail -n 60 log; fail "the log lacks '$pattern'"; }
    done
}

reject() {
    if grep -E -- "$1" log; then fail "the log has '$1'"; fi
}

build() {
    ${CC:-cc} -O1 -Wall -Wextra -Werror -DCL_TARGET_OPENCL_VERSION=120 "$@" -ldl -lm -pthread
}

# routines_of PRECISION...
routines_of() {
    for p; do
        for family in gemm symm syrk syr2k trmm trsm; do echo "$p$family"; done
        case $p in c | z) echo "${p}hemm" "${p}herk" "${p}her2k" ;; esac
    done
}

# until_reported PATTERN [NAME=VALUE...] PROGRAM...: with more and more REPEATS, since a build takes as long as it takes.
until_reported() {
    pattern=$1
    shift
    for repeats in 10 40 160 640; do
        reported REPEATS=$repeats "$@"
        if grep -qE -- "$pattern" log; then return; fi
    done
    expect "$pattern"
}
