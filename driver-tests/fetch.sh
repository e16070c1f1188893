#!/bin/sh
# Fetches drivers and compilers into build/drivers, each into a tree of its own: fetch.sh NAME...
#
# Nothing is installed. Debian's packages come from the machine's own source of them.
set -eu
cd "$(dirname "$0")/.."
trees=$PWD/build/drivers

# from_conda_forge TREE PACKAGE...
from_conda_forge() {
    tree=$1
    shift
    conda=$(command -v micromamba || command -v mamba || command -v conda) || {
        echo "${tree##*/} comes from conda-forge: install micromamba, mamba or conda." >&2
        exit 1
    }
    CONDA_PKGS_DIRS=$trees/conda-packages flock "$trees/conda.lock" "$conda" create --quiet --yes --prefix "$tree" \
        --override-channels --channel conda-forge "$@" >/dev/null
}

# The address of Debian's archive in the machine's settings, whether or not its lists have been fetched.
debian_archive() {
    # shellcheck disable=SC2016 # apt's own variables
    apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m 1 '/debian/$' || {
        echo "No source of Debian's packages is configured: set DEBIAN_ARCHIVE to a mirror's address." >&2
        exit 1
    }
}

private_apt() {
    apt-get -qq -o Dir::State="$state" -o Dir::State::status="$state/status" -o Dir::Cache="$state" \
        -o Dir::Etc::sourcelist="$state/sources.list" -o Dir::Etc::sourceparts=/dev/null -o Dir::Etc::preferencesparts=/dev/null \
        -o APT::Sandbox::User="$(id -un)" -o Acquire::Retries=3 "$@"
}

# from_debian TREE SUITE PACKAGE...: unpacks the packages and all that they need.
from_debian() {
    tree=$1 suite=$2 state=$1/apt
    shift 2
    archive=${DEBIAN_ARCHIVE:-$(debian_archive)}
    mkdir -p "$state/lists/partial" "$state/archives/partial"
    touch "$state/status"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $archive $suite main" >"$state/sources.list"
    private_apt update --error-on=any
    private_apt install --yes --download-only --no-install-recommends "$@"
    for folder in bin lib lib64; do
        mkdir -p "$tree/usr/$folder"
        ln -s "usr/$folder" "$tree/$folder"
    done
    for package in "$state"/archives/*.deb; do
        dpkg-deb --fsys-tarfile "$package" | tar -x --keep-directory-symlink --no-same-owner -C "$tree"
    done
    rm -r "$state"
}

mesa() {
    from_debian "$1" "$2" mesa-opencl-icd ocl-icd-libopencl1
    # Clover, the older of Mesa's two drivers, has no device here.
    rm -f "$1/etc/OpenCL/vendors/mesa.icd"
}

fetch() {
    case ${1##*/} in
    intel-cpu) from_conda_forge "$1" intel-opencl-rt=2026.2 ;;
    pocl-7) from_conda_forge "$1" pocl-cpu=7.1 ;;
    mesa-22) mesa "$1" bookworm ;;
    mesa-25) mesa "$1" trixie ;;
    mesa-26) mesa "$1" sid ;;
    amd-compiler) from_debian "$1" bookworm clang-19 ;;
    amd-libraries) from_conda_forge "$1" --no-deps rocm-device-libs=6.4.3 ;;
    intel-compiler) from_debian "$1" bookworm intel-opencl-icd ;;
    *)
        echo "There is no recipe for ${1##*/}." >&2
        exit 2
        ;;
    esac
}

mkdir -p "$trees"
for name; do
    if [ -e "$trees/$name/fetched" ]; then continue; fi
    echo "Fetching $name"
    rm -rf "${trees:?}/$name"
    fetch "$trees/$name"
    touch "$trees/$name/fetched"
done
