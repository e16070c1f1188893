// Operands that do not simply own an ordinary buffer.
#include "harness/test.h"

enum { ALIGNMENT = 4096 };

static size_t bytes_of(const Call *call, Slot slot) {
    return call->operands[slot].length * element_size(precision_of(call, slot));
}

// Lays the operands out in `pool` from byte `start`. Scratch has no offset, so it stays outside
// unless it can be a sub-buffer.
static void try_in_pool(Call call, cl_mem pool, size_t start, bool as_sub_buffers) {
    make_data(&call);
    FOR_EVERY_OPERAND(slot, call.routine) {
        Operand *operand = &call.operands[slot];
        cl_buffer_region region = {start, bytes_of(&call, slot)};
        start += (region.size / ALIGNMENT + 1) * ALIGNMENT;
        if (as_sub_buffers) {
            cl_int status;
            operand->buffer = clCreateSubBuffer(pool, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
            CHECK_OK(status);
        } else if (slot != SCRATCH) {
            CHECK_OK(clRetainMemObject(operand->buffer = pool));
            operand->base = region.origin / element_size(precision_of(&call, slot));
        }
    }
    place_data(&call, default_device());
    run_and_verify(&call, default_device());
    release(&call);
}

// Only the pages that are used are ever touched.
static void try_pool(size_t start, bool as_sub_buffers, bool (*wanted)(const Routine *)) {
    cl_mem pool = new_buffer(default_device(), start + (8 << 20), NULL);
    FOR_EVERY_ROUTINE(routine)
        for (size_t size = 5; size <= 150 && wanted(routine); size *= 30)
            try_in_pool(new_call(routine, size), pool, start, as_sub_buffers);
    RELEASE_BUFFERS(pool);
}

static bool is_half(const Routine *routine) { return routine->precision == HALF; }

TEST(operands_that_share_one_buffer) { try_pool(0, false, stands_for_family); }
TEST(sub_buffers) { try_pool(ALIGNMENT, true, stands_for_family); }
TEST(byte_offsets_past_2_to_the_32) { try_pool((size_t)1 << 32, false, stands_for_family); }
TEST(element_offsets_past_2_to_the_31) { try_pool((size_t)1 << 32, false, is_half); }

// Here it is the product of an index and a stride that passes 2^31 elements.
TEST(leading_dimensions_that_reach_past_2_to_the_31) {
    enum { COLUMNS = 3, HALF_ONE = 0x3c00 };
    const size_t ld = ((size_t)1 << 30) + 8;
    Device *device = default_device();
    cl_half column[2], results[4] = {0};
    cl_mem a = new_buffer(device, ((COLUMNS - 1) * ld + 2) * sizeof(cl_half), NULL), c = BUFFER_OF(results);
    for (size_t j = 0; j < COLUMNS; j++) {
        for (size_t i = 0; i < 2; i++) store(HALF, column, i, 1 + i + 2 * j);
        write_buffer(device, a, j * ld * sizeof(cl_half), sizeof column, column);
    }
    // A = [1 3 5; 2 4 6]. Both calls multiply it by its first row.
    CHECK_OK(clblasHgemm(clblasColumnMajor, clblasNoTrans, clblasTrans, 2, 1, COLUMNS, HALF_ONE, a, 0, ld,
                         a, 0, ld, 0, c, 0, 2, ON(device)));
    CHECK_OK(clblasHgemv(clblasColumnMajor, clblasNoTrans, 2, COLUMNS, HALF_ONE, a, 0, ld, a, 0, ld, 0, c,
                         2, 1, ON(device)));
    read_buffer(device, c, 0, sizeof results, results);
    for (size_t i = 0; i < 4; i++) CHECK_EQUAL(load(HALF, results, i), i % 2 ? 44 : 35);
    RELEASE_BUFFERS(a, c);
}

// clBLAS's own suite passes read-only scratch, and clBLAS never looked at the flags.
TEST(read_only_inputs_and_scratch) {
    FOR_EVERY_FAMILY(routine) {
        Call call = new_call(routine, 150);
        make_data(&call);
        FOR_EVERY_OPERAND(slot, routine)
            if (routine->operands[slot].use == IN || slot == SCRATCH)
                CHECK((call.operands[slot].buffer = clCreateBuffer(
                           default_device()->context, CL_MEM_READ_ONLY, bytes_of(&call, slot), NULL, NULL)));
        place_data(&call, default_device());
        run_and_verify(&call, default_device());
        release(&call);
    }
}

// The pattern of a blocked factorisation: the submatrices' lines interleave in one matrix.
TEST(interleaved_submatrices_of_one_matrix) {
    enum { HALF_SIZE = 130, SIZE = 2 * HALF_SIZE };
    static float before[SIZE][SIZE], after[SIZE][SIZE];
    Random random = 3;
    for (size_t i = 0; i < SIZE; i++)
        for (size_t j = 0; j < SIZE; j++) before[i][j] = random_below(&random, 5);
    cl_mem a = BUFFER_OF(before);
    CHECK_OK(clblasSgemm(clblasRowMajor, clblasNoTrans, clblasNoTrans, HALF_SIZE, HALF_SIZE, HALF_SIZE, -1,
                         a, HALF_SIZE * SIZE, SIZE, a, HALF_SIZE, SIZE, 1, a, HALF_SIZE * SIZE + HALF_SIZE,
                         SIZE, ON(default_device())));
    read_buffer(default_device(), a, 0, sizeof after, after);
    for (size_t i = HALF_SIZE; i < SIZE; i++)
        for (size_t j = HALF_SIZE; j < SIZE; j++)
            for (size_t p = 0; p < HALF_SIZE; p++) before[i][j] -= before[i][p] * before[p][j];
    for (size_t i = 0; i < SIZE; i++)
        for (size_t j = 0; j < SIZE; j++) CHECK_EQUAL(after[i][j], before[i][j]);
    RELEASE_BUFFERS(a);
}

TEST(a_position_that_may_not_fit_a_cl_uint_is_refused) {
    const size_t most = CL_UINT_MAX;
    cl_mem x = BUFFER_OF((float[]){1}), index = BUFFER_OF((cl_uint[]){7});
    pose_as((Disguise){.skips_launches = true, .size_of_every_buffer = (size_t)1 << 40});
    CHECK_STATUS(clblasiSamax(most + 1, index, 0, x, 0, 1, clblasNoScratch, ON(default_device())), clblasInvalidDim);
    CHECK_CONTAINS(clblasLastErrorMessage(), "must fit a cl_uint");
    CHECK_STATUS(clblasiHextreme(clblasSmallest, 0, most + 1, index, 0, x, 0, 1, ON(default_device())), clblasInvalidDim);
    CHECK_EQUAL(ledger.commands, 0);
    CHECK_OK(clblasiSamax(most, index, 0, x, 0, 1, clblasNoScratch, ON(default_device())));
    RELEASE_BUFFERS(x, index);
}
