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

// Without its assembly the mma engine builds anywhere, and then the launch can be refused.
static const char *drop_assembly(const char *source) {
    if (!is_tensor_program(source)) return NULL;
    return "enum { NOTHING };\n#define NOTHING(...)\n#define __asm__ NOTHING\n#define volatile(...)\n";
}

static long tensor_launches;

static cl_int refuse_tensor_launch(const char *source, size_t group_size) {
    (void)group_size;
    tensor_launches += is_tensor_program(source);
    return is_tensor_program(source) ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

TEST(an_engine_on_tensor_cores_that_does_not_launch) {
    Disguise device = {
        .is_hopper = true, .source_prologue = drop_assembly, .on_launch = refuse_tensor_launch};
    const char *log = log_on("mma", device, "info", "D");
    CHECK_CONTAINS(log, "CL_OUT_OF_RESOURCES");
    CHECK_CONTAINS(log, "of the mma engine failed, falling back");

    // The moment may pass, so the next call tries the engine again.
    long refused = tensor_launches;
    try_products("D");
    CHECK(tensor_launches > refused);
}
