// Any OpenCL call may fail. The caller gets a status, nothing leaks, and the next call works.
#include "harness/test.h"

static void fail_each_call_in_turn(Call call) {
    Device *device = default_device();
    prepare(&call, device);
    cl_command_queue queues[] = {device->queue, new_queue(device, 0)};
    call.queues = queues, call.queue_count = 2;
    long before[KIND_COUNT];
    for (Kind kind = 0; kind < KIND_COUNT; kind++) before[kind] = ledger.references[kind];

    for (long n = 1;; n++) {
        cl_event slots[2] = {NULL, NULL};
        call.events = slots;
        upload(&call, device);
        fail_nth_call(n);
        int status = invoke(&call);
        const char *failed = stop_failing();
        set_remark("call %ld failing, which is %s", n, failed ?: "none");

        if (!failed || !strcmp(failed, "clCreateBuffer")) CHECK_OK(status);
        for (int i = 0; i < 2; i++) {
            CHECK_EQUAL(slots[i] != NULL, status == clblasSuccess);
            if (slots[i]) wait_and_release(slots[i]);
        }
        if (status == clblasSuccess) verify(&call, device);
        else CHECK_CONTAINS(clblasLastErrorMessage(), call.routine->name);

        call.events = NULL;
        upload(&call, device);
        run_and_verify(&call, device);
        CHECK_OK(clFinish(queues[1]));
        configure("CLBLAS_LOG", "off");
        for (Kind kind = 0; kind < KIND_COUNT; kind++) CHECK_EQUAL(ledger.references[kind], before[kind]);
        if (!failed) break;
    }
    CHECK_OK(clReleaseCommandQueue(queues[1]));
    release(&call);
}

// These cold calls load their programs from the disk cache; the test after them builds from source.
static void fail_in_every_family(bool (*is_wanted)(const Routine *)) {
    configure("CLBLAS_CACHE_PATH", getenv("SCRATCH"));
    FOR_EVERY_FAMILY(routine)
        if (is_wanted(routine)) fail_each_call_in_turn(new_call(routine, 5));
}

static bool is_level_1(const Routine *routine) { return !takes(routine, "ORDER"); }
static bool is_level_2(const Routine *routine) { return takes(routine, "ORDER") && takes(routine, "VEC(X)"); }
static bool is_level_3(const Routine *routine) { return !is_level_1(routine) && !is_level_2(routine); }

LINUX_TEST(every_call_in_a_cold_routine_of_level_1) { fail_in_every_family(is_level_1); }
LINUX_TEST(every_call_in_a_cold_routine_of_level_2) { fail_in_every_family(is_level_2); }
LINUX_TEST(every_call_in_a_cold_routine_of_level_3) { fail_in_every_family(is_level_3); }

LINUX_TEST(every_call_in_a_cold_routine_of_several_launches) {
    fail_each_call_in_turn(new_call(routine_named("Sdot"), 200000));
    fail_each_call_in_turn(new_call(routine_named("Strsv"), 300));
    fail_each_call_in_turn(new_call(routine_named("Sgemm"), 150));
    fail_each_call_in_turn(new_call(routine_named("Strsm"), 150));
}

// OpenCL does not promise that a queue outlives a failed event, so the call gets queues of its own.
static void try_behind_a_failing_event(Call call, cl_uint queue_count, bool wants_events) {
    Device *device = default_device();
    Call later = call;
    prepare(&call, device);
    cl_command_queue queues[] = {new_queue(device, 0), new_queue(device, 0)};
    cl_event gate = new_gate(device), done[2];
    call.queues = queues, call.queue_count = queue_count;
    call.wait_list = &gate, call.wait_count = 1;
    call.events = wants_events ? done : NULL;
    CHECK_OK(invoke(&call));
    CHECK_OK(clSetUserEventStatus(gate, -1));
    for (cl_uint i = 0; wants_events && i < queue_count; i++) {
        CHECK_STATUS(clWaitForEvents(1, &done[i]), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        CHECK_OK(clReleaseEvent(done[i]));
    }
    try_call(later, device);
    CHECK_OK(clReleaseEvent(gate) || clReleaseCommandQueue(queues[0]) || clReleaseCommandQueue(queues[1]));
    release(&call);
}

LINUX_TEST(an_event_that_failed_does_not_poison_later_calls) {
    FOR_EVERY_ROUTINE(routine) try_behind_a_failing_event(new_call(routine, 5), 1, false);
    FOR_EVERY_FAMILY(routine) try_behind_a_failing_event(new_call(routine, 150), 1, true);
}

TEST(an_event_that_failed_before_several_queues_or_an_idle_call) {
    for (int wants_events = 0; wants_events < 2; wants_events++) {
        Call call = new_call(routine_named("Saxpy"), 5);
        try_behind_a_failing_event(call, 2, wants_events);
        call.alpha = 0;
        try_behind_a_failing_event(call, 1, wants_events);
    }
}

// A call can fail while an earlier one on its queue, with the same workspace, has yet to run.
LINUX_TEST(a_failed_call_does_not_free_the_workspace_of_a_waiting_one) {
    enum { FIRST, FAILING, ELSEWHERE, CALL_COUNT };
    Device *device = default_device();
    configure("CLBLAS_ENGINE", "vector");
    cl_command_queue shared = new_queue(device, 0), other = new_queue(device, 0);
    cl_event gate = new_gate(device), bad = new_gate(device), done[CALL_COUNT];
    Call calls[CALL_COUNT];
    for (int i = 0; i < CALL_COUNT; i++) {
        calls[i] = plain_gemm("Sgemm", 700, 700, 700);
        calls[i].seed = i;
        prepare(&calls[i], device);
        calls[i].queues = i == ELSEWHERE ? &other : &shared;
        calls[i].wait_list = i == FAILING ? &bad : &gate, calls[i].wait_count = 1;
        calls[i].events = &done[i];
    }
    try_call(plain_gemm("Sgemm", 5, 5, 5), device);  // so that the two products start together
    CHECK_OK(invoke(&calls[FIRST]) || invoke(&calls[FAILING]) || clSetUserEventStatus(bad, -1));
    CHECK_OK(invoke(&calls[ELSEWHERE]));
    open_gate(gate);
    for (int i = 0; i < CALL_COUNT; i++) {
        cl_int status = clWaitForEvents(1, &done[i]);
        CHECK_EQUAL(status == CL_SUCCESS, i != FAILING);
        if (i != FAILING) verify(&calls[i], device);
        release(&calls[i]);
    }
    for (int i = 0; i < CALL_COUNT; i++) CHECK_OK(clReleaseEvent(done[i]));
    CHECK_OK(clReleaseEvent(bad) || clReleaseCommandQueue(shared) || clReleaseCommandQueue(other));
}
