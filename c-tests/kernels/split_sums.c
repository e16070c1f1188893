// The GPU kernels split the long sums of gemv among groups. Where memory is ordered between groups, the
// last to arrive adds up the parts, which rests on counters that every launch has to leave at zero.
#include "harness/test.h"

enum { SHAPES = 4, ROUNDS = 5 };

// Each has other numbers of tiles and of splits, and all get the same buffer of workspace.
static Call long_sums(const char *name, int shape) {
    static const size_t outputs[SHAPES] = {3, 19, 70, 800}, terms[SHAPES] = {20001, 9001, 7001, 1601};
    Call call = new_call(routine_named(name), 1);
    bool is_transposed = shape == 1;
    call.flags[ORDER] = clblasColumnMajor;
    call.flags[TRANS_A] = is_transposed ? clblasTrans : clblasNoTrans;
    call.sizes[is_transposed ? N : M] = outputs[shape];
    call.sizes[is_transposed ? M : N] = terms[shape];
    prepare(&call, default_device());
    return call;
}

// Only there is it known which way the library takes.
static bool is_on_pocl_for_x86(void) {
    char version[200];
    CHECK_OK(clGetDeviceInfo(default_device()->id, CL_DEVICE_VERSION, sizeof version, version, NULL));
    return strstr(version, "PoCL") && strstr(version, "x86_64");
}

static void try_in_turns(const char *name, long launches_each) {
    Call calls[SHAPES];
    for (int shape = 0; shape < SHAPES; shape++) calls[shape] = long_sums(name, shape);
    for (int turn = 0; turn < ROUNDS * SHAPES; turn++) {
        long before = ledger.launches;
        upload(&calls[turn % SHAPES], default_device());
        run_and_verify(&calls[turn % SHAPES], default_device());
        if (is_on_pocl_for_x86()) CHECK_EQUAL(ledger.launches - before, launches_each);
    }
    for (int shape = 0; shape < SHAPES; shape++) release(&calls[shape]);
}

TEST(calls_that_share_counters_are_right_in_any_order) {
    configure("CLBLAS_KERNEL_STYLE", "gpu");
    try_in_turns("Sgemv", 1);
    try_in_turns("Zgemv", 1);
}

LINUX_TEST(a_call_that_never_ran_does_not_spoil_the_next) {
    configure("CLBLAS_KERNEL_STYLE", "gpu");
    Call call = long_sums("Sgemv", 0);
    cl_event gate = new_gate(default_device()), failed;
    cl_command_queue doomed = new_queue(default_device(), 0);
    call.queues = &doomed, call.wait_list = &gate, call.wait_count = 1, call.events = &failed;
    CHECK_OK(invoke(&call));
    CHECK_OK(clSetUserEventStatus(gate, -1));
    CHECK_STATUS(clWaitForEvents(1, &failed), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    try_in_turns("Sgemv", 1);
    CHECK_OK(clReleaseEvent(failed) || clReleaseEvent(gate) || clReleaseCommandQueue(doomed));
    release(&call);
}

TEST(an_unknown_gpu_adds_up_the_parts_in_a_second_launch) {
    pose_as((Disguise){.is_gpu = true});
    try_in_turns("Sgemv", 2);
}
