// Oclgrind interprets each GPU kernel, watching for races, stray accesses and misuse of the API.
#include "harness/test.h"

// Leaves the names of the kernels that ran in the file "launched".
static void tour(char precision) {
    const char *output = shell("CLBLAS_LOG=trace oclgrind --data-races --uniform-writes --check-api "
                               "--max-errors 5 --log findings $SUITE/kernel-tour %c 2> trace",
                               precision);
    CHECK_CONTAINS(output, "on Oclgrind");
    const char *findings = shell("grep -oP 'launching \\K\\w+' trace > launched; cat findings");
    CHECK_THAT(!*findings, "%s", findings);
}

// The widest element has the smallest tiles and the most local memory.
TEST(complex_double_kernels_run_clean) { tour('Z'); }

TEST(half_kernels_run_clean) { tour('H'); }

// The tool lists the kernels when it is given a wrong name. Those named here are not for this kind of device.
TEST(every_kernel_runs_clean_in_single_precision) {
    tour('S');
    const char *missed = shell("$LIBDIR/../bin/clblas warm '?' 2>&1 | grep -oP 'none of \\K.*' "
                               "| grep -oP '\\w+' | grep -vxFf launched | xargs");
    CHECK_THAT(!strcmp(missed, "matvec_short_transposed vector tensor tensor_medium tensor_small tensor_realign "
                               "scaled mma mma_large mma_medium mma_small\n"),
               "the tour leaves out: %s", missed);
}
