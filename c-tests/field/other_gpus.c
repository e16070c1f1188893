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

static bool is_on_residues;

static const char *note_engine(const char *source) {
    is_on_residues = strstr(source, "MODULI");
    return NULL;
}

// The call ends at its first program, which is that of the engine chosen.
static bool takes_residues(Disguise card, size_t order) {
    cl_mem any = fractions(1);
    card.is_gpu = card.refuses_sources = card.skips_launches = true;
    card.size_of_every_buffer = (size_t)1 << 40, card.memory_bytes = (cl_ulong)12 << 30, card.largest_buffer = (cl_ulong)3 << 30;
    card.local_bytes = 48 << 10, card.megahertz = 2000, card.source_prologue = note_engine;
    pose_as(card);
    CHECK_STATUS(clblasDgemm(clblasColumnMajor, clblasNoTrans, clblasNoTrans, order, order, order, 1, any, 0, order, any, 1, order, 0,
                             any, 2 * order * order, order, ON(default_device())),
                 clblasOutOfHostMemory);
    RELEASE_BUFFERS(any);
    return is_on_residues;
}

static const Disguise MI250 = {.name = "gfx90a", .vendor_id = AMD, .compute_units = 104};
static const Disguise RTX_4090 = {.name = "RTX 4090", .vendor_id = NVIDIA, .compute_capability = 89, .compute_units = 128};

TEST(cards_with_slow_doubles_take_residues_from_order_1000) {
    const Disguise cards[] = {
        RTX_4090,
        {.name = "RTX 3060", .vendor_id = NVIDIA, .compute_capability = 86, .compute_units = 28},
        {.name = "GTX 1080", .vendor_id = NVIDIA, .compute_capability = 61, .compute_units = 20},
        {.name = "gfx1030", .vendor_id = AMD, .compute_units = 40},
        {.name = "gfx1100", .vendor_id = AMD, .compute_units = 48},
        {.name = "Intel(R) Arc(TM) B580", .vendor_id = INTEL, .has_byte_dots = true, .compute_units = 160},
    };
    for (size_t i = 0; i < COUNT(cards); i++)
        for (size_t order = 500; order <= 8000; order *= 2)
            CHECK_THAT(takes_residues(cards[i], order) == (order >= 1000), "%s at order %zu", cards[i].name, order);
}

TEST(other_cards_take_residues_only_where_they_gain) {
    const Disguise a100 = {.vendor_id = NVIDIA, .compute_capability = 80, .compute_units = 108};
    CHECK(!takes_residues(a100, 1000) && takes_residues(a100, 6000));
    const Disguise cards[] = {
        MI250,
        {.name = "V100", .vendor_id = NVIDIA, .compute_capability = 70, .compute_units = 80},
        {.name = "gfx906", .vendor_id = AMD, .compute_units = 60},
        {.name = "gfx803", .vendor_id = AMD, .compute_units = 36},
        {.name = "Intel(R) UHD Graphics 630", .vendor_id = INTEL, .compute_units = 24},
        {.name = "Intel(R) Data Center GPU Max 1100", .vendor_id = INTEL, .has_byte_dots = true, .compute_units = 448},
    };
    for (size_t i = 0; i < COUNT(cards); i++)
        for (size_t order = 1000; order <= 8000; order *= 8)
            CHECK_THAT(!takes_residues(cards[i], order), "%s at order %zu", cards[i].name, order);
}

TEST(residues_are_turned_off_with_the_tensor_cores) {
    configure("CLBLAS_TENSOR_CORES", "0");
    CHECK(!takes_residues(RTX_4090, 4000));
}

TEST(measured_rates_overrule_the_published_ones) {
    char path[300];
    snprintf(path, sizeof path, "%s/rates.toml", getenv("SCRATCH"));
    FILE *file = fopen(path, "w");
    CHECK(file && fputs("[device.gfx90a.gpu.rates]\nfloats = 15000\ndoubles = 400\nbytes = 70000\nmemory = 1300\n"
                        "[device.\"RTX 4090\".gpu.rates]\nfloats = 5e4\ndoubles = 4e4\nbytes = 3e5\nmemory = 900.5\n", file) >= 0);
    CHECK(fclose(file) == 0);
    configure("CLBLAS_TUNING_FILE", path);
    CHECK(takes_residues(MI250, 4000) && !takes_residues(RTX_4090, 4000));
}
