#!/bin/sh
# Runs what packaging/arm/build.sh has made under qemu, on Debian's PoCL for 64-bit ARM.
set -eu
cd "$(dirname "$0")/../.."
work=$PWD/build/arm tree=$PWD/build/drivers/pocl-arm
mkdir -p "$work/tools" "$work/vendors"

# PoCL links each kernel with the ld in COMPILER_PATH, against the libgcc in LIBRARY_PATH.
libgcc=$(dirname "$(aarch64-linux-gnu-gcc -print-libgcc-file-name)")
ln -sf "$(command -v aarch64-linux-gnu-ld)" "$work/tools/ld"
echo "$tree/usr/lib/aarch64-linux-gnu/libpocl.so.2" >"$work/vendors/pocl.icd"
export QEMU_LD_PREFIX="$tree" QEMU_CPU=cortex-a72 OCL_ICD_VENDORS="$work/vendors" POCL_CACHE_DIR="$work/pocl-cache"
export QEMU_SET_ENV="COMPILER_PATH=$work/tools,LIBRARY_PATH=$libgcc,LD_LIBRARY_PATH=$work/lib" CLBLAS_CACHE_PATH=

clblas() { qemu-aarch64 "$work/clblas" "$@"; }

echo "== the shapes are for NEON"
clblas info | grep 'architecture *ARM CPU'

# A program takes seconds to compile here, so the calls come back to a few.
echo "== clblas verify"
clblas verify sgemm:70x45x33:NN,TN,NT:engine=direct,vector sgemm:301x203x150:row:beta=0 ssyrk,ssymm,strmm:131x67:upper,lower \
    strsm:67x35:left,right:N,T sgemv:203x101:N,T isamax:5003:data=peaks,nan &
clblas verify zgemm:37x21x19:NN,CT:engine=direct:alpha=1-2i hgemm:70x45x33:NN,TN:engine=direct dnrm2:5003:data=uniform,huge
wait $!

echo "== C programs, with complex numbers passed by value"
make -s -C examples-c run NAMES="hemm scal" CC="aarch64-linux-gnu-gcc -I$work/include" PREFIX="$PWD" BUILD="$work/examples" \
    LINK_CLBLAS="-L$work/lib -l:libclBLAS.so.2 -Wl,--allow-shlib-undefined" EMULATOR=qemu-aarch64
