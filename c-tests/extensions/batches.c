// The batched products. The tests in contract/ cover them too, like every other routine.
#include "harness/test.h"

#define FOR_EVERY_BATCHED(routine) \
    FOR_EVERY_ROUTINE(routine) if (takes(routine, "BATCH") && is_general_product(routine))

static Call batch_of(const Routine *routine, size_t count, size_t m, size_t n, size_t k) {
    Call call = plain_gemm(routine->name, m, n, k);
    call.batch = count;
    return call;
}

TEST(a_thousand_small_products) {
    FOR_EVERY_BATCHED(routine) try_call(batch_of(routine, 1000, 8, 8, 8), default_device());
}

TEST(products_with_adjacent_outputs) {
    FOR_EVERY_BATCHED(routine) {
        Call call = batch_of(routine, 261, 1, 1, 40);
        call.flags[TRANS_B] = clblasTrans;
        call.operands[C].ld = call.operands[C].stride = 1;
        try_call(call, default_device());
    }
}

TEST(a_stride_of_zero_shares_an_input) {
    FOR_EVERY_BATCHED(routine)
        for (Slot slot = A; slot <= B; slot++) {
            Call call = new_call(routine, 9);
            call.operands[slot].stride = SHARED_BY_ALL;
            try_call(call, default_device());
        }
}

TEST(one_product_needs_no_strides) {
    try_call(batch_of(routine_named("SgemmStridedBatched"), 1, 5, 6, 7), default_device());
}

static long commands_for(Call call) {
    prepare(&call, default_device());
    long before = ledger.commands;
    CHECK_OK(invoke(&call));
    long commands = ledger.commands - before;
    verify(&call, default_device());
    release(&call);
    return commands;
}

TEST(a_batch_takes_a_handful_of_commands_whatever_its_count) {
    enum { HANDFUL = 6 };
    static const struct { size_t count, size; } batches[] = {{2, 4}, {20000, 4}, {300, 33}, {24, 140}};
    FOR_EVERY_BATCHED(routine)
        for (size_t i = 0; i < COUNT(batches) && stands_for_family(routine); i++) {
            size_t size = batches[i].size;
            long commands = commands_for(batch_of(routine, batches[i].count, size, size, size));
            CHECK_THAT(commands <= HANDFUL, "%ld commands for %zu products", commands, batches[i].count);
        }
}

TEST(the_host_arrays_may_go_as_soon_as_the_call_returns) {
    Call call = new_call(routine_named("SgemmBatched"), 6);
    prepare(&call, default_device());
    cl_event gate = new_gate(default_device());
    call.wait_list = &gate, call.wait_count = 1;
    CHECK_OK(invoke(&call));
    memset(call.alphas, 0xff, call.batch * sizeof(float));
    memset(call.betas, 0xff, call.batch * sizeof(float));
    for (Slot slot = A; slot <= C; slot++)
        memset(call.operands[slot].offsets, 0, call.batch * sizeof(size_t));
    open_gate(gate);
    verify(&call, default_device());
    release(&call);
}

static void spoil_strides(const Call *sound) {
    Call call = *sound;
    call.operands[C].stride = 0;
    check_refused(call, clblasInvalidValue);
    call = *sound, call.batch++;
    check_refused(call, clblasInsufficientMemMatA);
    for (Slot slot = A; slot <= C; slot++) {
        call = *sound, call.operands[slot].stride = SIZE_MAX / 2 + 1;
        check_refused(call, clblasInsufficientMemMatA + slot);
    }
}

static void spoil_lists(const Call *sound) {
    Call call = *sound;
    call.alphas = NULL;
    check_refused(call, clblasInvalidValue);
    call = *sound, call.betas = NULL;
    check_refused(call, clblasInvalidValue);
    for (Slot slot = C + 1; slot-- > A;) {
        call = *sound, call.operands[slot].offsets = NULL;
        check_refused(call, clblasInvalidValue);
        sound->operands[slot].offsets[1] = slot == B ? SIZE_MAX : sound->operands[slot].length;
        check_refused(*sound, clblasInsufficientMemMatA + slot);
    }
}

TEST(bad_counts_strides_and_lists_are_refused) {
    FOR_EVERY_BATCHED(routine) {
        Call call = new_call(routine, 4);
        prepare(&call, default_device());
        Call empty = call;
        empty.batch = 0;
        check_refused(empty, clblasInvalidDim);
        (takes(routine, "ALPHAS") ? spoil_lists : spoil_strides)(&call);
        verify_unchanged(&call, default_device());
        release(&call);
    }
}

TEST(a_batch_of_axpy_is_one_launch_and_has_its_lists_checked) {
    Call call = new_call(routine_named("SaxpyBatched"), 5);
    call.batch = 3000;
    CHECK_EQUAL(commands_for(call), 1);

    prepare(&call, default_device());
    Call spoiled = call;
    spoiled.batch = 0;
    check_refused(spoiled, clblasInvalidDim);
    spoiled = call, spoiled.alphas = NULL;
    check_refused(spoiled, clblasInvalidValue);
    for (Slot slot = Y + 1; slot-- > X;) {
        spoiled = call, spoiled.operands[slot].offsets = NULL;
        check_refused(spoiled, clblasInvalidValue);
        call.operands[slot].offsets[7] = SIZE_MAX;
        check_refused(call, slot == X ? clblasInsufficientMemVecX : clblasInsufficientMemVecY);
    }
    verify_unchanged(&call, default_device());
    release(&call);
}
