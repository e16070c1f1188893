// Ten million equal terms in one running sum would be off by a percent, or stop it from growing at all.
#include <math.h>
#include <stdlib.h>

#include "harness/test.h"

enum { TERMS = 10000000 };

static cl_mem filled(size_t count, const void *pattern, size_t size) {
    cl_mem buffer = new_buffer(default_device(), count * size, NULL);
    CHECK_OK(clEnqueueFillBuffer(default_device()->queue, buffer, pattern, size, 0, count * size, 0, NULL, NULL));
    return buffer;
}

static cl_mem floats(size_t count, float value) { return filled(count, &value, sizeof value); }

// The two results lie between guards.
static void check_sums(cl_mem results, double wanted) {
    float got[4];
    read_buffer(default_device(), results, 0, sizeof got, got);
    CHECK(got[0] == -7 && got[3] == -7);
    for (int i = 1; i < 3; i++) CHECK_THAT(fabs(got[i] / wanted - 1) < 0.001, "the sum is %.1f", got[i]);
    write_buffer(default_device(), results, 0, sizeof got, (float[]){-7, -7, -7, -7});
}

static void sum_with_levels_1_and_2(void) {
    Device *device = default_device();
    cl_mem tenths = floats(2 * TERMS, 0.1f), ones = floats(TERMS, 1), y = floats(4, -7);
    for (clblasOrder order = clblasRowMajor; order <= clblasColumnMajor; order++) {
        CHECK_OK(clblasSgemv(order, clblasNoTrans, 2, TERMS, 1, tenths, 0, order == clblasRowMajor ? TERMS : 2, ones, 0,
                             1, 0, y, 1, 1, ON(device)));
        check_sums(y, TERMS / 10);
    }
    CHECK_OK(clblasSdot(TERMS, y, 1, tenths, 0, 2, ones, 0, 1, clblasNoScratch, ON(device)));
    CHECK_OK(clblasSasum(TERMS, y, 2, tenths, 0, 2, clblasNoScratch, ON(device)));
    check_sums(y, TERMS / 10);
    RELEASE_BUFFERS(tenths, ones, y);
}

TEST(in_levels_1_and_2_of_either_style_with_workspace_and_without) {
    for (int way = 0; way < 4; way++) {
        set_remark("way %d", way);
        configure("CLBLAS_KERNEL_STYLE", way % 2 ? "gpu" : "cpu");
        configure("CLBLAS_WORKSPACE_MB", way / 2 ? "0" : "auto");
        sum_with_levels_1_and_2();
    }
}

// With one compute unit, no sum is split for the sake of speed. A batch's never are.
TEST(in_products_and_batches_of_a_gpu) {
    enum { DEPTH = 400000 };
    Device *device = default_device();
    cl_mem tenths = floats(2 * DEPTH, 0.1f), ones = floats(2 * DEPTH, 1), c = floats(8, -7);
    for (int has_workspace = 0; has_workspace < 2; has_workspace++) {
        configure("CLBLAS_WORKSPACE_MB", has_workspace ? "auto" : "0");
        pose_as((Disguise){.is_gpu = true, .compute_units = 1});
        CHECK_OK(clblasSgemm(clblasColumnMajor, clblasNoTrans, clblasNoTrans, 2, 2, DEPTH, 1, tenths, 0, 2, ones, 0, DEPTH,
                             0, c, 1, 4, ON(device)));
        check_sums(c, DEPTH / 10);
        CHECK_OK(clblasSgemmStridedBatched(clblasColumnMajor, clblasNoTrans, clblasNoTrans, 1, 1, DEPTH, 1, tenths, 0, 1,
                                           DEPTH, ones, 0, DEPTH, 0, 0, c, 1, 1, 1, 2, ON(device)));
        check_sums(c, DEPTH / 10);
    }
    RELEASE_BUFFERS(tenths, ones, c);
}

// These halves are 256, -256 and 1.
enum { LARGE = 0x5c00, MINUS_LARGE = 0xdc00, HALF_ONE = 0x3c00 };

static void check_halves(cl_mem buffer, size_t first, cl_half wanted) {
    cl_half got;
    read_buffer(default_device(), buffer, first * sizeof got, sizeof got, &got);
    CHECK_EQUAL(got, wanted);
}

// Each of the two terms is beyond the largest half.
TEST(half_precision_never_stores_a_part_of_a_sum) {
    enum { LENGTH = 1000 };
    static cl_half triangle[LENGTH * LENGTH], columns[2 * LENGTH];
    triangle[LENGTH - 1] = LARGE, triangle[LENGTH * LENGTH - 1] = MINUS_LARGE;
    columns[0] = columns[LENGTH - 1] = LARGE;
    for (int way = 0; way < 4; way++) {
        Device *device = default_device();
        configure("CLBLAS_KERNEL_STYLE", way % 2 ? "gpu" : "cpu");
        configure("CLBLAS_WORKSPACE_MB", way / 2 ? "0" : "auto");
        cl_mem a = BUFFER_OF(((cl_half[]){LARGE, LARGE})), b = BUFFER_OF(((cl_half[]){MINUS_LARGE, LARGE}));
        cl_mem c = BUFFER_OF(((cl_half[]){0, HALF_ONE, LARGE, 0})), t = BUFFER_OF(triangle), x = BUFFER_OF(columns);
        CHECK_OK(clblasHsyr2k(clblasColumnMajor, clblasLower, clblasNoTrans, 2, 1, HALF_ONE, a, 0, 2, b, 0, 2, 0, c, 0, 2,
                              ON(device)));
        check_halves(c, 1, 0);
        check_halves(c, 2, LARGE);
        CHECK_OK(clblasHtrmm(clblasColumnMajor, clblasLeft, clblasLower, clblasNoTrans, clblasNonUnit, LENGTH, 2, HALF_ONE,
                             t, 0, LENGTH, x, 0, LENGTH, ON(device)));
        check_halves(x, LENGTH - 1, 0);
        RELEASE_BUFFERS(a, b, c, t, x);
    }
}

// The true sum is 63984.4, which a running sum of floats misses by several percent. Two steps of a half are 0.1% of it.
TEST(a_long_sum_of_halves_needs_no_workspace) {
    enum { LENGTH = 10240000, SIXTEENTH = 0x2c00, NEAR_A_TENTH = 0x2e66, WANTED = 0x7bd0 };
    cl_mem a = filled(2 * LENGTH, &(cl_half){NEAR_A_TENTH}, 2), x = filled(LENGTH, &(cl_half){SIXTEENTH}, 2);
    for (int way = 0; way < 2; way++) {
        configure("CLBLAS_KERNEL_STYLE", way ? "gpu" : "cpu");
        configure("CLBLAS_WORKSPACE_MB", "0");
        cl_mem y = BUFFER_OF(((cl_half[]){LARGE, 0, 0, LARGE}));
        CHECK_OK(clblasHgemv(clblasColumnMajor, clblasNoTrans, 2, LENGTH, HALF_ONE, a, 0, 2, x, 0, 1, 0, y, 1, 1,
                             ON(default_device())));
        cl_half got[4];
        read_buffer(default_device(), y, 0, sizeof got, got);
        CHECK(got[0] == LARGE && got[3] == LARGE);
        for (int i = 1; i < 3; i++) CHECK_THAT(abs(got[i] - WANTED) <= 2, "the sum is %#x", got[i]);
        RELEASE_BUFFERS(y);
    }
    RELEASE_BUFFERS(a, x);
}
