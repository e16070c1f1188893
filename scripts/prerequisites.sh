#!/bin/sh
# Makes sure that the system has what a target needs: prerequisites.sh PURPOSE, as in the last `case` below.
#
# On Debian and Ubuntu it installs what is missing. Elsewhere it says what that is.
set -eu

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
packages='' missing=''

# need PACKAGE DESCRIPTION PROBE...
need() {
    package=$1 description=$2
    shift 2
    if ! "$@" >/dev/null 2>&1; then
        packages="$packages $package"
        missing="$missing  $description (Debian package: $package)\n"
    fi
}

install_missing() {
    if [ -z "$packages" ]; then return; fi
    printf 'Missing from this system:\n%b' "$missing"
    as_root=''
    if [ "$(id -u)" != 0 ]; then as_root=sudo; fi
    if ! command -v apt-get >/dev/null || ! command -v "${as_root:-env}" >/dev/null; then
        echo "Install these with the system's package manager, then run make again." >&2
        exit 1
    fi
    echo "Installing:$packages"
    # One unreachable repository need not be one of those that matter here.
    $as_root apt-get update -qq || true
    # shellcheck disable=SC2086 # a list of names
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages
    packages='' missing=''
}

# Builds a program that succeeds if there is a device on a platform whose name contains its argument.
build_device_probe() {
    ${CC:-cc} -DCL_TARGET_OPENCL_VERSION=120 -x c - -lOpenCL -o "$scratch/has-device" <<'EOF'
#include <CL/cl.h>
#include <string.h>
int main(int argc, char **argv) {
    cl_platform_id platforms[16];
    cl_uint count = 0;
    clGetPlatformIDs(16, platforms, &count);
    for (cl_uint i = 0; i < count && i < 16; i++) {
        char name[256] = "";
        cl_uint devices = 0;
        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 0, NULL, &devices);
        if (devices > 0 && (argc < 2 || strstr(name, argv[1]))) return 0;
    }
    return 1;
}
EOF
}

libraries() { echo "/usr/lib/$(${CC:-cc} -print-multiarch)"; }
has_netlib_testers() { ls "${NETLIB_TESTERS:-$(libraries)/blas}/xblat3s"; }
has_long_blas() { ls "${NETLIB_TESTERS:-$(libraries)/blas}/../blas64/libblas64.so.3"; }
in_netlib() { (cd "${NETLIB_TESTERS:-$(libraries)/blas}/.." && ls "$@"); }
has_both_lapacks() { in_netlib lapack/liblapack.so.3 lapack64/liblapack64.so.3; }
has_scalapack_testers() { ls "${SCALAPACK_TESTERS:-$(libraries)/scalapack/openmpi-tests}/xdlu"; }

if ! command -v "${CARGO:-cargo}" >/dev/null; then
    echo "Rust is missing: install it from https://rustup.rs" >&2
    exit 1
fi

need build-essential "a C compiler" command -v "${CC:-cc}"
need g++ "a C++ compiler" command -v "${CXX:-c++}"
need ocl-icd-opencl-dev "the OpenCL headers and loader" build_device_probe
install_missing
build_device_probe

python=${SYSTEM_PYTHON:-/usr/bin/python3}

for_tests() {
    # Even beside a GPU: tests of two devices in one context get them from PoCL.
    need pocl-opencl-icd "PoCL, which makes an OpenCL device of the CPU" "$scratch/has-device" "Portable Computing"
    need clang "Clang" command -v clang
    need oclgrind "Oclgrind, the OpenCL simulator" command -v oclgrind
    need libblas-test "Netlib's BLAS testers, in the folder NETLIB_TESTERS" has_netlib_testers
    need libblas64-3 "Netlib's BLAS with 64-bit integers, in the folder NETLIB_TESTERS/../blas64" has_long_blas
    need "liblapack3 liblapack64-3" "Netlib's LAPACK, in NETLIB_TESTERS/../lapack and lapack64" has_both_lapacks
    need cmake "CMake" command -v cmake
    need pkg-config "pkg-config" command -v pkg-config
}

for_wheels() { need python3-pip "pip, to fetch wheels" "$python" -m pip --version; }
for_debian_trees() { need debian-archive-keyring "Debian's signing keys" ls /usr/share/keyrings/debian-archive-keyring.gpg; }
for_guides() { need python3-venv "Python's virtual environments" "$python" -c "import ensurepip"; }
for_host_users() {
    need liblapack-test "LAPACK's testers, in the folder NETLIB_TESTERS/../lapack" in_netlib lapack/xlintstd
}

for_languages() {
    need r-base-core "R" command -v Rscript
    need octave "Octave" command -v octave-cli
}
for_perfetto() { need nodejs "Node.js, to run Perfetto's trace processor" command -v node; }
for_mpi() { need scalapack-mpi-test "ScaLAPACK's testers for Open MPI, in the folder SCALAPACK_TESTERS" has_scalapack_testers; }
for_drivers() { need bubblewrap "Bubblewrap, to run a driver in its own tree" command -v bwrap; }
for_clones() { need git "Git" command -v git; }

for_clblast_users() {
    need clblast-tests "CLBlast's testers" command -v clblast_test_xgemm
    for module in pygpu pyopencl pytest scipy; do
        need "python3-$module" "$module, for the system's Python" "$python" -c "import $module"
    done
    need python3-dev "Python's headers" "$python-config" --includes
}

for_mingw() {
    need gcc-mingw-w64-x86-64-win32 "MinGW's C compiler for 64-bit Windows" command -v x86_64-w64-mingw32-gcc
    need llvm "llvm-dlltool, which makes import libraries" command -v llvm-dlltool
    need zip "zip" command -v zip
}

for_wine() {
    need "wine wine64" "Wine" command -v wineserver
    need cmake "CMake" command -v cmake
    need unzip "unzip" command -v unzip
}

for_arm() {
    need "gcc-aarch64-linux-gnu libc6-dev-arm64-cross" "a C compiler for 64-bit ARM" command -v aarch64-linux-gnu-gcc
    need qemu-user "qemu, to run ARM programs" command -v qemu-aarch64
}

for_ptx() {
    # Clang comes first, because libclc has to be of its version.
    install_missing
    libclc=libclc-$(clang -dumpversion | cut -d . -f 1)
    need "$libclc" "libclc, OpenCL's functions for Clang" dpkg -L "$libclc"
}

for_demo() { need pocl-opencl-icd "an OpenCL device; PoCL makes one of the CPU" "$scratch/has-device"; }

case $1 in
demo) groups=demo ;;
test) groups=tests ;;
python) groups="tests wheels" ;;
host-users) groups="tests wheels host_users" ;;
clblast-users) groups="tests wheels clblast_users" ;;
perfetto | ptx) groups="tests wheels $1" ;;
guides | mpi) groups="tests $1" ;;
clones) groups="tests guides clones" ;;
drivers) groups="tests debian_trees drivers" ;;
languages) groups="tests languages" ;;
dist-windows) groups=mingw ;;
windows) groups="wheels mingw wine" ;;
arm) groups="debian_trees arm" ;;
ci) groups="tests wheels debian_trees clblast_users host_users guides perfetto mpi drivers clones mingw wine arm ptx" ;;
*) echo "There is no list of packages for $1." >&2 && exit 2 ;;
esac
for group in $groups; do "for_$group"; done
install_missing
