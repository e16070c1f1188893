#!/bin/sh
# Lays out the installed tree, or removes it. The Makefile's stage, install and dist all come here.
#
#   install.sh install|relocatable|uninstall DESTDIR PREFIX LIBDIR [clblas] [clblast]
#
# LIBDIR is absolute or relative to PREFIX. With no part named, it is clblas. VERSION, CLBLAST_VERSION and
# RELEASE (cargo's output folder) come from the environment. A relocatable tree differs only in that its
# .pc files find the prefix from their own place.
set -eu

# Unlike bash, zsh and dash leave the tilde in `make install PREFIX=~/.local`.
from_home() { case $1 in \~ | \~/*) printf '%s\n' "$HOME${1#?}" ;; *) printf '%s\n' "$1" ;; esac; }

action=$1 destdir=$(from_home "$2") prefix=$(realpath -ms "$(from_home "$3")") libdir=$(from_home "$4")
case $libdir in /*) ;; *) libdir=$prefix/$libdir ;; esac
libdir=$(realpath -ms "$libdir")
libdir_to_prefix=$(realpath -ms --relative-to="$libdir" "$prefix")

pc_prefix=$prefix
pc_libdir=$libdir
case $libdir in "$prefix"/*) pc_libdir="\${prefix}${libdir#"$prefix"}" ;; esac
if [ "$action" = relocatable ]; then pc_prefix="\${pcfiledir}/../$libdir_to_prefix"; fi

# A path as a .pc file needs it, with spaces escaped, and then as sed's replacement text does.
escaped() { printf '%s\n' "$1" | sed -e 's/ /\\ /g' -e 's/[\\&|]/\\&/g'; }

fill_in() {
    sed -e "s|@VERSION@|$version|" -e "s|@MAJOR@|${version%%.*}|" -e "s|@LIBDIR_TO_PREFIX@|$libdir_to_prefix|" \
        -e "s|@PREFIX@|$(escaped "$pc_prefix")|" -e "s|@LIBDIR@|$(escaped "$pc_libdir")|" "$1"
}

# put KIND SOURCE PATH. What stood there is unlinked first, so programs that have it mapped go on.
put() {
    target=$destdir$3
    rm -f "$target"
    if [ "$action" = uninstall ]; then return; fi
    mkdir -p "${target%/*}"
    case $1 in
    program) install -m 755 "$2" "$target" ;;
    data) install -m 644 "$2" "$target" ;;
    link) ln -s "$2" "$target" ;;
    template) fill_in "$2" >"$target" ;;
    esac
}

# put_library NAME: the file, and the links that the loader and the linker look for.
put_library() {
    put data "$RELEASE/$1" "$libdir/$1.$version"
    put link "$1.$version" "$libdir/$1.${version%%.*}"
    put link "$1.${version%%.*}" "$libdir/$1"
}

# Folders that are ours alone go with their files.
tidy() {
    for own; do
        if [ "$action" = uninstall ] && [ -d "$destdir$own" ]; then rmdir --ignore-fail-on-non-empty "$destdir$own"; fi
    done
}

clblas() {
    version=$VERSION
    put program "$RELEASE/clblas" "$prefix/bin/clblas"
    put_library libclBLAS.so
    put_library libclBLAS-host.so
    put program "$RELEASE/host-worker" "$libdir/clblas/host-worker"
    put data "$RELEASE/libclBLAS.a" "$libdir/libclBLAS.a"
    put template packaging/clBLAS.pc.in "$libdir/pkgconfig/clBLAS.pc"
    for template in packaging/cmake/*.in; do
        put template "$template" "$libdir/cmake/clBLAS/$(basename "$template" .in)"
    done
    for file in include/*.h; do
        put data "$file" "$prefix/$file"
    done
    put data LICENSE "$prefix/share/doc/clblas-rs/LICENSE"
    tidy "$libdir/clblas" "$libdir/cmake/clBLAS" "$prefix/share/doc/clblas-rs"
}

clblast() {
    version=$CLBLAST_VERSION
    put_library libclblast.so
    put template crates/clblast/packaging/clblast.pc.in "$libdir/pkgconfig/clblast.pc"
    put template crates/clblast/packaging/CLBlastConfig.cmake.in "$libdir/cmake/CLBlast/CLBlastConfig.cmake"
    put template packaging/cmake/clBLASConfigVersion.cmake.in "$libdir/cmake/CLBlast/CLBlastConfigVersion.cmake"
    put data "$RELEASE/clblast-include/clblast.h" "$prefix/include/clblast.h"
    put data "$RELEASE/clblast-include/clblast_c.h" "$prefix/include/clblast_c.h"
    put data crates/clblast/include/clblast_half.h "$prefix/include/clblast_half.h"
    tidy "$libdir/cmake/CLBlast"
}

umask 022
shift 4
for part in ${*:-clblas}; do "$part"; done
