// Each way in which convgemm cuts its work. The tests in contract/ cover it too, like every other routine.
#include "harness/test.h"

static Call layer(const char *name, size_t channels, size_t side, Axis axis, size_t kernels, size_t images) {
    Call call = new_call(routine_named(name), side);
    call.sizes[K] = channels, call.sizes[L] = kernels, call.batch = images;
    call.down = call.across = axis;
    return call;
}

static const Axis POINT = {1, 0, 1, 1}, THREE = {3, 1, 1, 1};

// One megabyte holds a few small images at a time, or a few rows of a large one.
TEST(any_workspace_will_do) {
    static const char *const limits[] = {"auto", "1", "0"}, *const names[] = {"Sconvgemm", "Hconvgemm"};
    for (size_t i = 0; i < COUNT(limits) * COUNT(names); i++) {
        const char *name = names[i % COUNT(names)];
        configure("CLBLAS_WORKSPACE_MB", limits[i / COUNT(names)]);
        try_call(layer(name, 4, 30, THREE, 2, 5), default_device());
        try_call(layer(name, 3, 101, THREE, 2, 2), default_device());
        try_call(layer(name, 70, 3, THREE, 3, 23), default_device());
        try_call(layer(name, 200, 2, POINT, 210, 3), default_device());
        try_call(layer(name, 5, 9, POINT, 11, 3), default_device());
    }
}

TEST(a_layer_of_single_taps_is_one_product_of_the_images_as_they_lie) {
    Call call = layer("Sconvgemm", 8, 12, POINT, 6, 4);
    prepare(&call, default_device());
    long before = ledger.commands;
    CHECK_OK(invoke(&call));
    CHECK_EQUAL(ledger.commands - before, 1);
    verify(&call, default_device());
    release(&call);
}

TEST(a_window_larger_than_its_image_gives_one_result) {
    try_call(layer("Dconvgemm", 2, 3, (Axis){4, 0, 2, 3}, 3, 2), default_device());
}

TEST(a_convolution_reverses_the_kernel_and_a_cross_correlation_does_not) {
    const float image[] = {1, 2, 3}, kernel[] = {1, 10};
    const float wanted[][4] = {[clblasCrossCorrelation] = {10, 21, 32, 3}, [clblasConvolution] = {1, 12, 23, 30}};
    cl_mem from = BUFFER_OF(image), weights = BUFFER_OF(kernel), to = BUFFER_OF(wanted[1]);
    for (clblasKernelMode mode = clblasCrossCorrelation; mode <= clblasConvolution; mode++) {
        float got[4];
        CHECK_OK(clblasSconvgemm(mode, 1, 1, 3, 1, 2, 0, 1, 1, 1, 1, 1, 1, 1, from, 0, weights, 0, to, 0,
                                 ON(default_device())));
        read_buffer(default_device(), to, 0, sizeof got, got);
        CHECK(!memcmp(got, wanted[mode], sizeof got));
    }
    RELEASE_BUFFERS(from, weights, to);
}
