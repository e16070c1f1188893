// On a driver that we have not tested, a gemm program proves itself before it is trusted.
#include "harness/test.h"

// The place of C among the parameters of every kernel called `multiply`.
enum { C_PARAMETER = 4 };

static cl_mem last_c;
static bool (*is_spoiled)(cl_program program, const char *source);

static void note_c(cl_kernel kernel, cl_uint index, cl_mem buffer) {
    (void)kernel;
    if (index == C_PARAMETER) last_c = buffer;
}

static void spoil_output(cl_command_queue queue, cl_kernel kernel, const char *source) {
    char name[64];
    cl_program program;
    CHECK_OK(clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL));
    CHECK_OK(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL));
    if (!strcmp(name, "multiply") && is_spoiled(program, source))
        CHECK_OK(clEnqueueFillBuffer(queue, last_c, &(float){13}, sizeof(float), 0, sizeof(float), 0, NULL, NULL));
}

static void pose_as_spoiler(bool is_gpu, bool (*spoils)(cl_program, const char *)) {
    is_spoiled = spoils;
    configure("CLBLAS_LOG", "info");
    pose_as((Disguise){
        .is_gpu = is_gpu, .is_untested = true, .on_buffer_argument = note_c, .after_launch = spoil_output});
}

static const char *log_of_product(void) {
    capture_stderr();
    try_call(plain_gemm("Sgemm", 20, 19, 18), default_device());
    return captured_stderr();
}

static bool is_first_program(cl_program program, const char *source) {
    static cl_program first;
    (void)source;
    return program == (first = first ?: program);
}

static bool is_direct(cl_program program, const char *source) {
    (void)program;
    return !strstr(source, "KERNEL pack") && !strstr(source, "from_panels");
}

static bool is_any(cl_program program, const char *source) { return program && source; }

TEST(a_sound_program_proves_itself_once_and_the_verdict_is_kept) {
    configure("CLBLAS_CACHE_PATH", getenv("SCRATCH"));
    configure("CLBLAS_LOG", "info");
    pose_as((Disguise){.is_untested = true});
    CHECK_CONTAINS(log_of_product(), "passed its proof");
    CHECK_EQUAL(ledger.launches, 2);
    log_of_product();
    pose_as(disguise);
    CHECK_CONTAINS(log_of_product(), "loaded from the disk cache");
    CHECK_EQUAL(ledger.launches, 4);
}

TEST(every_precision_passes_even_without_workspace) {
    configure("CLBLAS_WORKSPACE_MB", "0");
    pose_as((Disguise){.is_untested = true});
    for (char name[] = "?gemm", *letter = "SDCZH"; (name[0] = *letter); letter++)
        try_call(plain_gemm(name, 5, 4, 3), default_device());
    CHECK_EQUAL(ledger.builds, 5);
}

TEST(a_wrong_program_gives_way_to_a_simpler_shape_and_is_remembered) {
    configure("CLBLAS_CACHE_PATH", getenv("SCRATCH"));
    pose_as_spoiler(true, is_first_program);
    CHECK_CONTAINS(log_of_product(), "failed its proof: C(0, 0)");
    CHECK_EQUAL(ledger.programs_from_source, 2);

    pose_as((Disguise){.is_gpu = true, .is_untested = true});
    long launches = ledger.launches;
    CHECK_CONTAINS(log_of_product(), "gives a wrong product");
    CHECK_EQUAL(ledger.launches - launches, 1);
}

// With groups of one work-item there are few smaller shapes to build.
TEST(a_wrong_engine_gives_way_to_another_and_the_last_to_a_status) {
    configure("CLBLAS_CACHE_MB", "0");
    pose_as_spoiler(false, is_direct);
    disguise.group_size = 1;
    CHECK_CONTAINS(log_of_product(), "vector.s: passed its proof");
    long builds = ledger.builds;
    log_of_product();
    CHECK_EQUAL(ledger.builds, builds);

    pose_as_spoiler(false, is_any);
    disguise.group_size = 1;
    static const char *const names[] = {"Sgemm", "Strmm", "SgemmStridedBatched"};
    for (size_t i = 0; i < COUNT(names); i++) {
        Call call = new_call(routine_named(names[i]), 9);
        prepare(&call, default_device());
        CHECK_STATUS(invoke(&call), clblasBuildProgramFailure);
        CHECK_CONTAINS(clblasLastErrorMessage(), "gives a wrong product");
        verify_unchanged(&call, default_device());
        release(&call);
    }
}

static cl_event gate;

