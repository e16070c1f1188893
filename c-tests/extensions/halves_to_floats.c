// HSgemm, whose C has another type than its A and B. The data are integers, so every result is exact, and most are
// beyond the digits or the range of a half.
#include <math.h>
#include <stdlib.h>

#include "harness/test.h"

enum { GUARD = -7777 };

typedef struct {
    size_t m, n, k;
    float alpha, beta;
    size_t count;  // 0 for the routine that takes no batch
    bool is_row_major, transposes_a, transposes_b, is_aligned;
} Product;

// The matrices of one operand, with padding before, between and within them.
typedef struct {
    size_t offset, ld, stride, length;
    bool by_rows;
} Layout;

static Layout lay_out(const Product *p, size_t rows, size_t columns, bool is_transposed) {
    Layout at = {.offset = p->is_aligned ? 16 : 3, .by_rows = p->is_row_major != is_transposed};
    size_t along = at.by_rows ? columns : rows, across = at.by_rows ? rows : columns;
    at.ld = p->is_aligned ? (along + 16) / 16 * 16 : along + 1;
    at.stride = at.ld * across + at.offset;
    at.length = at.offset + at.stride * (p->count ?: 1);
    return at;
}

static size_t place(Layout at, size_t item, size_t row, size_t column) {
    return at.offset + item * at.stride + (at.by_rows ? row * at.ld + column : row + column * at.ld);
}

static int number_at(size_t place) { return (int)((uint32_t)(place * place + place) * 2654435761u >> 26) - 30; }

#define FOR_EVERY_ELEMENT(p, rows, columns)              \
    for (size_t item = 0; item < ((p)->count ?: 1); item++) \
        for (size_t i = 0; i < (rows); i++)              \
            for (size_t j = 0; j < (columns); j++)

static cl_mem halves(const Product *p, Layout at, size_t rows, size_t columns) {
    cl_half *data = malloc(at.length * sizeof *data);
    for (size_t i = 0; i < at.length; i++) store(HALF, data, i, NAN);
    FOR_EVERY_ELEMENT(p, rows, columns) store(HALF, data, place(at, item, i, j), number_at(place(at, item, i, j)));
    cl_mem buffer = new_buffer(default_device(), at.length * sizeof *data, data);
    free(data);
    return buffer;
}

static void try_product(Product p) {
    set_remark("%zux%zux%zu, count %zu, flags %d%d%d%d", p.m, p.n, p.k, p.count, p.is_row_major, p.transposes_a,
               p.transposes_b, p.is_aligned);
    Layout a = lay_out(&p, p.m, p.k, p.transposes_a), b = lay_out(&p, p.k, p.n, p.transposes_b),
           c = lay_out(&p, p.m, p.n, false);
    size_t bytes = c.length * sizeof(float);
    float *held = malloc(bytes), *wanted = malloc(bytes);
    for (size_t i = 0; i < c.length; i++) held[i] = wanted[i] = GUARD;
    FOR_EVERY_ELEMENT(&p, p.m, p.n) {
        size_t own = place(c, item, i, j);
        double sum = 0, old = 4099 * number_at(own);
        for (size_t k = 0; k < p.k; k++) sum += number_at(place(a, item, i, k)) * number_at(place(b, item, k, j));
        held[own] = p.beta == 0 ? NAN : old;
        wanted[own] = p.alpha * sum + p.beta * old;
    }

    Device *device = default_device();
    cl_mem A = halves(&p, a, p.m, p.k), B = halves(&p, b, p.k, p.n), C = new_buffer(device, bytes, held);
    clblasOrder order = p.is_row_major ? clblasRowMajor : clblasColumnMajor;
    clblasTranspose op_a = p.transposes_a ? clblasTrans : clblasNoTrans, op_b = p.transposes_b ? clblasTrans : clblasNoTrans;
    if (p.count)
        CHECK_OK(clblasHSgemmStridedBatched(order, op_a, op_b, p.m, p.n, p.k, p.alpha, A, a.offset, a.ld, a.stride, B,
                                            b.offset, b.ld, b.stride, p.beta, C, c.offset, c.ld, c.stride, p.count,
                                            ON(device)));
    else
        CHECK_OK(clblasHSgemm(order, op_a, op_b, p.m, p.n, p.k, p.alpha, A, a.offset, a.ld, B, b.offset, b.ld, p.beta, C,
                              c.offset, c.ld, ON(device)));
    read_buffer(device, C, 0, bytes, held);
    for (size_t i = 0; i < c.length; i++)
        CHECK_THAT(held[i] == wanted[i], "element %zu is %.1f, not %.1f", i, held[i], wanted[i]);
    RELEASE_BUFFERS(A, B, C);
    free(held), free(wanted);
}

