// The strided batches of gemv, trsm and the solvers. batches.c has those of gemm.
#include "harness/test.h"

#define FOR_EVERY_STRIDED(routine)        \
    FOR_EVERY_ROUTINE_AND_SOLVER(routine) \
    if (routine->precision == SINGLE && takes(routine, "STACK(A)") && !is_general_product(routine))

static Call batch_of(const Routine *routine, size_t count, size_t size, clblasOrder order) {
    Call call = sized_call(routine, size, size, size);
    call.batch = count, call.flags[ORDER] = order;
    return call;
}

TEST(a_batch_of_small_matrices_is_one_launch) {
    static const struct { size_t count, size; } batches[] = {{2, 1}, {3001, 3}, {300, 8}, {20, 16}};
    FOR_EVERY_STRIDED(routine)
        for (size_t i = 0; i < COUNT(batches); i++) {
            Call call = batch_of(routine, batches[i].count, batches[i].size, i % 2);
            prepare(&call, default_device());
            CHECK_OK(invoke(&call));  // On a driver that we have not met, this one also proves its kernels.
            upload(&call, default_device());
            long before = ledger.commands;
            CHECK_OK(invoke(&call));
            CHECK_EQUAL(ledger.commands - before, 1);
            verify(&call, default_device());
            release(&call);
        }
}

TEST(a_stride_of_zero_shares_an_input) {
    FOR_EVERY_STRIDED(routine)
        FOR_EVERY_OPERAND(slot, routine)
            for (size_t size = 5; size < 100 && routine->operands[slot].use == IN; size *= 14) {
                Call call = new_call(routine, size);
                call.operands[slot].stride = SHARED_BY_ALL;
                try_call(call, default_device());
            }
}

// Back to back, or as the blocks of one larger matrix, whose lines alternate in memory.
static void try_without_gaps(Call call, bool side_by_side) {
    FOR_EVERY_OPERAND(slot, call.routine) {
        Operand *operand = &call.operands[slot];
        bool interleaves = side_by_side && call.routine->operands[slot].storage == DENSE;
        operand->inc = 1;
        operand->ld = smallest_ld(&call, slot) * (interleaves ? call.batch : 1);
        operand->stride = interleaves ? smallest_ld(&call, slot) : span_of(&call, slot);
    }
    try_call(call, default_device());
}

TEST(items_may_touch_and_interleave) {
    FOR_EVERY_STRIDED(routine)
        for (size_t size = 5; size < 100; size *= 14)
            for (int way = 0; way < 4; way++) try_without_gaps(batch_of(routine, 3, size, way % 2), way / 2);
}

TEST(one_item_needs_no_strides) {
    FOR_EVERY_STRIDED(routine) try_call(batch_of(routine, 1, 6, clblasRowMajor), default_device());
}

TEST(bad_counts_and_strides_are_refused) {
    FOR_EVERY_STRIDED(routine) {
        Call sound = new_call(routine, 4);
        prepare(&sound, default_device());
        Call call = sound;
        call.batch = 0;
        check_refused(call, clblasInvalidDim);
        call.batch = sound.batch + 1;
        check_refused(call, clblasInsufficientMemMatA);
        FOR_EVERY_OPERAND(slot, routine) {
            if (routine->operands[slot].items == TIGHT) continue;
            call = sound, call.operands[slot].stride = SIZE_MAX / 2 + 1;
            check_refused(call, expected_status(&call, true));
            call.operands[slot].stride = 0;
            if (routine->operands[slot].use != IN) check_refused(call, clblasInvalidValue);
        }
        verify_unchanged(&sound, default_device());
        release(&sound);
    }
}
