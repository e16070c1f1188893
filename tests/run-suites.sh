#!/bin/bash
# Makes test targets side by side, and counts those that pass: run-suites.sh TARGET...
#
# Few suites keep two cores busy from start to end, so two run at once, or AT_ONCE. Each one's output is shown when
# it ends, and kept in build/logs. The build must be up to date if several need it, or each would start it.
set -u
cd "$(dirname "$0")/.." || exit
mkdir -p build/logs
verdicts=$(mktemp)
trap 'rm -f "$verdicts"' EXIT

run_suite() {
    local log=build/logs/$1.log verdict=ok TIMEFORMAT='%0R s, with %0U s of user and %0S s of system time' times
    echo "==== starting $1"
    times=$({ time "${MAKE:-make}" "$1" >"$log" 2>&1 </dev/null; } 2>&1) || verdict=FAILED
    printf '%-6s  %-20s %s\n' $verdict "$1" "$times" | tee -a "$verdicts" >>"$log"
    flock build/logs cat "$log"
}

export -f run_suite
export verdicts
# shellcheck disable=SC2016 # for the inner shell
printf '%s\n' "$@" | xargs -n 1 -P "${AT_ONCE:-2}" bash -c 'run_suite "$1"' -

echo "==== all suites"
cat "$verdicts"
passed=$(grep -c '^ok' "$verdicts")
echo "$passed passed, $(($# - passed)) failed"
[ "$passed" = $# ]
