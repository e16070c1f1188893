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

static void fail_in_every_family(bool (*is_wanted)(const Routine *)) {
    FOR_EVERY_FAMILY(routine)
        if (is_wanted(routine)) fail_each_call_in_turn(new_call(routine, 5));
}

static bool is_level_1(const Routine *routine) { return !takes(routine, "ORDER"); }
static bool is_level_2(const Routine *routine) { return takes(routine, "ORDER") && takes(routine, "VEC(X)"); }
static bool is_level_3(const Routine *routine) { return !is_level_1(routine) && !is_level_2(routine); }

TEST(every_call_in_a_cold_routine_of_level_1) { fail_in_every_family(is_level_1); }
TEST(every_call_in_a_cold_routine_of_level_2) { fail_in_every_family(is_level_2); }
TEST(every_call_in_a_cold_routine_of_level_3) { fail_in_every_family(is_level_3); }

TEST(every_call_in_a_cold_routine_of_several_launches) {
    fail_each_call_in_turn(new_call(routine_named("Sdot"), 200000));
    fail_each_call_in_turn(new_call(routine_named("Strsv"), 300));
    fail_each_call_in_turn(new_call(routine_named("Sgemm"), 150));
    fail_each_call_in_turn(new_call(routine_named("Strsm"), 150));
}

TEST(an_event_that_failed_does_not_poison_later_calls) {
    FOR_EVERY_FAMILY(routine) {
        Device doomed = *default_device();
        doomed.queue = new_queue(&doomed, 0);
        Call call = new_call(routine, 150);
        prepare(&call, &doomed);
        cl_event gate = new_gate(&doomed), done;
        call.wait_list = &gate, call.wait_count = 1, call.events = &done;
        hold_launch_events(true);
        CHECK_OK(invoke(&call));
        CHECK_OK(clSetUserEventStatus(gate, -1));
        clWaitForEvents(1, &done);
        CHECK(event_status(done) < 0);
        hold_launch_events(false);

        try_call(new_call(routine, 150), default_device());
        CHECK_OK(clReleaseEvent(done) || clReleaseEvent(gate) || clReleaseCommandQueue(doomed.queue));
        release(&call);
    }
}
