// Answers worked out without the suite's reference.
#include "harness/test.h"

static void check_floats(cl_mem buffer, const float *wanted, size_t count) {
    float got[count];
    read_buffer(default_device(), buffer, 0, sizeof got, got);
    for (size_t i = 0; i < count; i++) CHECK_EQUAL(got[i], wanted[i]);
}

// A half-precision accumulator would stall at 2048.
TEST(half_products_accumulate_in_single_precision) {
    enum { LENGTH = 16384, HALF_ONE = 0x3c00, HALF_16384 = 0x7400 };
    static cl_half ones[LENGTH];
    for (size_t i = 0; i < LENGTH; i++) ones[i] = HALF_ONE;
    cl_half sums[2] = {0};
    cl_mem x = BUFFER_OF(ones), y = BUFFER_OF(sums);
    CHECK_OK(clblasHgemm(clblasColumnMajor, clblasNoTrans, clblasNoTrans, 1, 1, LENGTH, HALF_ONE, x, 0,
                         1, x, 0, LENGTH, 0, y, 0, 1, ON(default_device())));
    CHECK_OK(clblasHgemv(clblasRowMajor, clblasNoTrans, 1, LENGTH, HALF_ONE, x, 0, LENGTH, x, 0, 1, 0,
                         y, 1, 1, ON(default_device())));
    read_buffer(default_device(), y, 0, sizeof sums, sums);
    CHECK(sums[0] == HALF_16384 && sums[1] == HALF_16384);
    RELEASE_BUFFERS(x, y);
}

TEST(half_results_beyond_2048_are_rounded_once) {
    Call call = plain_gemm("Hgemm", 70, 66, 3000);
    call.alpha = 37, call.beta = 3;
    try_call(call, default_device());
}

TEST(kron_puts_a_copy_of_b_at_each_element_of_a) {
    const float a[] = {1, 10}, b[] = {1, 2, 3, 4}, product[] = {2, 4, 20, 40, 6, 8, 60, 80};
    cl_mem left = BUFFER_OF(a), right = BUFFER_OF(b), c = new_buffer(default_device(), sizeof product, NULL);
    CHECK_OK(clblasSkron(clblasRowMajor, 1, 2, 2, 2, 2, left, 0, 2, right, 0, 2, c, 0, 4,
                         ON(default_device())));
    check_floats(c, product, COUNT(product));
    RELEASE_BUFFERS(left, right, c);
}

TEST(omatcopy_conjugates_with_and_without_a_transpose) {
    const float a[] = {1, 2, 3, 4, 5, 6, 7, 8};
    const float wanted[][8] = {[clblasConjTrans] = {1, -2, 5, -6, 3, -4, 7, -8},
                               [clblasConjNoTrans] = {1, -2, 3, -4, 5, -6, 7, -8}};
    cl_mem from = BUFFER_OF(a), to = BUFFER_OF(a);
    for (unsigned op = clblasConjTrans; op <= clblasConjNoTrans; op++) {
        CHECK_OK(clblasComatcopy(clblasRowMajor, op, 2, 2, floatComplex(1, 0), from, 0, 2, to, 0, 2,
                                 ON(default_device())));
        check_floats(to, wanted[op], COUNT(a));
    }
    RELEASE_BUFFERS(from, to);
}
