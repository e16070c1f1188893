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
