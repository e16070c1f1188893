// What clBLAS-ext.h has for a front end with other conventions.
#include "harness/test.h"

TEST(no_routine_needs_the_callers_scratch_or_even_workspace) {
    static const char *const limits[] = {"auto", "0"};
    for (size_t i = 0; i < COUNT(limits); i++) {
        configure("CLBLAS_WORKSPACE_MB", limits[i]);
        FOR_EVERY_ROUTINE(routine)
            for (int is_long = 0; is_long < 2 && routine->operands[SCRATCH].use; is_long++) {
                Call call = new_call(routine, !is_long ? 5 : takes_only_vectors(routine) ? 140001 : 150);
                prepare(&call, default_device());
                Call bare = call;
                bare.operands[SCRATCH].buffer = clblasNoScratch;
                CHECK_OK(invoke(&bare));
                verify(&call, default_device());
                release(&call);
            }
    }
}

TEST(extreme_counts_from_the_index_that_it_is_given) {
    const float x[] = {2, -5, 4, -1, 4, -5};
    const cl_uint from_0[] = {[clblasLargestMagnitude] = 1, [clblasSmallestMagnitude] = 3, [clblasLargest] = 2,
                              [clblasSmallest] = 1};
    cl_mem vector = BUFFER_OF(x), index = BUFFER_OF(from_0);
    for (cl_uint first = 0; first < 2; first++)
        for (clblasExtreme which = clblasLargestMagnitude; which <= clblasSmallest; which++) {
            cl_uint got;
            CHECK_OK(clblasiSextreme(which, first, COUNT(x), index, 2, vector, 0, 1, ON(default_device())));
            read_buffer(default_device(), index, 2 * sizeof got, sizeof got, &got);
            CHECK_EQUAL(got, from_0[which] + first);
        }
    CHECK_STATUS(clblasiSextreme(clblasSmallest + 1, 0, 6, index, 0, vector, 0, 1, ON(default_device())),
                 clblasInvalidValue);
    CHECK_STATUS(clblasiSextreme(clblasSmallest, 2, 6, index, 0, vector, 0, 1, ON(default_device())),
                 clblasInvalidValue);
    CHECK_STATUS(clblasiSextreme(clblasSmallest, 0, 6, index, 0, vector, 0, -1, ON(default_device())),
                 clblasInvalidIncX);
    RELEASE_BUFFERS(vector, index);
}

TEST(float_scalars_are_not_rounded_to_halves) {
    // 2049 * 1 - 2048 is 1, and would be 0 with the half that is nearest to 2049.
    const cl_half one = 0x3c00, values[] = {one, 0xe800, 0xe800, 0x1234};
    cl_half got[COUNT(values)];
    cl_mem all = BUFFER_OF(values);
    CHECK_OK(clblasHaxpyFloatScalars(1, 2049, all, 0, 1, all, 1, 1, ON(default_device())));
    CHECK_OK(clblasHgemmFloatScalars(clblasColumnMajor, clblasNoTrans, clblasNoTrans, 1, 1, 1, 2049, all, 0, 1, all,
                                     0, 1, 1, all, 2, 1, ON(default_device())));
    read_buffer(default_device(), all, 0, sizeof got, got);
    CHECK(got[0] == one && got[1] == one && got[2] == one && got[3] == values[3]);
    RELEASE_BUFFERS(all);
}

TEST(a_reported_error_becomes_the_last_one) {
    clblasReportError(-2049, "Outer: no batch");
    CHECK(!strcmp(clblasLastErrorMessage(), "Outer: no batch"));
    clblasReportError(-2049, clblasLastErrorMessage());
    clblasReportError(-2049, NULL);
    CHECK(!strcmp(clblasLastErrorMessage(), "Outer: no batch"));
}
