#!/bin/sh
# CLBlast's own testers (Debian's clblast-tests) on our routines: testers.sh [-full_test]
#
# They also need helpers that are no part of CLBlast's interface, so its library is loaded behind ours.
# A routine that we lacked would silently be CLBlast's, and so the loader's bindings are checked.
. "$(dirname "$0")/common.sh"

folder=$(dirname "$(command -v clblast_test_xgemm)")
theirs=$(ldd "$folder/clblast_test_xgemm" | sed -n 's/.*libclblast.so.1 => \(.*\) (0x.*/\1/p')
# shellcheck disable=SC2086 # a list of flags
${CXX:-c++} $strict -shared -fPIC "$tests/allow_half.cpp" -o allow_half.so

echo "== CLBlast's testers"
# The loader splits LD_PRELOAD at spaces, which the stage's path may have.
ln -s "$STAGE/lib" lib
export preload="$scratch/lib/libclblast.so.1 $theirs" options="$*"
# The tester of amax gives iHamax one half for its cl_uint, and takes the other two bytes for an overflow.
# shellcheck disable=SC2016 # for the inner shell
printf '%s\n' "$folder"/clblast_test_x* | xargs -P 2 -I TESTER sh -c '
    name=${1##*_x}
    [ "$name" = amax ] || preload="$PWD/allow_half.so $preload"
    LD_PRELOAD=$preload "$1" -verbose $options >"$name.log" 2>&1 || echo "exit status $?" >>"$name.log"' - TESTER

for tester in "$folder"/clblast_test_x*; do
    name=${tester##*_x}
    # Each precision ends with its counts. A case is skipped if we refuse it, which is right only for a
    # matrix whose leading dimension or buffer is too small.
    sed 's/\x1b\[[0-9;]*m//g' "$name.log" | awk '
        /Starting tests/ { started++ }
        /All tests skipped/ { started-- }
        / -> -101[01456] -> / { too_small++ }
        /test\(s\) passed/ { passed += $1; finished += $1 > 0 }
        /test\(s\) skipped/ { skipped += $1 }
        /test\(s\) failed/ { failed += $1 }
        /^exit status/ { failed++ }
        END {
            print passed, skipped
            exit failed || !started || finished != started || skipped != too_small
        }' >>counts || { grep -a -v 'Testing: ' "$name.log" | tail -n 60; fail "$tester"; }

    # The loader binds every symbol as it would for a run, and stops there.
    LD_PRELOAD=$preload LD_TRACE_LOADED_OBJECTS=1 LD_WARN=1 LD_BIND_NOW=1 LD_DEBUG=bindings "$tester" 2>&1 |
        grep -F "binding file $tester [0] to $scratch/lib/libclblast.so.1 " |
        sed "s/.*symbol \`\(.*\)'.*/\1/" | sort -u >bound
    nm -D --undefined-only -j "$tester" | grep '^_ZN7clblast.*StatusCode\|^_ZN7clblast18OverrideParameters' | sort >imported
    [ -s imported ] && diff imported bound || fail "$tester does not call our routines alone"
    cat bound >>all-bound
done
awk -v symbols="$(sort -u all-bound | wc -l)" '{ passed += $1; skipped += $2 } END {
    print NR " testers, " symbols " symbols bound to us, " passed " cases passed, " skipped " with too small a matrix refused"
}' counts
