// A CPU's cores draw their jobs from counters, which every launch has to leave at zero. How a call is cut into jobs
// depends on its sizes.
#include "harness/test.h"

static void try_with_every_flag(const char *name, size_t m, size_t n, size_t k) {
    Call call = sized_call(routine_named(name), m, n, k);
    do
        if (call.flags[ORDER] == clblasColumnMajor) try_call(call, default_device());
    while (next_flags(&call));
}

TEST(every_job_is_done_once_whatever_their_number) {
    configure("CLBLAS_KERNEL_STYLE", "cpu");
    try_with_every_flag("Dgemm", 2100, 45, 33);
    try_with_every_flag("Dtrmm", 50, 290, 1);
    try_with_every_flag("Dsyrk", 1, 420, 40);
    try_with_every_flag("Dsymm", 70, 300, 1);
    try_with_every_flag("Dgemm", 23, 3000, 70);
}

// A few columns go through twice as long a triangle in one launch, and read it in place.
TEST(a_long_triangle_solves_a_few_columns) {
    configure("CLBLAS_KERNEL_STYLE", "cpu");
    Call call = sized_call(routine_named("Ztrsm"), 768, 5, 1);
    do
        if (call.flags[ORDER] == clblasColumnMajor && call.flags[SIDE] == clblasLeft &&
            call.flags[DIAG] == clblasNonUnit)
            try_call(call, default_device());
    while (next_flags(&call));
}
