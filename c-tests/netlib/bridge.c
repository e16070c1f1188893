#include "netlib/bridge.h"

#include "harness/device.h"

int RowMajorStrg;  // The CBLAS testers link to this variable of Netlib's.

static size_t *calls_made;

// The test reads this to see that each routine reached the library.
static void print_calls_made(void) {
    FOR_EVERY_ROUTINE(routine)
        if (calls_made[routine - routines] > 0)
            fprintf(stderr, "bridged clblas%s %zu times\n", routine->name, calls_made[routine - routines]);
}

HostCall begin_host_call(const char *routine_name) {
    if (!calls_made) {
        calls_made = allocate(routine_count, sizeof *calls_made);
        CHECK_OK(clblasSetup());
        atexit(print_calls_made);
    }
    HostCall host = {.call = new_call(routine_named(routine_name), 1)};
    for (Slot slot = 0; slot < SLOT_COUNT; slot++) host.call.operands[slot].offset = 0;
    host.call.queue_count = 1;
    host.call.queues = &default_device()->queue;
    return host;
}

// Turns what only Netlib accepts into a clBLAS call. False means that there is nothing to do.
static bool adapt(HostCall *host) {
    Call *call = &host->call;
    if (call->sizes[M] == 0 || call->sizes[N] == 0) {
        if (host->arrays[RESULT]) store(precision_of(call, RESULT), host->arrays[RESULT], 0, 0);
        return false;
    }
    bool is_rank_k = strstr(call->routine->checks, "transpose");
    if (is_rank_k && call->sizes[K] == 0) {
        call->sizes[K] = 1;
        call->alpha = 0;
        host->arrays[A] = host->arrays[B] = NULL;
        call->operands[A].ld = call->operands[B].ld = call->sizes[N];
    }
    // With increments of 0, copy moves the same element again and again.
    if (is_family(call->routine, "copy") && call->operands[X].inc == 0 && call->operands[Y].inc == 0)
        call->sizes[N] = call->operands[X].inc = call->operands[Y].inc = 1;
    if (is_family(call->routine, "nrm2")) call->operands[X].inc = abs(call->operands[X].inc);
    return true;
}

// clBLAS wants all M rows of a row-major band. A host array may end with the last that has elements.
static size_t host_elements(Call call, Slot slot) {
    size_t rows_with_elements = call.sizes[N] + call.sizes[K];
    if (slot == A && is_family(call.routine, "gbmv") && call.sizes[M] > rows_with_elements)
        call.sizes[M] = rows_with_elements;
    return span_of(&call, slot);
}

static cl_mem copy_to_device(const void *array, size_t array_bytes, size_t buffer_bytes) {
    if (buffer_bytes == 0) return NULL;
    cl_mem buffer = new_buffer(default_device(), buffer_bytes, array_bytes == buffer_bytes ? array : NULL);
    if (array_bytes < buffer_bytes) write_buffer(default_device(), buffer, 0, array_bytes, array);
    return buffer;
}

void run_host_call(HostCall *host) {
    if (!adapt(host)) return;
    Call *call = &host->call;
    Device *device = default_device();
    set_subject(describe_call, call);

    size_t bytes[SLOT_COUNT];
    FOR_EVERY_OPERAND(slot, call->routine) {
        size_t size = element_size(precision_of(call, slot));
        bytes[slot] = host_elements(*call, slot) * size;
        call->operands[slot].buffer =
            copy_to_device(host->arrays[slot], bytes[slot], span_of(call, slot) * size);
    }
    CHECK_OK(invoke(call));
    calls_made[call->routine - routines]++;

    // Inputs come back too: the testers check that they have not changed.
    FOR_EVERY_OPERAND(slot, call->routine) {
        cl_mem buffer = call->operands[slot].buffer;
        if (buffer && host->arrays[slot])
            CHECK_OK(clEnqueueReadBuffer(device->queue, buffer, CL_FALSE, 0, bytes[slot],
                                         host->arrays[slot], 0, NULL, NULL));
        if (buffer) RELEASE_BUFFERS(buffer);
    }
    CHECK_OK(clFinish(device->queue));
    set_subject(NULL, NULL);
}

const void *run_for_result(HostCall *host) {
    host->arrays[RESULT] = &host->result;
    run_host_call(host);
    return &host->result;
}
