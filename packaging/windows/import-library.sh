#!/bin/sh
# Makes an import library that both MSVC and MinGW read, of the names on standard input: import-library.sh DLL FILE
set -eu

{ echo EXPORTS; sort -u; } >"$2.def"
llvm-dlltool -m i386:x86-64 -D "$1" -d "$2.def" -l "$2"
rm "$2.def"
