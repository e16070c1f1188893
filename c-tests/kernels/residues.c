// The residues engine: its sums are exact until they are rounded, and one engine alone writes C.
#include "harness/test.h"

enum { ROWS = 70, COLUMNS = 9, DEPTH = 300 };

// Integers of 40 bits lose nothing to the engine's scaling, and FMAs would round their sums at every step. Each line's
// first is `peak` times as large, which makes the guard ask for more moduli.
static void check_rounded_once(int parts, int peak) {
    static int64_t factors[2][2 * ROWS * DEPTH];
    static double reals[2][2 * ROWS * DEPTH], product[2 * ROWS * COLUMNS];
    Random random = peak;
    cl_mem operands[2], c = new_buffer(default_device(), sizeof product, product);
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < parts * ROWS * DEPTH; i++) {
            factors[side][i] = (int64_t)random_next(&random) >> 24;
            if (side == 0 && i < parts * ROWS) factors[side][i] += (int64_t)peak << 39;
            reals[side][i] = factors[side][i];
        }
        operands[side] = new_buffer(default_device(), sizeof reals[side], reals[side]);
    }
#define PRODUCT(gemm, one, zero)                                                                                    \
    gemm(clblasColumnMajor, clblasNoTrans, clblasTrans, ROWS, COLUMNS, DEPTH, one, operands[0], 0, ROWS, operands[1], 0, \
         ROWS, zero, c, 0, ROWS, ON(default_device()))
    CHECK_OK(parts == 1 ? PRODUCT(clblasDgemm, 1, 0) : PRODUCT(clblasZgemm, doubleComplex(1, 0), doubleComplex(0, 0)));
    read_buffer(default_device(), c, 0, sizeof product, product);

    for (int at = 0; at < ROWS * COLUMNS; at++) {
        __int128 sums[2] = {0, 0};
        for (int k = 0; k < DEPTH; k++)
            for (int p = 0; p < parts; p++)
                for (int q = 0; q < parts; q++)
                    sums[p ^ q] += (__int128)factors[0][(k * ROWS + at % ROWS) * parts + p] *
                                   factors[1][(k * ROWS + at / ROWS) * parts + q] * (p && q ? -1 : 1);
        for (int p = 0; p < parts; p++) CHECK_EQUAL(product[at * parts + p], (double)sums[p]);
    }
    RELEASE_BUFFERS(operands[0], operands[1], c);
}

TEST(sums_are_rounded_once_with_any_number_of_moduli) {
    configure("CLBLAS_ENGINE", "residues");
    for (int parts = 1; parts <= 2; parts++)
        for (int peak = 0; peak < 1000; peak = 5 * peak + 10) check_rounded_once(parts, peak);
}

static void try_product(const char *name, size_t m, size_t n, size_t k) {
    try_call(sized_call(routine_named(name), m, n, k), default_device());
}

// Its beta is neither 0 nor 1. A deep product of few tiles has its k divided.
TEST(a_stand_in_leaves_an_admitted_product_alone) {
    configure("CLBLAS_ENGINE", "residues");
    for (int is_gpu = 0; is_gpu < 2; is_gpu++) {
        configure("CLBLAS_KERNEL_STYLE", is_gpu ? "gpu" : "cpu");
        try_product("Dgemm", 40, 30, 50);
        try_product("Dgemm", 9, 7, 9000);
        try_product("Dsymm", 40, 30, 1);
    }
}

// Parts on the diagonal pack their lines once, and some lie wholly in the other triangle.
TEST(rank_k_updates_go_in_parts) {
    configure("CLBLAS_ENGINE", "residues");
    configure("CLBLAS_WORKSPACE_MB", "20");
    configure("CLBLAS_LOG", "trace");
    Call call = sized_call(routine_named("Zherk"), 1, 520, 20);
    for (int i = 0; i < 3; i++, next_flags(&call)) {
        capture_stderr();
        try_call(call, default_device());
        size_t parts = occurrences(captured_stderr(), "_rebuild.z");
        CHECK_THAT(parts > 1, "%zu parts", parts);
    }
}

// Every GPU but Hopper depends on the guard admitting the data of the proof.
TEST(it_passes_its_proof_on_an_untested_driver) {
    configure("CLBLAS_ENGINE", "residues");
    configure("CLBLAS_LOG", "info");
    pose_as((Disguise){.is_untested = true});
    capture_stderr();
    try_product("Dgemm", 40, 30, 50);
    CHECK_CONTAINS(captured_stderr(), "residues_dots.d: passed its proof");
}

static int refusals_left;

static cl_int refuse_stand_in(const char *source, size_t group_size) {
    (void)group_size;
    return !strstr(source, "MODULI") && refusals_left-- > 0 ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

TEST(a_stand_in_that_is_refused_once_is_launched_again) {
    configure("CLBLAS_ENGINE", "residues");
    pose_as((Disguise){.on_launch = refuse_stand_in});
    refusals_left = 1;
    try_product("Dgemm", 40, 30, 50);
    CHECK(refusals_left < 0);
}

TEST(a_zero_keeps_its_sign) {
    static double zeros[40], ones[40];
    for (size_t i = 0; i < COUNT(ones); i++) ones[i] = 1;
    configure("CLBLAS_ENGINE", "residues");
    cl_mem a = BUFFER_OF(zeros), b = BUFFER_OF(ones), c = BUFFER_OF(ones);
    CHECK_OK(clblasDgemm(clblasColumnMajor, clblasNoTrans, clblasNoTrans, 1, 1, 40, -1, a, 0, 1, b, 0, 40, 0, c, 0, 1,
                         ON(default_device())));
    double result;
    read_buffer(default_device(), c, 0, sizeof result, &result);
    CHECK(result == 0 && 1 / result < 0);
    RELEASE_BUFFERS(a, b, c);
}
