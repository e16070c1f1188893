// Oclgrind interprets the kernels, watching for races, stray accesses and misuse of the API.
#include "harness/test.h"

// Adds the names of the kernels that ran to the file "launched".
static void tour(const char *style, char precision) {
    const char *output = shell("CLBLAS_LOG=trace oclgrind --data-races --uniform-writes --check-api "
                               "--max-errors 5 --log findings $SUITE/kernel-tour %s %c 2> trace",
                               style, precision);
    CHECK_CONTAINS(output, "on Oclgrind");
    const char *findings = shell("grep -oP 'launching \\K\\w+' trace >> launched; cat findings");
    CHECK_THAT(!*findings, "%s", findings);
}

// The widest element has the smallest tiles and the most local memory.
TEST(complex_double_gpu_kernels_run_clean) { tour("gpu", 'Z'); }

TEST(half_gpu_kernels_run_clean) { tour("gpu", 'H'); }

// The tool lists the kernels when it is given a wrong name. Those named here need NVIDIA's instructions or registers,
// or groups that wait for each other.
TEST(every_kernel_in_plain_opencl_runs_clean_in_single_precision) {
    tour("gpu", 'S');
    tour("cpu", 'S');
    const char *missed = shell("$LIBDIR/../bin/clblas warm '?' 2>&1 | grep -oP 'none of \\K.*(?=[;,] nor)' "
                               "| grep -oP '\\w+' | grep -vxFf launched | xargs");
    CHECK_THAT(!strcmp(missed, "trsm_narrow eigen_resident lu_medium lu_shared_panel lu_tall_panel "
                               "qr_gram tensor tensor_small tensor_realign tensor_structured "
                               "scaled streamed mma mma_large mma_medium mma_small mma_batch "
                               "residues residues_mma\n"),
               "the tour leaves out: %s", missed);
}
