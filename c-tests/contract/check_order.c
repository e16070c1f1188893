// Each fault in the arguments, alone and with every other: the first in clBLAS's order is reported.
#include "harness/test.h"

typedef enum {
    NO_FAULT, NO_QUEUE_COUNT, NO_QUEUE_ARRAY, ONLY_QUEUE_NULL, FIRST_QUEUE_NULL, SECOND_QUEUE_NULL,
    NO_WAIT_LIST, NULL_EVENT, PLAIN_TRANSPOSE, CONJUGATE_TRANSPOSE, ZERO_M, ZERO_N, ZERO_K, ZERO_L,
    ZERO_STEP, SHORT_LD, NULL_BUFFER, IMAGE, ONE_BYTE_SHORT, FAULT_KINDS
} FaultKind;

typedef struct {
    FaultKind kind;
    Slot slot;
    cl_mem buffer;
} Fault;

static cl_mem image;

static void apply(Call *call, const Fault *fault) {
    static cl_command_queue queues[3];
    static const cl_event null_event;
    queues[1] = default_device()->queue;
    Operand *operand = &call->operands[fault->slot];
    switch (fault->kind) {
        case NO_QUEUE_COUNT: call->queue_count = 0; break;
        case NO_QUEUE_ARRAY: call->queues = NULL; break;
        case ONLY_QUEUE_NULL: call->queues = queues; break;
        case FIRST_QUEUE_NULL: call->queues = queues, call->queue_count = 2; break;
        case SECOND_QUEUE_NULL: call->queues = queues + 1, call->queue_count = 2; break;
        case NO_WAIT_LIST: call->wait_count = 1; break;
        case NULL_EVENT: call->wait_count = 1, call->wait_list = &null_event; break;
        case PLAIN_TRANSPOSE ... CONJUGATE_TRANSPOSE:
            if (takes(call->routine, "TRANS_A"))
                call->flags[TRANS_A] = clblasTrans + fault->kind - PLAIN_TRANSPOSE;
            break;
        case ZERO_M ... ZERO_L: call->sizes[M + fault->kind - ZERO_M] = 0; break;
        case ZERO_STEP: operand->ld = operand->inc = 0; break;
        case SHORT_LD: operand->ld = smallest_ld(call, fault->slot) - 1; break;
        case NULL_BUFFER ... ONE_BYTE_SHORT: operand->buffer = fault->buffer; break;
        default: break;
    }
}

static size_t list_faults(const Call *call, Fault *faults) {
    size_t count = 0;
    for (FaultKind kind = 0; kind < ZERO_STEP; kind++) faults[count++] = (Fault){.kind = kind};
    FOR_EVERY_OPERAND(slot, call->routine) {
        size_t bytes = end_of(call, slot) * element_size(precision_of(call, slot));
        for (FaultKind kind = ZERO_STEP; kind < IMAGE; kind++) faults[count++] = (Fault){kind, slot, NULL};
        faults[count++] = (Fault){IMAGE, slot, image};
        faults[count++] = (Fault){ONE_BYTE_SHORT, slot, new_buffer(default_device(), bytes - 1, NULL)};
    }
    return count;
}

static void try_every_pair(Call sound, bool is_set_up) {
    prepare(&sound, default_device());
    Fault faults[FAULT_KINDS * SLOT_COUNT];
    size_t count = list_faults(&sound, faults);
    for (Fault *first = faults; first < faults + count; first++) {
        for (Fault *second = faults; second <= first; second++) {
            // Nothing says which of two images comes first.
            if (first != second && first->kind == IMAGE && second->kind == IMAGE) continue;
            Call call = sound;
            apply(&call, first);
            apply(&call, second);
            set_remark("faults %d on %s and %d on %s", first->kind, slot_names[first->slot],
                       second->kind, slot_names[second->slot]);
            int status = expected_status(&call, is_set_up);
            if (first->kind >= NULL_BUFFER && second == faults) CHECK(status != clblasSuccess);
            if (status != clblasSuccess) check_refused(call, status);
        }
    }
    verify_unchanged(&sound, default_device());
    for (size_t i = 0; i < count; i++)
        if (faults[i].kind == ONE_BYTE_SHORT) RELEASE_BUFFERS(faults[i].buffer);
    release(&sound);
}

static void try_every_routine_in_both_orders(bool is_set_up) {
    image = new_image(default_device());
    FOR_EVERY_ROUTINE_AND_SOLVER(routine) {
        Call call = new_call(routine, 3);
        try_every_pair(call, is_set_up);
        call.flags[ORDER] = clblasRowMajor;
        if (takes(routine, "ORDER")) try_every_pair(call, is_set_up);
    }
    RELEASE_BUFFERS(image);
}

TEST(after_setup) { try_every_routine_in_both_orders(true); }

TEST(without_setup) {
    clblasTeardown();
    try_every_routine_in_both_orders(false);
}
