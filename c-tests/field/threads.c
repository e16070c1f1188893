#include <stdatomic.h>
#include <unistd.h>

#include "harness/test.h"

static void products_in_own_context(size_t thread) {
    Device device = open_device();
    for (size_t round = 0; round < 200; round++) {
        Call call = plain_gemm("Dgemm", 9 + thread, 1 + round % 17, 12);
        call.seed = 1000 * thread + round;
        try_call(call, &device);
    }
    close_device(&device);
}

TEST(eight_with_their_own_contexts_start_together_on_a_cold_cache) {
    default_device();  // PoCL finds no device for threads that race with its start.
    configure("CLBLAS_CACHE_PATH", getenv("SCRATCH"));
    run_threads(8, products_in_own_context);
}

static void products_on_shared_queue(size_t thread) {
    for (size_t round = 0; round < 12; round++) {
        Call call = round % 4 ? plain_gemm("Sgemm", 20, 10, 30) : plain_gemm("Sgemm", 150, 140, 130);
        call.alpha = 1 + thread, call.seed = thread;
        try_call(call, default_device());
    }
}

TEST(eight_on_one_queue_build_each_program_once) {
    products_on_shared_queue(0);
    long builds_by_one = ledger.builds;
    configure("CLBLAS_CACHE_PATH", "");
    ledger.builds = 0;
    run_threads(8, products_on_shared_queue);
    CHECK_EQUAL(ledger.builds, builds_by_one);
}

static atomic_int builds_under_way;

static void build_alone(const char *source, const char *options) {
    (void)source, (void)options;
    CHECK_EQUAL(++builds_under_way, 1);
    usleep(200000);
    builds_under_way--;
}

static void first_call_in_own_context(size_t thread) {
    static const char *const names[] = {"Sdot", "Saxpy", "Sgemv", "Sger"};
    Device device = open_device();
    try_call(new_call(routine_named(names[thread]), 20), &device);
    close_device(&device);
}

TEST(intel_s_runtime_for_cpus_gets_one_build_at_a_time) {
    default_device();
    configure("CLBLAS_CACHE_PATH", getenv("SCRATCH"));
    for (int round = 0; round < 2; round++) {
        pose_as((Disguise){.platform = "Intel(R) OpenCL", .on_build = build_alone});
        run_threads(4, first_call_in_own_context);
    }
    CHECK(ledger.programs_from_source >= 4 && ledger.programs_from_binary >= 4);
}

// Thirds do not add up exactly, so any change in the order of a sum shows in the bits.
static uint64_t digest_of_inexact_result(const Routine *routine) {
    Call call = new_call(routine, takes_only_vectors(routine) ? 30000 : takes(routine, "WINDOW") ? 20 : 70);
    if (takes(routine, "TRANS_B") && takes(routine, "M"))
        call.sizes[M] = call.sizes[N] = 9, call.sizes[K] = 4000;
    make_data(&call);
    FOR_EVERY_OPERAND(slot, routine)
        for (size_t at = 0; slot != PARAM && at < call.operands[slot].length; at++)
            call.operands[slot].before[at] /= 3;
    place_data(&call, default_device());
    cl_event done;
    call.events = &done;
    CHECK_OK(invoke(&call));
    wait_and_release(done);

    Random digest = 0;
    FOR_EVERY_OPERAND(slot, routine) {
        size_t count = call.operands[slot].length * element_size(precision_of(&call, slot)) / 4;
        uint32_t *words = allocate(count, 4);
        read_buffer(default_device(), call.operands[slot].buffer, 0, count * 4, words);
        for (size_t i = 0; i < count && slot != SCRATCH; i++)
            digest = random_next(&(Random){digest ^ words[i]});
        free(words);
    }
    release(&call);
    return digest;
}

static uint64_t digests[512];

static void repeat_every_family(size_t thread) {
    FOR_EVERY_FAMILY(routine)
        CHECK_THAT(digest_of_inexact_result(routine) == digests[routine - routines],
                   "%s gave other bits in thread %zu", routine->name, thread);
}

TEST(five_on_one_queue_get_the_bits_of_one) {
    FOR_EVERY_FAMILY(routine) digests[routine - routines] = digest_of_inexact_result(routine);
    run_threads(5, repeat_every_family);
}

static atomic_int calls_done;
static atomic_bool stop;

static void call_or_tear_down(size_t thread) {
    if (thread == 0) {
        for (int round = 0; round < 15; round++) {
            for (int seen = calls_done; calls_done < seen + 4;) usleep(100);
            clblasTeardown();
            CHECK_OK(clblasSetup());
        }
        stop = true;
    }
    static const char *const names[] = {"Sgemm", "Sdot", "Strsm", "Sgemm"};
    Call call = new_call(routine_named(names[thread % 4]), 100);
    prepare(&call, default_device());
    while (!stop) {
        upload(&call, default_device());
        int status = invoke(&call);
        if (status != clblasNotInitialized) CHECK_OK(status);
        (status == clblasSuccess ? verify : verify_unchanged)(&call, default_device());
        calls_done++;
    }
    release(&call);
}

TEST(teardown_while_others_are_inside_routines) {
    default_device();
    run_threads(5, call_or_tear_down);
}
