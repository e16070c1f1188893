#!/bin/sh
# Cross-builds the zip for Windows into build/dist-windows: dist.sh release|dev
#
# VERSION and CLBLAST_VERSION come from the environment, and OPENCL_HEADERS may name the folder that holds cl.h.
set -eu
cd "$(dirname "$0")/../.."
profile=$1 here=packaging/windows mingw=x86_64-w64-mingw32
built=build/cross/x86_64-pc-windows-gnu/$(echo "$profile" | sed s/dev/debug/)
name=clblas-rs-$VERSION-Windows-x64
if [ "$profile" = dev ]; then name=$name-unoptimised; fi
tree=build/windows/$name sdk=$PWD/build/windows/opencl

# What a vendor's SDK would give. The loader, OpenCL.dll, comes with the user's driver.
rm -rf "$sdk" "$tree" build/dist-windows
mkdir -p "$sdk" "$tree/bin" "$tree/lib64/import" build/dist-windows
ln -s "${OPENCL_HEADERS:-/usr/include/CL}" "$sdk/CL"
grep -oP '^cl[A-Z]\w+(?= *\()' "$sdk/CL/cl.h" | $here/import-library.sh OpenCL.dll "$sdk/libOpenCL.a"

scripts/cross-cargo.sh build --locked --profile "$profile" --target x86_64-pc-windows-gnu -Zbuild-std=std,panic_unwind \
    --config "target.x86_64-pc-windows-gnu.rustflags = ['-L', '$sdk']" --workspace --exclude clblas \
    --exclude 'clblas-host*' --message-format json-render-diagnostics >build/windows/cargo.json
$mingw-strip -o "$tree/bin/clBLAS.dll" "$built/clBLAS.dll"
$mingw-strip -o "$tree/bin/clblas.exe" "$built/clblas.exe"
$mingw-objdump -p "$tree/bin/clBLAS.dll" | grep -oP '^\s+\[ *\d+\] \Kclblas\w+$' |
    $here/import-library.sh clBLAS.dll "$tree/lib64/import/clBLAS.lib"

cp -r include LICENSE "$tree"
generated=$(grep -oP '"out_dir":"\K[^"]*/clblast-[^"]*' build/windows/cargo.json)
cp "$generated/clblast_c.h" crates/clblast/include/clblast_half.h "$tree/include"
{ echo EXPORTS; grep -oP '^CLBlastStatusCode \K\w+' "$tree/include/clblast_c.h"; } >build/windows/clblast.def
$mingw-gcc -shared -s -static-libgcc -Wl,--gc-sections -o "$tree/bin/clblast.dll" build/windows/clblast.def \
    "$built/libclblast.a" "$tree/lib64/import/clBLAS.lib" -L"$sdk" -lOpenCL -lntdll -luserenv -lws2_32
sed 1d build/windows/clblast.def | $here/import-library.sh clblast.dll "$tree/lib64/import/clblast.lib"

# cmake_package NAME VERSION
cmake_package() {
    cp "$here/$1Config.cmake" "$tree/CMake"
    sed -e "s/@VERSION@/$2/" -e "s/@MAJOR@/${2%%.*}/" packaging/cmake/clBLASConfigVersion.cmake.in \
        >"$tree/CMake/$1ConfigVersion.cmake"
}
mkdir "$tree/CMake"
cmake_package clBLAS "$VERSION"
cmake_package CLBlast "$CLBLAST_VERSION"

(cd build/windows && zip -qrX "../dist-windows/$name.zip" "$name")
echo "build/dist-windows/$name.zip"
