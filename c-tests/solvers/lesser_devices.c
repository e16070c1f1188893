// Solvers on devices with less to offer. The interposer refuses whatever goes beyond the limits it reports.
#include "harness/test.h"

// New limits mean new programs, so these keep to one precision.
static void try_solvers(Disguise device) {
    pose_as(device);
    FOR_EVERY_SOLVER_IN(SINGLE, solver) {
        try_call(new_call(solver, 6), default_device());
        Call call = sized_call(solver, 90, 70, 9);
        call.flags[ORDER] = clblasRowMajor;
        try_call(call, default_device());
        if (takes(solver, "M")) try_call(sized_call(solver, 600, 12, 5), default_device());
    }
    CHECK_EQUAL(ledger.broken_limits, 0);
}

TEST(small_groups_little_local_memory_and_opencl_1_2_without_doubles) {
    try_solvers((Disguise){.is_gpu = true, .group_size = 32, .local_bytes = 2048, .knows_only_opencl_1_2 = true,
                           .lacks_doubles = true});
}

static long launches_of(Call call) {
    long before = ledger.launches;
    try_call(call, default_device());
    return ledger.launches - before;
}

// A driver that refuses large grids has them cut just as a slow GPU does, but needs no large problem for it.
TEST(an_untested_driver_that_gets_its_launches_in_parts) {
    try_solvers((Disguise){.is_gpu = true, .is_untested = true, .group_size = 256, .most_work_items = 256});
    FOR_EVERY_SOLVER_IN(SINGLE, solver) {
        Call call = new_call(solver, 6);
        call.batch = 600;
        if (takes(solver, "BATCH")) CHECK(launches_of(call) > 1);
    }
}
