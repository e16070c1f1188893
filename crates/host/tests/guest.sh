#!/bin/sh
# A program behaves under clblas run as it does alone. With arguments, only those cases run.
# shellcheck disable=SC2086,SC2317 # scenes are lists of words; cases are called by name
. "$(dirname "$0")/common.sh"

# shellcheck disable=SC3045 # every sh has it
ulimit -c 0
unset CLBLAS_HOST_OFFLOAD CLBLAS_HOST_DEVICES CLBLAS_HOST_MEMORY_MB
forced='CLBLAS_HOST_OFFLOAD=always CLBLAS_HOST_DEVICES=cpu'
blas=$netlib/libblas.so.3 blas64=$netlib/../blas64/libblas64.so.3
build -fPIE -pie "$tests/guest.c" -o guest "$blas" -Wl,-rpath,"$netlib"
build "$tests/binder.c" -o binder

# bound FILE INTEGER OPTION...
bound() {
    file=$1 integer=$2
    shift 2
    build -O2 -shared -fPIC -DINTEGER=$integer "$tests/bound_module.c" -o $file "$@" -Wl,-rpath,"$netlib:${blas64%/*}"
}
bound short.so int "$blas"
bound long.so long "$blas64"
bound pointer.so int -DCOPIES_POINTER -fno-plt "$blas"
bound orphan.so int

# observe FILE COMMAND...: its output and status go to the file, and its errors to `log`.
observe() {
    file=$1 status=0
    shift
    timeout -s KILL 100 "$@" >$file 2>log || status=$?
    echo "status $status" >>$file
}

# as_alone SETTINGS COMMAND...: it prints and ends as it does alone. The report is in the log.
as_alone() {
    settings=$1
    shift
    observe alone "$@"
    if grep -E '^status (99|137)$' alone; then fail "$* fails alone: $(cat alone)"; fi
    observe hosted env $settings "$clblas" run --report -- "$@"
    diff alone hosted || { cat log; fail "$* differs from itself alone, with settings '$settings'"; }
}

# plays SCENE...: by default, where a worker looks for a GPU and finds none, and then on a device.
plays() {
    for scene; do
        as_alone '' ./guest $scene
        expect '^dgemm .*the first large call'
        reject 'clBLAS host:'
        as_alone "$forced" ./guest $scene
        expect '^dgemm .* device$'
        reject '^dgemm .*host:'
    done
}

# squares COUNT SCRIPT...: binder gets so many right products, on the host and on a device.
squares() {
    count=$1
    shift
    for settings in '' "$forced"; do
        as_alone "$settings" ./binder "$@"
        [ "$(grep -c '^7 10 15 22$' hosted)" = $count ] || fail "binder $* gave $(cat hosted)"
    done
    expect "$count of $count calls"
}

# eventually COMMAND...
eventually() {
    for _ in $(seq 1200); do
        if "$@"; then return; fi
        sleep 0.05
    done
    fail "this never came true: $*"
}

no_driver_is_loaded() { plays libraries; }
signal_handlers() { plays handlers; }
integer_division() { plays division; }
blocked_signals() { plays awaited_signal; }
interrupting_timer() { plays timer; }
small_stacks() { plays 'small_stack 64' 'small_stack 16'; }
last_thread_exits() { plays last_thread_exits; }
children() { plays 'children 0' 'children 1'; }
descriptors() { plays descriptors; }
errno_and_dlerror() { plays errors; }
the_file_of_a_routine() { plays whereabouts; }
warning_into_a_closed_pipe() { plays closed_standard_error; }
forked_children_offload() { plays 'forked_child 0' 'forked_child 1'; }

children_of_an_adopter() {
    for leaving in 0 1 2; do
        for settings in '' CLBLAS_HOST_DEVICES=cpu; do
            as_alone "$settings" ./guest family $leaving
            expect '^dgemm +5 .*forked from PID 1 or a subreaper'
        done
        # Each child's worker finds no GPU.
        as_alone CLBLAS_HOST_OFFLOAD=always ./guest family $leaving
        expect '^dgemm +5 .*no device'
    done
    as_alone "$forced" ./guest family 0
    expect '^dgemm +5 .* device$'
    plays 'family 3'
}

cancellation() {
    plays 'cancellation 0' 'cancellation 1'
    observe hosted "$clblas" run ./guest cancellation 2
    [ "$(cat hosted)" = 'status 0' ] || fail "cancelling tiny calls gave $(cat hosted log)"
}

floating_point_modes() {
    for scene in rounding flushing trap; do
        as_alone "$forced" ./guest $scene
        expect 'not the default floating-point mode'
    done
}

floating_point_flags() {
    for beta in 0 2; do
        as_alone "$forced CLBLAS_HOST_MEMORY_MB=16" ./guest flags $beta
        expect '^dgemm +2 .* device$' '^dgemm +2 .*not finite'
    done
}

exit_during_the_first_call() {
    for milliseconds in 2 5 10 15 20 25 30 40 60 90 120; do
        for settings in '' "$forced"; do
            observe hosted env $settings "$clblas" run ./guest early_exit $milliseconds
            [ "$(cat hosted log)" = 'status 0' ] || fail "an exit after $milliseconds ms gave $(cat hosted log)"
        done
    done
}

