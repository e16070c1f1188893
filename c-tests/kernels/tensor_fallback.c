// On a driver that cannot run a tensor engine, the portable engine takes over and the log says why.
#include "harness/test.h"

static long tensor_programs;

static bool is_tensor_program(const char *source) {
    return strstr(source, "mma_async") || strstr(source, "mma.sync");
}

static const char *break_tensor_programs(const char *source) {
    tensor_programs += is_tensor_program(source);
    return is_tensor_program(source) ? "#error this driver knows no tensor cores\n" : NULL;
}

static void try_products(const char *precisions) {
    for (char name[] = "?gemm"; (name[0] = *precisions); precisions++)
        try_call(new_call(routine_named(name), 150), default_device());
}

static const char *log_on(const char *engine, Disguise device, const char *level, const char *precisions) {
    configure("CLBLAS_LOG", level);
    configure("CLBLAS_ENGINE", engine);
    pose_as(device);
    capture_stderr();
    try_products(precisions);
    long attempts = tensor_programs;
    try_products(precisions);
    CHECK_THAT(tensor_programs == attempts, "a program that had failed was built again");
    return captured_stderr();
}

static const char *log_of_products(Disguise device, const char *level, const char *precisions) {
    return log_on("tensor", device, level, precisions);
}

static const Disguise UNABLE_HOPPER = {.is_hopper = true, .source_prologue = break_tensor_programs};

TEST(a_tensor_engine_that_does_not_build) {
    const char *log = log_of_products(UNABLE_HOPPER, "info", "SDH");
    CHECK(tensor_programs >= 3);
    CHECK_CONTAINS(log, "this driver knows no tensor cores");
    CHECK_CONTAINS(log, "portable");
}

TEST(a_fallback_is_not_an_error) {
    const char *log = log_of_products(UNABLE_HOPPER, "error", "S");
    CHECK_THAT(!strstr(log, "clBLAS"), "%s", log);
}

TEST(tensor_engines_can_be_turned_off) {
    configure("CLBLAS_TENSOR_CORES", "0");
    log_of_products(UNABLE_HOPPER, "error", "S");
    CHECK_EQUAL(tensor_programs, 0);
}

TEST(tensor_engines_are_not_tried_on_other_gpus) {
    log_of_products((Disguise){.is_gpu = true, .source_prologue = break_tensor_programs}, "error", "S");
    CHECK_EQUAL(tensor_programs, 0);
}

static cl_int refuse_tensor_launch(const char *source, size_t group_size) {
    (void)group_size;
    return is_tensor_program(source) ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

static void check_refused_launch(const char *engine, const char *precisions) {
    Disguise device = {.is_hopper = true, .has_text_binaries = true,
                       .source_prologue = drop_assembly, .on_launch = refuse_tensor_launch};
    const char *log = log_on(engine, device, "info", precisions);
    CHECK_CONTAINS(log, "CL_OUT_OF_RESOURCES");
    CHECK_THAT(!strstr(log, "error generated") && !strstr(log, "not PTX text"), "%s", log);
    for (const char *letter = precisions; *letter; letter++) {
        char fallback[80];
        snprintf(fallback, sizeof fallback, "%cgemm: kernel %s", *letter, engine);
        CHECK_CONTAINS(log, fallback);
    }

    // The moment may pass, so the next call tries the engine again.
    capture_stderr();
    try_products(precisions);
    char again[80];
    snprintf(again, sizeof again, "of the %s engine failed, falling back", engine);
    CHECK_CONTAINS(captured_stderr(), again);
}

TEST(an_mma_engine_that_does_not_launch) { check_refused_launch("mma", "D"); }

// Floats have been packed by then, and halves have a launch of their own.
TEST(a_tensor_engine_that_does_not_launch) { check_refused_launch("tensor", "SH"); }

// In the mma engine's plan, as the log has it. C has 33 tiles, of which an A100 with four compute units would leave one
// to a last wave. They are too many for all to be split.
static int parts_of_the_depth(const char *engine) {
    enum { ROWS = 64, COLUMNS = 33 * 64, DEPTH = 4096 };
    configure("CLBLAS_LOG", "trace");
    configure("CLBLAS_ENGINE", engine);
    pose_as((Disguise){.is_hopper = true, .compute_capability = 80, .compute_units = 4, .skips_launches = true,
                       .size_of_every_buffer = (size_t)1 << 40, .source_prologue = drop_assembly});
    cl_mem any = new_buffer(default_device(), 8, NULL);
    capture_stderr();
    CHECK_OK(clblasDgemm(clblasColumnMajor, clblasNoTrans, clblasNoTrans, ROWS, COLUMNS, DEPTH, 1, any, 0, ROWS, any, 0, DEPTH,
                         0, any, COLUMNS * DEPTH, ROWS, ON(default_device())));
    const char *log = captured_stderr(), *plan = strstr(log, "on the mma engine");
    RELEASE_BUFFERS(any);
    int parts = 0;
    CHECK_THAT(plan && sscanf(plan, "on the mma engine: kernel %*s depth in %d parts", &parts) == 1, "%s", log);
    CHECK_THAT(!strstr(log, "falling back"), "%s", log);
    CHECK_EQUAL(!!strstr(log, "on the residues engine"), !strcmp(engine, "residues"));
    return parts;
}

// A plan with a tail cannot be cut into parts, so a small workspace would call for another plan, with other bits.
TEST(a_stand_in_takes_no_tail) {
    CHECK(parts_of_the_depth("mma") > 1);
    CHECK_EQUAL(parts_of_the_depth("residues"), 1);
}
