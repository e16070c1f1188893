// A solver finds its own workspace. If there is none, it says how much it needs and changes nothing.
#include "harness/test.h"

static void for_every_problem(void (*visit)(Call)) {
    FOR_EVERY_SOLVER_IN(SINGLE, solver) {
        visit(sized_call(solver, 75, 70, 40));
        if (!takes(solver, "M")) continue;
        Call call = sized_call(solver, 300, 20, 7);
        call.flags[ORDER] = clblasRowMajor;
        visit(call);
        visit(sized_call(solver, 20, 100, 7));
    }
}

static void try_plainly(Call call) { try_call(call, default_device()); }

TEST(results_are_right_with_a_limit_of_zero) {
    configure("CLBLAS_WORKSPACE_MB", "0");
    for_every_problem(try_plainly);
}

TEST(a_batch_that_is_too_large_for_the_limit_goes_in_portions) {
    configure("CLBLAS_WORKSPACE_MB", "0");
    FOR_EVERY_SOLVER_IN(SINGLE, solver) {
        if (!takes(solver, "BATCH")) continue;
        Call call = new_call(solver, 66);
        call.batch = 25;
        try_call(call, default_device());
    }
}

// Gives 0 if the call succeeds with so many bytes to spare, and otherwise the bytes that it asks for.
static int64_t shortage(const Call *call, int64_t spare) {
    upload(call, default_device());
    disguise.most_buffer_bytes = ledger.buffer_bytes + spare;
    set_remark("%ld bytes to spare", (long)spare);
    int status = invoke(call);
    disguise.most_buffer_bytes = 0;
    if (status == clblasSuccess) return verify(call, default_device()), 0;

    verify_unchanged(call, default_device());
    CHECK_STATUS(status, clblasOutOfResources);
    const char *message = clblasLastErrorMessage(), *need = strstr(message, "needs ");
    long bytes = 0;
    CHECK_THAT(need && sscanf(need, "needs %ld bytes", &bytes) == 1 && bytes > spare, "the message is: %s", message);
    return bytes;
}

static size_t refusals;

static void try_with_what_it_asks_for(Call call) {
    prepare(&call, default_device());
    int64_t needed = shortage(&call, 0);
    if (needed) {
        shortage(&call, needed - 1);
        CHECK_EQUAL(shortage(&call, needed), 0);
        refusals++;
    }
    release(&call);
}

LINUX_TEST(the_memory_that_a_refusal_names_is_enough) {
    configure("CLBLAS_WORKSPACE_MB", "0");
    for_every_problem(try_with_what_it_asks_for);
    CHECK(refusals > 0);
}

static void try_without_memory(Call call) {
    prepare(&call, default_device());
    refusals += shortage(&call, 0) > 0;
    release(&call);
}

LINUX_TEST(a_driver_with_no_memory_left_under_the_default_limit) {
    for_every_problem(try_without_memory);
    CHECK(refusals > 0);
}
