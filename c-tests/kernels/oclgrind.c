// Oclgrind poses as a GPU and interprets each kernel, watching for races and stray accesses.
#include "harness/test.h"

TEST(gpu_kernels_have_no_race_and_stay_in_bounds) {
    const char *report = shell("oclgrind --data-races --uniform-writes --max-errors 5 --log findings "
                               "$LIBDIR/../bin/clblas verify --quick --jobs 1");
    CHECK_CONTAINS(report, "Oclgrind");
    const char *findings = shell("cat findings");
    CHECK_THAT(!*findings, "%s", findings);
}
