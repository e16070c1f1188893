// A failure explains itself, in the caller's terms.
#include "harness/test.h"

TEST(every_opencl_status_has_its_own_name) {
    CHECK_CONTAINS(clblasStatusString((clblasStatus)-54), "CL_INVALID_WORK_GROUP_SIZE");
    const char *unknown = clblasStatusString(12345);
    CHECK_CONTAINS(unknown, "unknown");
    for (int status = 0; status >= -72; status--) {
        if (status < -19 && status > -30) continue;  // OpenCL leaves this gap.
        CHECK_THAT(strcmp(clblasStatusString(status), unknown), "%d has no name", status);
        for (int other = status + 1; other <= 0; other++)
            CHECK(strcmp(clblasStatusString(status), clblasStatusString(other)));
    }
}

static void gemm_on_a_short_buffer(size_t offset) {
    cl_mem buffer = new_buffer(default_device(), 1024, NULL);
    CHECK_STATUS(clblasSgemm(clblasColumnMajor, clblasNoTrans, clblasNoTrans, 16, 16, 16, 1, buffer, offset,
                             16, buffer, 0, 16, 0, buffer, 0, 16, ON(default_device())),
                 clblasInsufficientMemMatA);
    RELEASE_BUFFERS(buffer);
}

TEST(an_argument_error_has_a_message_and_prints_nothing) {
    capture_stderr();
    gemm_on_a_short_buffer(4);
    CHECK(!*captured_stderr());
    CHECK_CONTAINS(clblasLastErrorMessage(),
                   "clblasSgemm: A needs 1040 bytes (offA=4, lda=16, 16x16) but the buffer has 1024");
}

TEST(a_row_major_error_names_the_caller_s_operand) {
    Call call = new_call(routine_named("Dgemm"), 5);
    call.flags[ORDER] = clblasRowMajor;
    prepare(&call, default_device());
    call.operands[B].ld = 4;
    check_refused(call, clblasInvalidLeadDimB);
    CHECK_CONTAINS(clblasLastErrorMessage(), "ldb");
    release(&call);
}

static void fail_with_own_offset(size_t thread) {
    CHECK(!*clblasLastErrorMessage());
    char own[32];
    sprintf(own, "offA=%zu,", thread + 10);
    for (int round = 0; round < 200; round++) {
        gemm_on_a_short_buffer(thread + 10);
        CHECK_CONTAINS(clblasLastErrorMessage(), own);
    }
}

TEST(each_thread_has_its_own_message_which_outlasts_a_success) {
    gemm_on_a_short_buffer(4);
    run_threads(4, fail_with_own_offset);
    try_call(plain_gemm("Sgemm", 4, 3, 5), default_device());
    CHECK_CONTAINS(clblasLastErrorMessage(), "offA=4,");
}

static void check_names_device(const char *text, cl_device_info property) {
    char value[400];
    CHECK_OK(clGetDeviceInfo(default_device()->id, property, sizeof value, value, NULL));
    CHECK_CONTAINS(text, value);
}

// Gives what went to stderr. Once the fault is gone, the same call must work.
static const char *log_of_failure(Disguise fault, int status) {
    Call call = new_call(routine_named("Saxpy"), 1000);
    prepare(&call, default_device());
    disguise = fault;
    capture_stderr();
    CHECK_STATUS(invoke(&call), status);
    const char *log = captured_stderr();
    verify_unchanged(&call, default_device());
    disguise = (Disguise){0};
    run_and_verify(&call, default_device());
    release(&call);
    return log;
}

static char options_seen[1000];
static size_t group_seen;

static const char *break_program(const char *source) {
    (void)source;
    return "#error the compiler is on strike\n";
}

static void note_options(const char *source, const char *options) {
    (void)source;
    snprintf(options_seen, sizeof options_seen, "%s", options);
}

TEST(a_build_failure_names_the_device_driver_kernel_and_options_with_the_log) {
    const char *log = log_of_failure((Disguise){.source_prologue = break_program, .on_build = note_options},
                                     clblasBuildProgramFailure);
    const char *texts[] = {log, clblasLastErrorMessage()};
    for (size_t i = 0; i < COUNT(texts); i++) {
        check_names_device(texts[i], CL_DEVICE_NAME);
        check_names_device(texts[i], CL_DRIVER_VERSION);
        CHECK_CONTAINS(texts[i], "kernel map");
        CHECK_CONTAINS(texts[i], options_seen);
        CHECK_CONTAINS(texts[i], "the compiler is on strike");
    }
}

static cl_int refuse_launch(const char *source, size_t group_size) {
    (void)source;
    group_seen = group_size;
    return CL_INVALID_WORK_GROUP_SIZE;
}

TEST(a_launch_failure_names_the_kernel_error_sizes_and_limit) {
    const char *log = log_of_failure((Disguise){.on_launch = refuse_launch}, CL_INVALID_WORK_GROUP_SIZE);
    char local[32];
    sprintf(local, "local size %zu", group_seen);
    const char *parts[] = {"kernel map", "CL_INVALID_WORK_GROUP_SIZE", "global size", local, "limit"};
    for (size_t i = 0; i < COUNT(parts); i++) {
        CHECK_CONTAINS(log, parts[i]);
        CHECK_CONTAINS(clblasLastErrorMessage(), parts[i]);
    }
}

TEST(the_log_can_be_turned_off) {
    configure("CLBLAS_LOG", "off");
    CHECK(!*log_of_failure((Disguise){.on_launch = refuse_launch}, CL_INVALID_WORK_GROUP_SIZE));
}
