# Runs a command, and says how long it took, and for how long it kept a core busy.
step() {
    echo "==== $*"
    local TIMEFORMAT="==== ended in %0R s, with %0U s of user and %0S s of system time: $*"
    time "$@"
}

# Makes targets two at a time, because few of them keep two cores busy. Give the longest first.
side_by_side() {
    export -f step
    # shellcheck disable=SC2016 # for the inner shell
    printf '%s\n' "$@" | xargs -n 1 -P 2 bash -c '
        echo "==== starting $1"
        step make "$1" EXTENT=quick >"build/$1.log" 2>&1 </dev/null
        status=$?
        flock build cat "build/$1.log"
        [ $status = 0 ] || { echo "==== FAILED: $1"; exit 1; }' -
}
