# Shared by the tests beside it. They know the front end only as the tree at $STAGE, and work in a folder of their own.
set -eu

tests=$(realpath "$(dirname "$0")")
STAGE=$(realpath "${STAGE:-build/stage-clblast}")
ours=$STAGE/lib/libclblast.so.1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset LD_LIBRARY_PATH LD_PRELOAD MAKEFLAGS CLBLAS_LOG CLBLAS_PROFILE CLBLAS_ENGINE

strict="-Wall -Wextra -Werror -pedantic -DCL_TARGET_OPENCL_VERSION=120"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Shows a command's output only if it fails.
quietly() {
    "$@" >log 2>&1 || { tail -n 40 log; fail "$*"; }
}

# build COMPILER ARGUMENTS...: against the staged tree.
build() {
    # shellcheck disable=SC2086 # a list of flags
    "$@" $strict -I"$STAGE/include" -L"$STAGE/lib" -Wl,-rpath,"$STAGE/lib" -lclblast -lclBLAS -lOpenCL
}
