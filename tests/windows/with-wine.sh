#!/bin/sh
# Runs a command for which `wine` has Intel's CPU runtime: with-wine.sh COMMAND...
#
# The Windows that it sees is in build/windows/wine. Folders in WINEPATH are searched for DLLs.
set -eu

# Debian's Wine has no preloader, so a heap at a random address can cover a page that a program needs to start.
if [ "$(cat /proc/self/personality)" = 00000000 ] && setarch --addr-no-randomize true; then
    exec setarch --addr-no-randomize "$0" "$@"
fi

project=$(realpath "$(dirname "$0")/../..")
"$project/scripts/fetch.sh" intel-windows
files=$project/build/drivers/intel-windows/Library/bin
runtime=$(echo "Z:$files" | tr / '\\')

# Wine's own OpenCL.dll would pass calls on to Linux's drivers. The others only offer downloads and menus.
export WINEDLLOVERRIDES='opencl=n;mscoree,mshtml,winemenubuilder.exe=d'
export WINEPREFIX="$project/build/windows/wine" WINEDEBUG=-all WINEPATH="$runtime;${WINEPATH:-}"
unset DISPLAY WAYLAND_DISPLAY OCL_ICD_VENDORS OCL_ICD_FILENAMES

# Left to itself the server would end and start again between programs.
mkdir -p "$WINEPREFIX"
wineserver --persistent
trap 'wineserver --kill' EXIT
trap 'exit 1' HUP INT TERM
if [ ! -e "$WINEPREFIX/ready" ]; then
    system=$WINEPREFIX/drive_c/windows/system32
    wine wineboot >"$WINEPREFIX/boot.log" 2>&1 || { cat "$WINEPREFIX/boot.log" >&2; exit 1; }
    cp "$files/OpenCL.dll" "$system/opencl.dll"
    wine reg add 'HKLM\SOFTWARE\Khronos\OpenCL\Vendors' /v "$runtime\\intelocl64.dll" /t REG_DWORD /d 0 /f >/dev/null
    # A crash ends the program, and waits for no one to click.
    wine reg add 'HKCU\Software\Wine\WineDbg' /v ShowCrashDialog /t REG_DWORD /d 0 /f >/dev/null
    x86_64-w64-mingw32-gcc -Wall -Wextra -Werror -shared "$project/tests/windows/process_prng.c" \
        -o "$system/bcryptprimitives.dll"
    touch "$WINEPREFIX/ready"
fi
"$@"
