// The runner checks every test for objects left after Teardown. These look for growth before it.
#include "harness/test.h"

static void repeat(Call *call, size_t times) {
    for (size_t i = 0; i < times; i++) {
        cl_event done;
        call->events = i % 2 ? &done : NULL;
        CHECK_OK(invoke(call));
        if (call->events) CHECK_OK(clReleaseEvent(done));
        if (i % 200 == 0) CHECK_OK(clFinish(default_device()->queue));
    }
    call->events = NULL;
    upload(call, default_device());
    run_and_verify(call, default_device());
}

static void check_no_growth(Call call, size_t times) {
    prepare(&call, default_device());
    repeat(&call, 4);
    long before[KIND_COUNT];
    for (Kind kind = 0; kind < KIND_COUNT; kind++) before[kind] = ledger.references[kind];
    repeat(&call, times);
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        CHECK_THAT(ledger.references[kind] <= before[kind], "references of kind %d grew from %ld to %ld",
                   kind, before[kind], ledger.references[kind]);
    release(&call);
}

TEST(no_routine_keeps_anything_per_call) {
    FOR_EVERY_ROUTINE(routine) check_no_growth(new_call(routine, 5), 20);
    FOR_EVERY_FAMILY(routine) check_no_growth(new_call(routine, 150), 6);
}

TEST(no_solver_keeps_anything_per_call) {
    FOR_EVERY_SOLVER_IN(SINGLE, solver) check_no_growth(new_call(solver, 70), 6);
}

LINUX_TEST(memory_stays_flat_over_100000_calls) {
    static const char *const names[] = {"Sdot", "Sasum", "Snrm2", "iSamax", "Strmv", "Strsv"};
    double megabytes = 0;
    for (int round = 0; round < 10; round++) {
        for (size_t i = 0; i < COUNT(names); i++)
            check_no_growth(new_call(routine_named(names[i]), 33), 1500);
        check_no_growth(plain_gemm("Sgemm", 97, 97, 33), 1000);
        if (round == 1) megabytes = resident_megabytes();
    }
    double growth = resident_megabytes() - megabytes;
    CHECK_THAT(growth < 4, "memory grew by %.1f MB", growth);
}
