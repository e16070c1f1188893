// More than one context or device, and contexts that come and go.
#include <unistd.h>

#include "harness/test.h"

TEST(a_second_context_and_then_the_first_again) {
    Device second = open_device();
    Device *turns[] = {default_device(), &second, default_device()};
    Call call = plain_gemm("Sgemm", 4, 3, 5);
    call.flags[ORDER] = clblasRowMajor;
    for (size_t i = 0; i < COUNT(turns); i++) {
        try_call(call, turns[i]);
        try_every_family(5, turns[i]);
    }
    close_device(&second);
}

static void take_turns(size_t count, const char *const *names, size_t name_count) {
    Device devices[count];
    for (size_t i = 0; i < count; i++) devices[i] = open_device();
    for (size_t turn = 0; turn < 3 * count * name_count; turn++)
        try_call(plain_gemm(names[turn / count % name_count], 65, 33, 17), &devices[turn % count]);
    for (size_t i = 0; i < count; i++) close_device(&devices[i]);
}

static const char *const PRODUCTS[] = {"Sgemm", "Dgemm", "Cgemm", "Zgemm"};

TEST(four_contexts_take_turns_in_all_precisions) { take_turns(4, PRODUCTS, COUNT(PRODUCTS)); }

TEST(more_live_contexts_than_the_library_keeps_state_for) { take_turns(34, PRODUCTS, 1); }

LINUX_TEST(one_context_with_two_devices) {
    Device pair[2];
    open_device_pair(pair);
    FOR_EVERY_FAMILY(routine)
        for (int turn = 0; turn < 3; turn++) try_call(new_call(routine, 5), &pair[turn % 2]);
    for (int turn = 0; turn < 3; turn++) try_call(plain_gemm("Sgemm", 128, 64, 512), &pair[turn % 2]);
    close_device(&pair[0]);
    close_device(&pair[1]);
}

enum { ALWAYS_KEPT = 8, MOST_KEPT = 32, IDLE_MICROSECONDS = 2000000 };

static void use_new_contexts(Call *call, int count) {
    for (int round = 0; round < count; round++) {
        Device device = open_device();
        place_data(call, &device);
        run_and_verify(call, &device);
        release_buffers_of(call);
        close_device(&device);
        CHECK(ledger.references[CONTEXTS] <= MOST_KEPT);
    }
}

// How many contexts are kept depends on how fast they come, except after a rest.
static double megabytes_after_a_rest(Call *call) {
    usleep(IDLE_MICROSECONDS + 100000);
    use_new_contexts(call, 1);
    CHECK_EQUAL(ledger.references[CONTEXTS], ALWAYS_KEPT);
    return resident_megabytes();
}

// Handles of released contexts recur, so state must not be found by a stale address.
LINUX_TEST(memory_stays_flat_over_200_contexts_without_teardown) {
    Call call = plain_gemm("Sgemm", 128, 64, 512);
    make_data(&call);
    use_new_contexts(&call, 40);
    double megabytes = megabytes_after_a_rest(&call);
    use_new_contexts(&call, 160);
    double growth = megabytes_after_a_rest(&call) - megabytes;
    CHECK_THAT(growth < 32, "memory grew by %.0f MB", growth);
    release(&call);
}
