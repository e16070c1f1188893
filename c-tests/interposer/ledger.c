// Counts references and commands, and injects faults.
#include "interposer/forward.h"

Ledger ledger;

void check_nothing_is_alive(void) {
    static const char *const names[] = {"context", "device", "queue", "buffer",
                                        "program", "kernel", "event"};
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        CHECK_THAT(ledger.references[kind] == 0, "%ld %s reference(s) are left",
                   ledger.references[kind], names[kind]);
}

static _Thread_local bool is_counted;
static _Atomic long calls_until_fault;
static const char *_Atomic failed_function;

void fail_nth_call(long n) {
    is_counted = true;
    calls_until_fault = n;
    failed_function = NULL;
}

const char *stop_failing(void) {
    is_counted = false;
    calls_until_fault = 0;
    return failed_function;
}

// The library makes these on a thread of its own, while the caller waits.
static bool may_compile(const char *function) {
    return !strcmp(function, "clBuildProgram") || !strcmp(function, "clGetProgramInfo");
}

cl_int injected_fault(const char *function) {
    if (calls_until_fault == 0 || !(is_counted || may_compile(function)) || --calls_until_fault > 0) return CL_SUCCESS;
    failed_function = function;
    return CL_OUT_OF_RESOURCES;
}

cl_int count_command(cl_int status, const cl_event *event) {
    if (status != CL_SUCCESS) return status;
    ledger.commands++;
    if (event) ledger.references[EVENTS]++;
    return status;
}

static cl_int count(Kind kind, int change, cl_int status) {
    if (status == CL_SUCCESS) ledger.references[kind] += change;
    return status;
}

#define COUNTED(kind, Name, type)                                                       \
    cl_int clRetain##Name(type object) {                                                \
        return count(kind, 1, FORWARD(clRetain##Name, object));                         \
    }                                                                                   \
    cl_int clRelease##Name(type object) { return count(kind, -1, REAL(clRelease##Name)(object)); }
COUNTED(CONTEXTS, Context, cl_context)
COUNTED(DEVICES, Device, cl_device_id)
COUNTED(QUEUES, CommandQueue, cl_command_queue)
COUNTED(BUFFERS, MemObject, cl_mem)
COUNTED(PROGRAMS, Program, cl_program)
COUNTED(KERNELS, Kernel, cl_kernel)
COUNTED(EVENTS, Event, cl_event)
