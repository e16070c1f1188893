// The messages of refused calls, and the faults that only a solver can have. contract/ has the order of the checks.
#include <math.h>

#include "harness/test.h"

static void check_refused_saying(Call call, int status, const char *words) {
    check_refused(call, status);
    set_subject(describe_call, &call);
    CHECK_CONTAINS(clblasLastErrorMessage(), words);
    set_subject(NULL, NULL);
}

// The text lasts until the next one.
static const char *naming(Slot slot, const char *format) {
    static char words[80];
    snprintf(words, sizeof words, format, slot_names[slot]);
    return words;
}

static void check_fault_of(Call call, Slot slot, const char *format) {
    check_refused_saying(call, expected_status(&call, true), naming(slot, format));
}

static void spoil_operand(const Call *sound, Slot slot) {
    Call call = *sound;
    Operand *operand = &call.operands[slot];
    operand->buffer = NULL;
    check_fault_of(call, slot, ": %s is NULL");

    int bad_handle = expected_status(&call, true);
    size_t bytes = operand->length * element_size(precision_of(&call, slot));
    CHECK((operand->buffer = clCreateBuffer(default_device()->context, CL_MEM_WRITE_ONLY, bytes, NULL, NULL)));
    check_refused_saying(call, bad_handle, naming(slot, ": %s was made with CL_MEM_WRITE_ONLY"));
    RELEASE_BUFFERS(operand->buffer);

    call = *sound, operand->offset = operand->length;
    check_fault_of(call, slot, ": %s needs ");

    const OperandKind *kind = &sound->routine->operands[slot];
    call = *sound, operand->ld = smallest_ld(sound, slot) - 1;
    if (kind->storage == DENSE) check_fault_of(call, slot, " of %s (");

    call = *sound, operand->stride = 1;
    if (call.batch > 1 && kind->use != IN && kind->items != TIGHT) check_fault_of(call, slot, "the stride of %s is 1");
}

TEST(the_message_names_the_operand) {
    FOR_EVERY_SOLVER(solver) {
        Call call = new_call(solver, 5);
        prepare(&call, default_device());
        FOR_EVERY_OPERAND(slot, solver) spoil_operand(&call, slot);
        verify_unchanged(&call, default_device());
        release(&call);
    }
}

TEST(sizes_that_make_no_problem) {
    static const struct { const char *name; size_t m, n, k, l; int status; const char *words; } cases[] = {
        {"Sorgqr", 4, 5, 3, 0, clblasInvalidDim, "M >= N >= K"},
        {"ZungqrStridedBatched", 5, 3, 4, 0, clblasInvalidDim, "M >= N >= K"},
        {"Dormqr", 4, 5, 5, 0, clblasInvalidDim, "K is 5"},
        {"Cunmqr", 4, 5, 0, 0, clblasInvalidDim, "at least 1"},
        {"Sgesv", 4, 4, 0, 0, clblasInvalidDim, "at least 1"},
        {"Slaswp", 5, 5, 0, 2, clblasInvalidValue, "k1 is 0"},
        {"Dlaswp", 5, 5, 3, 2, clblasInvalidValue, "k1 is 3 and k2 is 2"},
        {"Claswp", 5, 5, 3, 6, clblasInvalidValue, "k2 is 6"},
        {"Sgeqrf", (1 << 30) + 1, 1, 0, 0, clblasInvalidDim, "at most 1073741824"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        Call sound = new_call(routine_named(cases[i].name), 9);
        prepare(&sound, default_device());
        Call call = sound;
        call.sizes[M] = cases[i].m, call.sizes[N] = cases[i].n, call.sizes[K] = cases[i].k, call.sizes[L] = cases[i].l;
        check_refused_saying(call, cases[i].status, cases[i].words);
        verify_unchanged(&sound, default_device());
        release(&sound);
    }
}

TEST(other_values_that_mean_nothing) {
    FOR_EVERY_SOLVER(solver) {
        Call sound = new_call(solver, 5);
        prepare(&sound, default_device());
        Call call = sound;
        call.flags[TRANS_A] = clblasTrans;
        if (is_transpose_refused(&call)) check_refused_saying(call, clblasInvalidValue, "clblasConjTrans");
        call = sound, call.batch = 0;
        if (takes(solver, "BATCH")) check_refused_saying(call, clblasInvalidDim, "batchCount");
        call = sound, call.alpha = NAN;
        if (computes(solver, "gelsd")) check_refused_saying(call, clblasInvalidValue, "rcond is NaN");
        call = sound, call.operands[IPIV].inc = 0;
        if (computes(solver, "laswp")) check_refused_saying(call, clblasInvalidIncX, "incx is 0");
        verify_unchanged(&sound, default_device());
        release(&sound);
    }
}
