// Calls only enqueue, wait for their wait list, and give every queue an event for the whole result.
#include "harness/test.h"

// Reading through another queue does not wait for the first, so it shows what an event promised.
static Device observer(void) {
    Device device = *default_device();
    CHECK_OK(clRetainContext(device.context));
    device.queue = new_queue(&device, 0);
    return device;
}

// A routine that waits on the host would hang here.
static void try_behind_a_gate(Call call, Device *other) {
    prepare(&call, default_device());
    cl_event gate = new_gate(default_device()), done;
    call.wait_list = (cl_event[]){gate, gate};
    call.wait_count = 2;
    call.events = &done;
    CHECK_OK(invoke(&call));
    CHECK_OK(clFlush(default_device()->queue));
    verify_unchanged(&call, other);
    CHECK(event_status(done) > CL_COMPLETE);

    open_gate(gate);
    wait_and_release(done);
    verify(&call, other);
    release(&call);
}

TEST(every_routine_waits_for_its_wait_list) {
    Device other = observer();
    FOR_EVERY_ROUTINE(routine) try_behind_a_gate(new_call(routine, 5), &other);
    FOR_EVERY_FAMILY(routine) try_behind_a_gate(new_call(routine, 150), &other);
    close_device(&other);
}

TEST(every_solver_waits_for_its_wait_list) {
    Device other = observer();
    FOR_EVERY_SOLVER_IN(SINGLE, solver)
        for (size_t size = 5; size < 100; size *= 14) try_behind_a_gate(new_call(solver, size), &other);
    close_device(&other);
}

TEST(a_call_with_nothing_to_do_still_waits_and_gives_an_event) {
    Device other = observer();
    FOR_EVERY_ROUTINE(routine) {
        Call call = new_call(routine, 5);
        if (strstr(routine->parameters, "ALPHA")) call.alpha = 0, call.beta = 1;
        call.operands[X].inc = -1;
        try_behind_a_gate(call, &other);
    }
    close_device(&other);
}

TEST(a_wait_count_of_zero_ignores_the_list) {
    cl_event never = new_gate(default_device());
    FOR_EVERY_FAMILY(routine) {
        Call call = new_call(routine, 3);
        call.wait_list = &never;
        try_call(call, default_device());
    }
    open_gate(never);
}

// `queues` may hold NULL. Only `last`, which does none of the work, is waited for.
static void try_on_queues(const Routine *routine, cl_command_queue queues[4], Device *last,
                          bool wants_events) {
    Call call = new_call(routine, 5);
    prepare(&call, default_device());
    const cl_event untouched = (cl_event)&call;
    cl_event slots[4] = {untouched, untouched, untouched, untouched}, gate = new_gate(last), marker;
    call.queues = queues, call.queue_count = 4;
    call.wait_list = &gate, call.wait_count = 1;
    call.events = wants_events ? slots : NULL;
    CHECK_OK(invoke(&call));

    CHECK_OK(clEnqueueMarkerWithWaitList(last->queue, 0, NULL, &marker));
    CHECK_OK(clFlush(last->queue));
    CHECK(event_status(marker) > CL_COMPLETE);
    open_gate(gate);
    wait_and_release(marker);
    verify(&call, last);
    for (int i = 0; i < 4; i++) {
        if (!queues[i] || !wants_events) {
            CHECK(slots[i] == untouched);
            continue;
        }
        CHECK_OK(clFinish(queues[i]));
        CHECK_STATUS(event_status(slots[i]), CL_COMPLETE);
        CHECK_OK(clReleaseEvent(slots[i]));
    }
    release(&call);
}

TEST(finishing_any_of_several_queues_gives_the_result) {
    Device second = observer(), last = observer();
    cl_command_queue first = default_device()->queue;
    FOR_EVERY_FAMILY(routine)
        for (int wants_events = 0; wants_events < 2; wants_events++) {
            cl_command_queue all[] = {first, second.queue, first, last.queue};
            cl_command_queue with_gap[] = {first, NULL, second.queue, last.queue};
            cl_command_queue late_start[] = {NULL, NULL, first, last.queue};
            try_on_queues(routine, all, &last, wants_events);
            if (!strstr(routine->checks, "everyQueue")) try_on_queues(routine, with_gap, &last, wants_events);
            if (strstr(routine->checks, "anyQueue")) try_on_queues(routine, late_start, &last, wants_events);
        }
    close_device(&second);
    close_device(&last);
}

TEST(work_held_back_on_one_queue_does_not_hold_up_another) {
    Device other = observer();
    FOR_EVERY_FAMILY(routine) {
        Call held = new_call(routine, 150);
        prepare(&held, default_device());
        cl_event gate = new_gate(&other);
        held.wait_list = &gate, held.wait_count = 1;
        CHECK_OK(invoke(&held));
        Call other_data = new_call(routine, 150);
        other_data.seed = 2;
        try_call(other_data, &other);
        open_gate(gate);
        verify(&held, default_device());
        release(&held);
    }
    close_device(&other);
}