// The depth of the last is divided where there are several compute units.
static void try_every_layout(void) {
    static const Product products[] = {
        {.m = 133, .n = 70, .k = 45, .alpha = 3, .beta = -2}, {.m = 33, .n = 19, .k = 40, .alpha = 17, .count = 3},
        {.m = 1, .n = 37, .k = 9, .alpha = 1, .beta = 1},     {.m = 37, .n = 1, .k = 9, .alpha = 2049},
        {.m = 9, .n = 5, .k = 0, .alpha = 1, .beta = 3},      {.m = 9, .n = 5, .k = 7, .beta = 3, .count = 2},
        {.m = 16, .n = 6, .k = 9000, .alpha = 1, .beta = 1},
    };
    for (size_t i = 0; i < COUNT(products); i++)
        for (int flags = 0; flags < 16; flags++) {
            Product p = products[i];
            p.is_row_major = flags & 1, p.transposes_a = flags & 2, p.transposes_b = flags & 4, p.is_aligned = flags & 8;
            try_product(p);
        }
}

// A device that lacks an engine takes its usual one.
TEST(every_engine_gives_exact_floats) {
    static const char *const engines[] = {"direct", "vector", "portable", "mma", "tensor"};
    for (size_t i = 0; i < COUNT(engines); i++) {
        configure("CLBLAS_ENGINE", engines[i]);
        try_every_layout();
    }
}

TEST(the_gpu_style_passes_its_proof_and_leaves_hgemm_its_own_kernel) {
    configure("CLBLAS_LOG", "info");
    pose_as((Disguise){.is_gpu = true, .is_untested = true});
    capture_stderr();
    try_product((Product){.m = 70, .n = 33, .k = 45, .alpha = 3, .beta = -2});
    try_call(plain_gemm("Hgemm", 70, 33, 45), default_device());
    try_product((Product){.m = 70, .n = 33, .k = 45, .alpha = 3, .beta = -2, .is_aligned = true});
    const char *log = captured_stderr();
    CHECK_CONTAINS(log, ".hs: passed its proof");
    CHECK_CONTAINS(log, ".h: passed its proof");
    CHECK(!strstr(log, "failed"));
}

TEST(c_must_have_room_for_floats) {
    const float guards[7] = {GUARD, GUARD, GUARD, GUARD, GUARD, GUARD, GUARD};
    float held[COUNT(guards)];
    cl_mem a = BUFFER_OF(((cl_half[4]){0})), c = BUFFER_OF(guards);
    CHECK_STATUS(clblasHSgemm(clblasRowMajor, clblasNoTrans, clblasNoTrans, 2, 2, 2, 1, a, 0, 2, a, 0, 2, 0, c, 4, 2,
                              ON(default_device())),
                 clblasInsufficientMemMatC);
    CHECK_CONTAINS(clblasLastErrorMessage(), "needs 32 bytes");
    CHECK_STATUS(clblasHSgemmStridedBatched(clblasRowMajor, clblasNoTrans, clblasNoTrans, 2, 2, 2, 1, a, 0, 2, 0, a, 0, 2,
                                            0, 0, c, 0, 2, 4, 2, ON(default_device())),
                 clblasInsufficientMemMatC);
    read_buffer(default_device(), c, 0, sizeof held, held);
    CHECK(!memcmp(held, guards, sizeof held));
    RELEASE_BUFFERS(a, c);
}
