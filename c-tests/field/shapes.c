// Sizes that fall between the tiles of a kernel.
#include "harness/test.h"

static void try_small_transposed_products(void) {
    for (int variant = 0; variant < 4; variant++)
        for (size_t n = 7; n <= 15; n += 4)
            for (size_t m = 1; m <= 16; m++)
                for (size_t k = 1; k <= 16; k++) {
                    Call call = plain_gemm("Sgemm", m, n, k);
                    call.flags[ORDER] = variant % 2;
                    call.flags[variant < 2 ? TRANS_A : TRANS_B] = clblasTrans;
                    try_call(call, default_device());
                }
}

TEST(small_products_with_one_factor_transposed) {
    try_small_transposed_products();
    configure("CLBLAS_KERNEL_STYLE", "gpu");
    try_small_transposed_products();
}

// Cubes, and shapes that run from tall to wide.
TEST(cgemm_of_every_size_up_to_200_on_every_engine) {
    static const char *const settings[][2] = {
        {"cpu", "direct"}, {"cpu", "vector"}, {"gpu", "direct"}, {"gpu", "portable"}, {"auto", "auto"}};
    static Call calls[2 * 200];
    for (size_t i = 0; i < COUNT(calls); i++) {
        size_t n = 1 + i / 2;
        calls[i] = i % 2 ? plain_gemm("Cgemm", n, n, n) : plain_gemm("Cgemm", n, 201 - n, 1 + n % 19);
        prepare(&calls[i], default_device());
    }
    for (size_t setting = 0; setting < COUNT(settings); setting++) {
        set_remark("style %s, engine %s", settings[setting][0], settings[setting][1]);
        configure("CLBLAS_KERNEL_STYLE", settings[setting][0]);
        configure("CLBLAS_ENGINE", settings[setting][1]);
        for (size_t i = 0; i < COUNT(calls); i++) {
            upload(&calls[i], default_device());
            run_and_verify(&calls[i], default_device());
        }
    }
    for (size_t i = 0; i < COUNT(calls); i++) release(&calls[i]);
}

TEST(a_small_lower_solve) {
    const float columns[] = {1, 2, 3, 0, -1, -2, 0, 0, 1}, solution[] = {-1, -1, 1.5};
    float sides[] = {-1, -1, 0.5, -1, -1, 0.5};
    cl_mem a = BUFFER_OF(columns), b = BUFFER_OF(sides);
    CHECK_OK(clblasStrsm(clblasColumnMajor, clblasLeft, clblasLower, clblasNoTrans, clblasNonUnit, 3, 1, 1,
                         a, 0, 3, b, 0, 3, ON(default_device())));
    CHECK_OK(clblasStrsv(clblasColumnMajor, clblasLower, clblasNoTrans, clblasNonUnit, 3, a, 0, 3, b, 3, 1,
                         ON(default_device())));
    read_buffer(default_device(), b, 0, sizeof sides, sides);
    for (size_t i = 0; i < COUNT(sides); i++) CHECK_EQUAL(sides[i], solution[i % 3]);
    RELEASE_BUFFERS(a, b);
}
