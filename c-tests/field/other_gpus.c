// What GPUs that we have never run on need from us: short launches, and their compilers' options.
#include "harness/test.h"

// A Radeon of one compute unit. At 300 MHz it does 0.3 G multiply-adds of doubles in a second at the very best.
static void pose_as_radeon(cl_uint megahertz) {
    pose_as((Disguise){.is_gpu = true, .is_untested = true, .vendor_id = AMD, .compute_units = 1, .megahertz = megahertz});
}

static cl_mem fractions(size_t count) {
    double *numbers = allocate(count, sizeof *numbers);
    for (size_t i = 0; i < count; i++) numbers[i] = 1.0 / (3 + i % 1009);
    cl_mem buffer = new_buffer(default_device(), count * sizeof *numbers, numbers);
    free(numbers);
    return buffer;
}

enum { LENGTH = 700, ELEMENTS = LENGTH * LENGTH };

// Returns the launches of the second of two products, which has no proof to run.
static long launches_of_product(cl_uint megahertz, double *result) {
    pose_as_radeon(megahertz);
    cl_mem a = fractions(ELEMENTS), c = fractions(ELEMENTS);
    long before = 0;
    for (int turn = 0; turn < 2; turn++) {
        before = ledger.launches;
        CHECK_OK(clblasDgemm(clblasColumnMajor, clblasNoTrans, clblasTrans, LENGTH, LENGTH, LENGTH, 1, a, 0, LENGTH, a, 0, LENGTH, 0.5,
                             c, 0, LENGTH, ON(default_device())));
    }
    read_buffer(default_device(), c, 0, ELEMENTS * sizeof *result, result);
    RELEASE_BUFFERS(a, c);
    return ledger.launches - before;
}

TEST(a_long_product_goes_in_parts_that_are_flushed_apart_and_give_the_same_bits) {
    static double whole[ELEMENTS], in_parts[ELEMENTS];
    CHECK(launches_of_product(3000, whole) <= 2);
    long flushes = ledger.flushes, launches = launches_of_product(300, in_parts);
    // The product has 0.34 G multiply-adds, so there are at least five quarters of a second in it.
    CHECK_THAT(launches >= 5 && ledger.flushes - flushes >= 2 * 4, "%ld launches", launches);
    CHECK(!memcmp(whole, in_parts, sizeof whole));
}

TEST(so_do_routines_that_only_stream) {
    static const struct { const char *name; size_t size; } calls[] = {{"Zaxpy", 2000000}, {"Zgeru", 1700}};
    pose_as((Disguise){.is_gpu = true, .is_untested = true, .compute_units = 1, .megahertz = 300});
    for (size_t i = 0; i < COUNT(calls); i++) {
        long before = ledger.launches;
        try_call(new_call(routine_named(calls[i].name), calls[i].size), default_device());
        CHECK_THAT(ledger.launches - before >= 4, "%s took %ld launches", calls[i].name, ledger.launches - before);
    }
}

static bool was_told;

static void note_option(const char *source, const char *options) {
    (void)source;
    was_told = strstr(options, "-cl-intel-greater-than-4GB-buffer-required");
}

TEST(intel_s_compiler_is_told_if_a_buffer_may_be_over_4_gb) {
    for (cl_ulong gigabytes = 4; gigabytes <= 16; gigabytes *= 4) {
        pose_as((Disguise){.is_gpu = true, .vendor_id = INTEL, .memory_bytes = gigabytes << 30, .on_build = note_option});
        try_call(new_call(routine_named("Saxpy"), 5), default_device());
        CHECK_EQUAL(was_told, gigabytes > 4);
    }
}