little_address_space() {
    limited() { as_alone "$1" sh -c "ulimit -v $2; exec ./guest product"; }
    limited '' 260000
    for kilobytes in 360000 420000 500000 640000; do
        limited "$forced POCL_KERNEL_CACHE=0" $kilobytes
    done
}

ignored_children_and_empty_caches() {
    as_alone "$forced POCL_CACHE_DIR=$scratch/pocl CLBLAS_CACHE_PATH=" ./guest ignored_children
    expect '1 of 1 calls'
}

helpers_have_all_cores() { reported $forced ./guest bound_thread; }

busy_devices() {
    build -shared -fPIC -DNAME=dgemm_ -DDOT=ddot_ -DMARK=1 -DMICROSECONDS=300000 "$tests/mock_blas.c" -o libslow.so
    build -DNAME=dgemm_ "$tests/module.c" -o threaded "$scratch/libslow.so"
    reported CLBLAS_HOST_DEVICES=cpu THREADS=4 ./threaded 512
    expect '^dgemm +[123] .*busy'
}

the_worker_ends_with_the_program() {
    has_worker() { grep -qszx -- "$program" $(grep -slz '/clblas/host-worker$' /proc/[0-9]*/cmdline) /dev/null; }
    # A go-between has the program's old memory, and so its old arguments.
    has_go_between() {
        grep -qszx lingering $(grep -sl "^PPid:.$program\$" /proc/[0-9]*/status | sed s/status/cmdline/) /dev/null
    }
    has_none() { ! has_worker && ! has_go_between; }
    for manner in 0 1 2 3; do
        rm -f started
        env $forced "$clblas" run ./guest lingering $manner >started 2>log &
        program=$!
        trap 'kill -KILL $program 2>/dev/null || true' EXIT
        eventually test -s started
        if [ $((manner % 2)) = 0 ]; then
            has_worker || fail "there is no worker"
            kill -KILL $program
        fi
        eventually has_none
        reject 'clBLAS host:'
        kill -KILL $program 2>/dev/null || true
    done
}

a_later_global_blas() {
    squares 1 now ./short.so global "$blas64" call ./short.so
    squares 1 lazy ./pointer.so global "$blas64" call ./pointer.so
    squares 1 global "$blas64" deep ./short.so call ./short.so
    # Here the loader does bind to the later one.
    squares 1 lazy ./orphan.so global "$blas" call ./orphan.so
}

tail_calls() {
    for mode in now lazy; do
        squares 3 $mode ./long.so $mode ./short.so tail32 ./short.so tail64 ./long.so tail32 ./short.so
    done
}

no_blas() {
    as_alone '' ./binder now ./orphan.so find dgemm_ find dgemm_64_ lazy ./orphan.so call ./orphan.so
    expect 'undefined symbol: dgemm_'
}

unloading() {
    squares 2 now ./short.so call ./short.so unload ./short.so now ./long.so call ./long.so
    # shellcheck disable=SC2046 # a script of many words
    squares 40 $(yes 'now ./short.so call ./short.so unload ./short.so' | head -n 40)
}

signals_to_the_reporting_tool() {
    has_lines() { [ "$(wc -l <heard)" -ge $1 ]; }
    : >heard
    setsid env --default-signal "$clblas" run --report ./guest listener >>heard 2>log &
    tool=$! lines=1
    trap 'kill -KILL -$tool 2>/dev/null || true' EXIT
    # The last goes to the group, and must come once.
    for order in "-INT $tool" "-QUIT $tool" "-ALRM $tool" "-WINCH $tool" "-RTMIN -$tool" "-RTMAX $tool"; do
        eventually has_lines $lines
        kill $order
        lines=$((lines + 1))
    done
    eventually grep -q 'signal 30' heard
    kill -TERM $tool
    wait $tool
    has_lines 7 && ! has_lines 8 || fail "the program heard: $(cat heard)"
}

a_program_that_is_stopped_alone() {
    # shellcheck disable=SC2016 # for the inner shell
    as_alone '' sh -c \
        '(until grep -q "^State:.T" /proc/$$/status; do :; done; sleep 0.1; kill -CONT $$) & kill -STOP $$'
}

what_the_tool_inherits() {
    look='grep -E "^Sig(Ign|Blk)" /proc/self/status; test -e /proc/self/fd/0'
    as_launched() { observe $1 env --ignore-signal=PIPE,HUP --block-signal=USR2 $2 sh -c "$look" <&-; }
    as_launched alone ''
    for options in '' --report; do
        as_launched hosted "$clblas run $options"
        diff alone hosted || fail "clblas run $options changed what the program inherits"
    done
}

failed=
for name in ${*:-no_driver_is_loaded signal_handlers integer_division blocked_signals interrupting_timer \
    floating_point_modes floating_point_flags small_stacks exit_during_the_first_call last_thread_exits cancellation \
    children children_of_an_adopter ignored_children_and_empty_caches forked_children_offload descriptors \
    errno_and_dlerror warning_into_a_closed_pipe little_address_space helpers_have_all_cores busy_devices \
    the_worker_ends_with_the_program a_later_global_blas tail_calls no_blas unloading the_file_of_a_routine \
    signals_to_the_reporting_tool a_program_that_is_stopped_alone what_the_tool_inherits}; do
    echo "== $name" | tr _ ' '
    # In the background, since a shell ignores `set -e` in a command whose status is tested.
    $name &
    wait $! || failed="$failed $name"
done
[ -z "$failed" ] || fail "these cases:$failed"
