// Solvers on many queues at once. contract/events.c has their wait lists.
#include "harness/test.h"

enum { THREADS = 4, SIZE = 70 };

static Value *first_results[256][SLOT_COUNT];

// The first call of each solver is judged, and the later ones must have its bits.
static void check_bits(const Call *call, const Device *device) {
    Value **first = first_results[call->routine - (routines + routine_count)];
    (first[A] ? collect : verify)(call, device);
    FOR_EVERY_OPERAND(slot, call->routine) {
        const Operand *operand = &call->operands[slot];
        size_t bytes = operand->length * sizeof(Value);
        if (!first[slot]) first[slot] = memcpy(allocate(bytes, 1), operand->after, bytes);
        CHECK_THAT(!memcmp(first[slot], operand->after, bytes), "%s has other bits", slot_names[slot]);
    }
}

// All the calls are enqueued before any may start, so they must not share workspace unless they are in order.
static void solve_everything_at_once(cl_command_queue queue) {
    Device *device = default_device();
    Call calls[solver_count];
    cl_event gate = new_gate(device), done[solver_count];
    size_t count = 0;
    FOR_EVERY_SOLVER_IN(SINGLE, solver) {
        Call *call = &calls[count];
        *call = new_call(solver, SIZE);
        prepare(call, device);
        call->queues = &queue, call->wait_list = &gate, call->wait_count = 1, call->events = &done[count++];
    }
    for (size_t i = 0; i < count; i++) CHECK_OK(invoke(&calls[i]));
    open_gate(gate);
    while (count-- > 0) {
        wait_and_release(done[count]);
        check_bits(&calls[count], device);
        release(&calls[count]);
    }
}

static cl_command_queue queues[3];

// The last thread shares the first one's queue.
static void solve_on_a_queue(size_t thread) { solve_everything_at_once(queues[thread % COUNT(queues)]); }

TEST(threads_on_queues_in_and_out_of_order_get_the_bits_of_a_lone_call) {
    FOR_EVERY_SOLVER_IN(SINGLE, solver) {
        Call call = new_call(solver, SIZE);
        prepare(&call, default_device());
        CHECK_OK(invoke(&call));
        check_bits(&call, default_device());
        release(&call);
    }
    for (size_t i = 0; i < COUNT(queues); i++)
        queues[i] = new_queue(default_device(), i == 1 ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
    run_threads(THREADS, solve_on_a_queue);
    for (size_t i = 0; i < COUNT(queues); i++) CHECK_OK(clReleaseCommandQueue(queues[i]));
}
