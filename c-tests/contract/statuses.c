// Statuses spelled out, which keeps the model in routines/status.c honest.
#include <limits.h>

#include "harness/test.h"

static void for_every_routine(void (*spoil_and_check)(Call)) {
    FOR_EVERY_ROUTINE_AND_SOLVER(routine) {
        Call call = new_call(routine, 6);
        prepare(&call, default_device());
        spoil_and_check(call);
        verify_unchanged(&call, default_device());
        release(&call);
    }
}

static bool is_level_1(const Call *call) { return takes_only_vectors(call->routine); }

static void null_queue(Call call) {
    call.queues = &(cl_command_queue){NULL};
    check_refused(call, clblasInvalidCommandQueue);
}

static void no_queues(Call call) {
    const Routine *routine = call.routine;
    bool checks_each =
        is_family(routine, "scal") || (is_family(routine, "trsm") && routine->precision != DOUBLE);
    call.queue_count = 0;
    check_refused(call, checks_each ? clblasInvalidCommandQueue : clblasInvalidValue);
}

static void null_wait_list(Call call) {
    call.wait_count = 1;
    check_refused(call, clblasInvalidEventWaitList);
}

static void null_buffers(Call call) {
    FOR_EVERY_OPERAND(slot, call.routine) call.operands[slot].buffer = NULL;
    check_refused(call, is_level_1(&call) ? clblasInvalidVecX : clblasInvalidMatA);
}

static void doubled_sizes(Call call) {
    for (Extent size = M; size <= L; size++) call.sizes[size] *= 2;
    FOR_EVERY_OPERAND(slot, call.routine) call.operands[slot].ld *= 2;
    if (takes(call.routine, "N"))
        check_refused(call, is_level_1(&call) ? clblasInsufficientMemVecX : clblasInsufficientMemMatA);
}

static void zero_n(Call call) {
    call.sizes[N] = 0;
    if (takes(call.routine, "N")) check_refused(call, clblasInvalidDim);
}

static void wild_enums(Call sound) {
    for (Flag flag = ORDER; flag < FLAG_COUNT; flag++) {
        const int values[] = {flag_values(sound.routine, flag), -1, 101, 256, 1 << 16, INT_MIN, INT_MAX};
        for (size_t i = 0; i < COUNT(values) && takes(sound.routine, flag_names[flag]); i++) {
            Call call = sound;
            call.flags[flag] = values[i];
            check_refused(call, clblasInvalidValue);
        }
    }
}

TEST(a_null_queue) { for_every_routine(null_queue); }
TEST(a_queue_count_of_zero) { for_every_routine(no_queues); }
TEST(a_wait_count_without_a_list) { for_every_routine(null_wait_list); }
TEST(null_for_every_buffer) { for_every_routine(null_buffers); }
TEST(sizes_beyond_the_buffers) { for_every_routine(doubled_sizes); }
TEST(an_empty_size_is_an_error) { for_every_routine(zero_n); }
TEST(enums_out_of_range) { for_every_routine(wild_enums); }

TEST(scratch_and_results_borrow_the_codes_of_a_vector) {
    static const struct { const char *name; Slot slot; int status; } cases[] = {
        {"Sdot", SCRATCH, clblasInvalidVecX},      {"Sdot", RESULT, clblasInvalidVecY},
        {"Dnrm2", RESULT, clblasInvalidVecY},      {"Scasum", RESULT, clblasInvalidVecX},
        {"iSamax", SCRATCH, clblasNotImplemented}, {"iZamax", RESULT, clblasInvalidVecX},
        {"Srotg", B, clblasInvalidVecY},           {"Drotmg", PARAM, clblasInvalidVecY},
        {"Ctpmv", SCRATCH, clblasInvalidVecY},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        Call call = new_call(routine_named(cases[i].name), 4);
        prepare(&call, default_device());
        Call spoiled = call;
        spoiled.operands[cases[i].slot].buffer = NULL;
        check_refused(spoiled, cases[i].status);
        release(&call);
    }
}

TEST(doubles_on_a_device_without_them_are_refused_after_all_other_checks) {
    pose_as((Disguise){.lacks_doubles = true});
    FOR_EVERY_ROUTINE_AND_SOLVER(routine) {
        if (!needs_doubles(routine->precision)) continue;
        Call call = new_call(routine, 3);
        prepare(&call, default_device());
        check_refused(call, clblasInvalidDevice);
        null_wait_list(call);
        null_buffers(call);
        release(&call);
    }
}