static Call behind_the_gate(size_t side) {
    Call call = plain_gemm("Sgemm", side, side - 1, 18);
    prepare(&call, default_device());
    CHECK_OK(clEnqueueBarrierWithWaitList(default_device()->queue, 1, &gate, NULL));
    call.wait_list = &gate, call.wait_count = 1;
    return call;
}

static void try_behind_the_gate(size_t side, const char *logged) {
    Call call = behind_the_gate(side);
    capture_stderr();
    CHECK_OK(invoke(&call));
    CHECK_CONTAINS(captured_stderr(), logged);
    open_gate(gate);
    verify(&call, default_device());
    release(&call);
}

TEST(a_proof_does_not_wait_for_parked_work) {
    configure("CLBLAS_LOG", "info");
    pose_as((Disguise){.is_untested = true});
    gate = new_gate(default_device());
    try_behind_the_gate(20, "passed its proof");
}

static void park(cl_command_queue queue) { CHECK_OK(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL)); }

TEST(a_call_whose_proof_is_held_up_gets_a_status_and_changes_nothing) {
    configure("CLBLAS_LOG", "info");
    gate = new_gate(default_device());
    pose_as((Disguise){.is_untested = true, .on_new_queue = park});
    Call call = behind_the_gate(20);
    CHECK_STATUS(invoke(&call), clblasOutOfResources);
    CHECK_CONTAINS(clblasLastErrorMessage(), "the driver holds up the check");
    CHECK_EQUAL(ledger.launches, 0);
    open_gate(gate);
    verify_unchanged(&call, default_device());

    call.wait_list = NULL, call.wait_count = 0;
    while (invoke(&call) == clblasOutOfResources) {}
    verify(&call, default_device());
    CHECK_EQUAL(ledger.launches, 2);
    release(&call);
}

// A solve writes B before its first product.
TEST(a_solve_whose_proof_is_held_up_changes_nothing) {
    enum { ORDER = 800, COLUMNS = 64 };
    static float a[ORDER * ORDER], b[ORDER * COLUMNS];
    for (int i = 0; i < ORDER; i++) a[i * ORDER + i] = 2;
    for (int i = 0; i < ORDER * COLUMNS; i++) b[i] = 8;
    Device *device = default_device();
    cl_mem triangle = BUFFER_OF(a), solved = BUFFER_OF(b);
    gate = new_gate(device);
    pose_as((Disguise){.is_untested = true, .on_new_queue = park});
    CHECK_STATUS(clblasStrsm(clblasColumnMajor, clblasLeft, clblasLower, clblasNoTrans, clblasNonUnit, ORDER, COLUMNS, 1,
                             triangle, 0, ORDER, solved, 0, ORDER, ON(device)),
                 clblasOutOfResources);
    open_gate(gate);
    read_buffer(device, solved, 0, sizeof b, b);
    for (int i = 0; i < ORDER * COLUMNS; i++) CHECK(b[i] == 8);
    RELEASE_BUFFERS(triangle, solved);
}

static cl_command_queue queue_of_proofs;

static void note_queue(cl_command_queue queue) { queue_of_proofs = queue; }

TEST(a_kernel_whose_proof_is_held_up_gives_way_to_a_proven_one) {
    configure("CLBLAS_LOG", "info");
    default_device();
    pose_as((Disguise){.is_gpu = true, .is_untested = true, .compute_units = 2, .on_new_queue = note_queue});
    CHECK_CONTAINS(log_of_product(), "direct_small.s: passed its proof");
    gate = new_gate(default_device());
    park(queue_of_proofs);
    try_behind_the_gate(600, "looking for a kernel that has passed its proof");
}

// Spoils the arithmetic, so that it keeps about 16 bits of one factor.
static const char *with_short_factors(const char *source) {
    static const char prologue[] = "#define MULTIPLY_ADD(left, right, sum) ((left) * (right) + (sum))";
    char *definition = strstr(source, prologue);
    CHECK(definition);
    memset(definition, ' ', strlen(prologue));
    return "#define MULTIPLY_ADD(left, right, sum) (((left) * 256 + (left) - (left) * 256) * (right) + (sum))\n";
}

TEST(a_program_that_loses_low_bits_fails_its_proof) {
    configure("CLBLAS_LOG", "info");
    pose_as((Disguise){.is_untested = true, .group_size = 1, .source_prologue = with_short_factors});
    Call call = plain_gemm("Sgemm", 20, 19, 18);
    prepare(&call, default_device());
    CHECK_STATUS(invoke(&call), clblasBuildProgramFailure);
    CHECK_CONTAINS(clblasLastErrorMessage(), "gives a wrong product");
    release(&call);
}
