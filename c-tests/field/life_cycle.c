// Teardown and the end of a process.
#include <unistd.h>

#include "harness/test.h"

static cl_uint references_to(cl_context context) {
    cl_uint count;
    CHECK_OK(clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL));
    return count;
}

// The driver's threads let go of finished commands a moment after they report them finished.
static void check_references_return_to(cl_context context, cl_uint count) {
    for (int tries = 0; tries < 5000 && references_to(context) != count; tries++) usleep(1000);
    CHECK_EQUAL(references_to(context), count);
}

TEST(teardown_gives_back_every_reference_to_a_context) {
    clblasTeardown();
    for (int round = 0; round < 3; round++) {
        Device device = open_device();
        cl_uint before = references_to(device.context);
        CHECK_OK(clblasSetup());
        try_call(plain_gemm("Sgemm", 4, 3, 5), &device);
        try_call(plain_gemm("Sgemm", 150, 140, 130), &device);
        clblasTeardown();
        check_references_return_to(device.context, before);
        close_device(&device);
        check_nothing_is_alive();
    }
}

TEST(teardown_with_work_queued) {
    static Call calls[256];
    cl_event gate = new_gate(default_device());
    size_t count = 0;
    FOR_EVERY_FAMILY(routine) {
        calls[count] = new_call(routine, 100);
        prepare(&calls[count++], default_device());
    }
    for (size_t i = 0; i < count; i++) {
        calls[i].wait_list = &gate, calls[i].wait_count = 1;
        CHECK_OK(invoke(&calls[i]));
    }
    clblasTeardown();
    open_gate(gate);
    for (size_t i = 0; i < count; i++) {
        verify(&calls[i], default_device());
        release(&calls[i]);
    }
}

LINUX_TEST(a_process_may_end_without_teardown_or_tear_down_late) {
    static const char *const endings[] = {"none", "atexit", "destructor"};
    for (size_t i = 0; i < COUNT(endings); i++)
        for (int profile = 0; profile < 2; profile++) {
            CHECK_CONTAINS(shell("CLBLAS_PROFILE=%d $SUITE/client %s", profile, endings[i]), "exact");
            CHECK_CONTAINS(shell("CLBLAS_PROFILE=%d $SUITE/client-static %s", profile, endings[i]), "exact");
        }
}

LINUX_TEST(dlclose_with_work_in_flight) {
    CHECK_CONTAINS(shell("$SUITE/client-dlopen none"), "exact");
    CHECK_CONTAINS(shell("CLBLAS_PROFILE=1 $SUITE/client-dlopen none"), "exact");
}
