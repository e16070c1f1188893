// Infinities, NaNs and the ends of the range, in answers small enough to know. `clblas verify` has the large ones.
#include <math.h>

#include "harness/test.h"

static void check_floats(cl_mem buffer, const float *wanted, size_t count) {
    float got[8];
    read_buffer(default_device(), buffer, 0, count * sizeof(float), got);
    for (size_t i = 0; i < count; i++)
        CHECK_THAT(got[i] == wanted[i] || (isnan(got[i]) && isnan(wanted[i])), "[%zu] is %g, not %g", i, got[i],
                   wanted[i]);
}

#define FLOATS(...) BUFFER_OF(((float[]){__VA_ARGS__}))
#define CHECK_FLOATS(buffer, ...) check_floats(buffer, (float[]){__VA_ARGS__}, COUNT(((float[]){__VA_ARGS__})))
#define LOWER_TRIANGLE clblasLower, clblasNoTrans

static void in_both_styles(void (*body)(void)) {
    for (int is_gpu = 0; is_gpu < 2; is_gpu++) {
        pose_as((Disguise){.is_gpu = is_gpu});
        body();
    }
}

static void implied_zeros(void) {
    cl_mem ones = FLOATS(1, 1, 1, 1), b = FLOATS(1, INFINITY), x = FLOATS(1, NAN, 3, 4);
    CHECK_OK(clblasStrmm(clblasColumnMajor, clblasLeft, LOWER_TRIANGLE, clblasNonUnit, 2, 1, 1, ones, 0, 2, b, 0,
                         2, ON(default_device())));
    CHECK_FLOATS(b, 1, INFINITY);
    CHECK_OK(clblasStbsv(clblasColumnMajor, LOWER_TRIANGLE, clblasNonUnit, 4, 0, ones, 0, 1, x, 0, 1,
                         ON(default_device())));
    CHECK_FLOATS(x, 1, NAN, 3, 4);
    RELEASE_BUFFERS(ones, b, x);
}

TEST(an_implied_zero_is_not_multiplied) { in_both_styles(implied_zeros); }

static void implied_ones(void) {
    cl_mem a = FLOATS(NAN, NAN), x = FLOATS(INFINITY, 1), scratch = FLOATS(0, 0);
    CHECK_OK(clblasCtrmv(clblasColumnMajor, LOWER_TRIANGLE, clblasUnit, 1, a, 0, 1, x, 0, 1, scratch,
                         ON(default_device())));
    CHECK_FLOATS(x, INFINITY, 1);
    CHECK_OK(clblasCtrsv(clblasColumnMajor, LOWER_TRIANGLE, clblasUnit, 1, a, 0, 1, x, 0, 1, ON(default_device())));
    CHECK_FLOATS(x, INFINITY, 1);
    RELEASE_BUFFERS(a, x, scratch);
}

TEST(an_implied_one_is_not_multiplied) { in_both_styles(implied_ones); }

static void divisions(void) {
    static const float scales[] = {0x1p127f, 0x1.8p127f, 0x1p-126f, 0x1p-148f};
    for (size_t i = 0; i < COUNT(scales); i++) {
        float t = scales[i];
        cl_mem a = FLOATS(t, t), x = FLOATS(t, t / 2), b = FLOATS(t, t / 2);
        CHECK_OK(clblasCtrsv(clblasColumnMajor, LOWER_TRIANGLE, clblasNonUnit, 1, a, 0, 1, x, 0, 1,
                             ON(default_device())));
        CHECK_FLOATS(x, 0.75, -0.25);
        CHECK_OK(clblasCtrsm(clblasColumnMajor, clblasLeft, LOWER_TRIANGLE, clblasNonUnit, 1, 1,
                             (FloatComplex){{1, 0}}, a, 0, 1, b, 0, 1, ON(default_device())));
        CHECK_FLOATS(b, 0.75, -0.25);
        RELEASE_BUFFERS(a, x, b);
    }
}

TEST(complex_division_holds_at_the_ends_of_the_range) { in_both_styles(divisions); }

static const char *forbid_fusing(const char *source) {
    (void)source;
    return "#if FUSED\n#error only NVIDIA's compiler is known to fuse\n#endif\n";
}

TEST(an_unknown_gpu_is_not_trusted_to_fuse) {
    pose_as((Disguise){.is_gpu = true, .source_prologue = forbid_fusing});
    cl_mem a = FLOATS(41), x = FLOATS(287);
    CHECK_OK(clblasStrsv(clblasColumnMajor, LOWER_TRIANGLE, clblasNonUnit, 1, a, 0, 1, x, 0, 1,
                         ON(default_device())));
    CHECK_FLOATS(x, 7);
    RELEASE_BUFFERS(a, x);
}
