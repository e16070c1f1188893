// Solvers on a device with little to offer. The interposer refuses whatever goes beyond the limits it reports.
#include "harness/test.h"

// New limits mean new programs, so one device has them all. A driver that refuses large grids has them cut just as a
// slow GPU does. The device does not pose as a GPU, because PoCL miscompiles some kernels as they are built for one.
TEST(small_groups_little_local_memory_no_doubles_and_an_untested_driver_that_gets_launches_in_parts) {
    configure("CLBLAS_KERNEL_STYLE", "gpu");
    pose_as((Disguise){.group_size = 32, .local_bytes = 2048, .lacks_doubles = true, .knows_only_opencl_1_2 = true,
                       .is_untested = true, .most_work_items = 64});
    FOR_EVERY_SOLVER_IN(SINGLE, solver) {
        Call small = new_call(solver, 6), blocked = sized_call(solver, 90, 70, 9);
        if (takes(solver, "BATCH")) small.batch = 100;
        blocked.flags[ORDER] = clblasRowMajor;
        long before = ledger.launches;
        try_call(small, default_device());
        CHECK(small.batch == 1 || ledger.launches - before > 1);
        try_call(blocked, default_device());
        if (takes(solver, "M")) try_call(sized_call(solver, 600, 12, 5), default_device());
    }
    CHECK_EQUAL(ledger.broken_limits, 0);
}

static long last_offer = -1, doomed_launch = -1, refusals;
static int divided_launches_to_spare;

// A grid that is too large is offered again in parts, with no launch in between.
static cl_int refuse_a_second_part(const char *source, size_t group_size) {
    (void)group_size;
    if (!strstr(source, "KERNEL reduce")) return CL_SUCCESS;
    if (ledger.launches == doomed_launch) return doomed_launch = -1, refusals++, CL_OUT_OF_RESOURCES;
    if (ledger.launches == last_offer && divided_launches_to_spare-- == 0) doomed_launch = ledger.launches + 1;
    last_offer = ledger.launches;
    return CL_SUCCESS;
}

// A reduction works in place, so the parts that went before must not run twice.
TEST(a_refusal_in_the_middle_of_a_divided_launch_gives_no_wrong_result) {
    configure("CLBLAS_KERNEL_STYLE", "gpu");
    for (int spared = 0; spared < 4; spared++) {
        pose_as((Disguise){.group_size = 32, .local_bytes = 2048, .lacks_doubles = true, .knows_only_opencl_1_2 = true,
                           .is_untested = true, .most_work_items = 32, .on_launch = refuse_a_second_part});
        Call call = sized_call(routine_named("Sgesvd"), 70, 70, 0);
        prepare(&call, default_device());
        divided_launches_to_spare = spared;
        int status = invoke(&call);
        CHECK_EQUAL(refusals, spared + 1);
        if (status == clblasSuccess) verify(&call, default_device());
        else CHECK_STATUS(status, clblasOutOfResources);
        release(&call);
    }
}

static bool has_tried_shared_panels;

static const char *note_panels(const char *source) {
    has_tried_shared_panels |= strstr(source, "KERNEL shared_panel") != NULL;
    return NULL;
}

// No program is built, so the call ends when it has tried those that it would use.
static bool takes_shared_panels(size_t batch) {
    const size_t n = 100;
    cl_mem a = new_buffer(default_device(), 1, NULL), pivots = new_buffer(default_device(), 1, NULL),
           info = new_buffer(default_device(), 1, NULL);
    pose_as((Disguise){.is_gpu = true, .is_untested = true, .vendor_id = NVIDIA, .compute_capability = 75, .compute_units = 14,
                       .local_bytes = 48 << 10, .size_of_every_buffer = (size_t)1 << 31, .refuses_sources = true,
                       .skips_launches = true, .source_prologue = note_panels});
    has_tried_shared_panels = false;
    CHECK_STATUS(clblasDgetrfStridedBatched(clblasColumnMajor, n, n, a, 0, n, n * n, pivots, 0, n, info, 0, batch,
                                            ON(default_device())),
                 clblasOutOfHostMemory);
    RELEASE_BUFFERS(a, pivots, info);
    return has_tried_shared_panels;
}

// Their groups wait for each other, so their launch cannot be cut to the length that a watchdog allows.
TEST(a_small_gpu_takes_a_long_batch_of_lu_without_shared_panels) {
    CHECK(takes_shared_panels(10));
    CHECK(!takes_shared_panels(20000));
}
