#!/bin/sh
# Runs a command with one fetched driver or compiler in place of the system's: with.sh NAME[:gpu] COMMAND...
set -eu
project=$(cd "$(dirname "$0")/../.." && pwd)
name=${1%:gpu} type=cpu
if [ "$name" != "$1" ]; then type=gpu; fi
shift
tree=$project/build/drivers/$name
export OCL_ICD_VENDORS="$tree/etc/OpenCL/vendors"

# A tree from conda-forge works where it lies.
if [ -d "$tree/conda-meta" ]; then
    PATH=$tree/bin:$PATH exec "$@"
fi

# Debian's have their paths compiled in, and need their own C library, so the tree becomes the root.
build=$(realpath "${CARGO_TARGET_DIR:-$project}") trees=$(realpath "$project/build/drivers")
exec bwrap --bind "$tree" / --dev /dev --proc /proc --ro-bind /sys /sys --bind /tmp /tmp \
    --bind "$project" "$project" --bind "$build" "$build" --bind "$trees" "$trees" --die-with-parent \
    --setenv RUSTICL_ENABLE llvmpipe --setenv RUSTICL_DEVICE_TYPE $type --setenv XDG_CACHE_HOME "$tree/cache" "$@"
