// Each program takes NVIDIA's driver about a second to build, so the many shapes of a blocked LU must reach few kernels.
#include "harness/test.h"

enum { SIZE = 8000, PANEL = 256 };

static void solve(cl_mem any, size_t rows) {
    CHECK_OK(clblasStrsm(clblasColumnMajor, clblasRight, clblasUpper, clblasNoTrans, clblasUnit, rows, PANEL, 1, any, 0, PANEL,
                         any, PANEL * PANEL, rows, ON(default_device())));
}

static void update(cl_mem any, size_t rows, size_t columns) {
    CHECK_OK(clblasSgemm(clblasColumnMajor, clblasNoTrans, clblasNoTrans, rows, columns, PANEL, -1, any, 0, rows, any,
                         SIZE * PANEL, PANEL, 1, any, 2 * SIZE * PANEL, rows, ON(default_device())));
}

TEST(a_first_lu_on_hopper_builds_five_programs) {
    configure("CLBLAS_LOG", "info");
    pose_as((Disguise){.is_hopper = true, .compute_units = 132, .megahertz = 1980, .memory_bytes = (cl_ulong)80 << 30,
                       .has_text_binaries = true, .skips_launches = true, .size_of_every_buffer = (size_t)1 << 40,
                       .source_prologue = drop_assembly});
    cl_mem any = new_buffer(default_device(), 8, NULL);
    capture_stderr();
    for (int rest = SIZE; rest > 0; rest -= PANEL) {
        solve(any, PANEL);
        update(any, PANEL, rest);
        solve(any, rest);
        update(any, rest, rest);
    }
    const char *log = captured_stderr();
    RELEASE_BUFFERS(any);
    CHECK_CONTAINS(log, "tensor.s: built");
    CHECK_THAT(!strstr(log, "falling back") && !strstr(log, "did not build"), "%s", log);
    CHECK_THAT(ledger.programs_from_source <= 5, "%s", log);
}
