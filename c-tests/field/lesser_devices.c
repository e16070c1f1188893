// Devices with less to offer. The interposer refuses whatever goes beyond the limits it reports.
#include "harness/test.h"

// New limits mean new programs, so one routine stands for each kernel.
static void try_kernels(Disguise device) {
    static const struct { const char *name; size_t size; } calls[] = {
        {"Saxpy", 300}, {"Sdot", 5000}, {"Sgemv", 70}, {"Ssymv", 70},   {"Strsv", 70},
        {"Sger", 70},   {"Sgemm", 9},   {"Strsm", 40}, {"Somatcopy", 70}};
    pose_as(device);
    for (size_t i = 0; i < COUNT(calls); i++) {
        Call call = new_call(routine_named(calls[i].name), calls[i].size);
        try_call(call, default_device());
        if (next_flags(&call)) try_call(call, default_device());
    }
    Call wide = plain_gemm("Sgemm", 3, 1000, 2048);
    wide.flags[ORDER] = clblasRowMajor;
    try_call(wide, default_device());
    configure("CLBLAS_ENGINE", "portable");
    try_call(plain_gemm("Sgemm", 150, 140, 130), default_device());
    CHECK_EQUAL(ledger.broken_limits, 0);
}

TEST(work_item_limits_of_1024_by_1_by_1) {
    try_kernels((Disguise){.is_gpu = true, .group_size = 1024, .item_sizes = {1024, 1, 1}});
}

TEST(a_largest_group_of_one) {
    try_kernels((Disguise){.is_gpu = true, .group_size = 1, .item_sizes = {1, 1, 1}});
}

TEST(kernels_whose_own_limit_is_below_the_device_s) {
    try_kernels((Disguise){.is_gpu = true, .kernel_group_size = 32});
}

// The tile shrinks to one element for each work-item, a case that PoCL 3.1 is apt to miscompile.
TEST(ragged_copies_of_doubles_in_groups_of_64) {
    pose_as((Disguise){.is_gpu = true, .group_size = 64});
    Call call = new_call(routine_named("Domatcopy"), 70);
    do try_call(call, default_device());
    while (next_flags(&call));
}

TEST(two_kilobytes_of_local_memory) { try_kernels((Disguise){.is_gpu = true, .local_bytes = 2048}); }

TEST(opencl_1_2_without_doubles) {
    pose_as((Disguise){.knows_only_opencl_1_2 = true, .lacks_doubles = true});
    try_every_family(70, default_device());
    try_every_routine(HALF, 70, default_device());
}

TEST(a_largest_buffer_that_barely_holds_the_operands) {
    pose_as((Disguise){.largest_buffer = 100000});
    FOR_EVERY_FAMILY(routine)
        if (takes(routine, "MAT(B)") && routine->precision == SINGLE && !is_family(routine, "kron"))
            try_call(new_call(routine, 150), default_device());
    CHECK_EQUAL(ledger.broken_limits, 0);
}
