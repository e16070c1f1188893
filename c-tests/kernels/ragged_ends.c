// The CPU kernels take the end of a run as a whole vector, with the lanes beyond it masked.
#include <math.h>
#include <sys/mman.h>

#include "harness/test.h"

enum { ROOM = 1 << 20 };

static Call contiguous_call(const Routine *routine, size_t size) {
    Call call = new_call(routine, size);
    call.operands[X].inc = call.operands[Y].inc = 1;
    return call;
}

// A CPU driver works in the host's own memory, so a stray access kills the test.
static void try_before_unmapped_pages(Call call, char *rooms) {
    Device *device = default_device();
    make_data(&call);
    FOR_EVERY_OPERAND(slot, call.routine) {
        Operand *operand = &call.operands[slot];
        cl_int status;
        char *room = rooms + 2 * slot * ROOM;
        operand->buffer = clCreateBuffer(device->context, CL_MEM_USE_HOST_PTR, ROOM, room, &status);
        CHECK_OK(status);
        operand->base = ROOM / element_size(precision_of(&call, slot)) - operand->length;
    }
    place_data(&call, device);
    run_and_verify(&call, device);
    release(&call);
}

TEST(nothing_is_touched_beyond_the_end_of_a_buffer) {
    char *rooms = mmap(NULL, 2 * SLOT_COUNT * ROOM, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(rooms != MAP_FAILED);
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        CHECK(mprotect(rooms + 2 * slot * ROOM, ROOM, PROT_READ | PROT_WRITE) == 0);
    FOR_EVERY_ROUTINE_AND_SOLVER(routine) {
        // Scratch has no offset, so it cannot be put at the end of its buffer.
        if (routine->operands[SCRATCH].use) continue;
        for (size_t size = 3; size <= (is_family(routine, "kron") ? 3 : 35); size += 16) {
            Call call = contiguous_call(routine, size);
            do try_before_unmapped_pages(call, rooms);
            while (next_flags(&call));
        }
    }
}

// Whether y[i] is formed from x[j].
static bool depends_on(const Call *call, size_t i, size_t j) {
    bool straight = position_of(call, A, 0, i, j) != NOT_STORED;
    bool mirrored = position_of(call, A, 0, j, i) != NOT_STORED;
    if (is_family(call->routine, "sbmv")) return straight || mirrored;
    return is_transposed(call, TRANS_A) ? mirrored : straight;
}

static void try_with_nan_in_x(Call call, size_t j) {
    make_data(&call);
    Operand *x = &call.operands[X], *y = &call.operands[Y];
    size_t place = position_of(&call, X, 0, j, 0);
    x->before[place] = x->after[place] = NAN;
    for (size_t i = 0; i < rows_of(&call, Y); i++)
        if (depends_on(&call, i, j)) y->after[position_of(&call, Y, 0, i, 0)] = NAN;
    place_data(&call, default_device());
    run_and_verify(&call, default_device());
    release(&call);
}

TEST(a_nan_in_x_stays_within_the_band) {
    static const char *const names[] = {"Sgbmv", "Dgbmv", "Ssbmv", "Dsbmv"};
    configure("CLBLAS_KERNEL_STYLE", "cpu");
    for (size_t i = 0; i < COUNT(names); i++) {
        Call call = contiguous_call(routine_named(names[i]), 90);
        call.sizes[M] = call.sizes[N] = 90;
        call.sizes[K] = call.sizes[L] = 19;
        do try_with_nan_in_x(call, 45);
        while (next_flags(&call));
    }
}

// At the diagonal a tile's vectors skip some of their implied zeros. Each NaN has a tile's columns to itself.
TEST(a_nan_in_b_reaches_only_its_side_of_the_diagonal) {
    enum { ORDER_OF_A = 130, APART = 6, NANS = 19 };
    configure("CLBLAS_KERNEL_STYLE", "cpu");
    for (int uplo = clblasUpper; uplo <= clblasLower; uplo++) {
        Call call = sized_call(routine_named("Strmm"), ORDER_OF_A, APART * NANS, 1);
        call.flags[SIDE] = clblasLeft, call.flags[UPLO] = uplo, call.flags[DIAG] = clblasNonUnit;
        make_data(&call);
        Operand *b = &call.operands[B];
        for (size_t nan = 0; nan < NANS; nan++) {
            size_t row = 7 * nan, column = APART * nan + 1;
            b->before[position_of(&call, B, 0, row, column)] = NAN;
            for (size_t i = 0; i < ORDER_OF_A; i++)
                if (depends_on(&call, i, row)) b->after[position_of(&call, B, 0, i, column)] = NAN;
        }
        place_data(&call, default_device());
        run_and_verify(&call, default_device());
        release(&call);
    }
}
