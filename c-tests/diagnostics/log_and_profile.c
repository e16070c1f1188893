// What an unchanged program shows under CLBLAS_LOG and CLBLAS_PROFILE.
#include "harness/test.h"

LINUX_TEST(a_trace_shows_the_arguments_engine_and_cache_outcome) {
    const char *traced = "CLBLAS_LOG=trace CLBLAS_ENGINE=direct CLBLAS_CACHE_PATH=cache $SUITE/client";
    const char *parts[] = {"clblasSgemm", "M=4", "ldb=5", "direct", "source"};
    const char *log = shell("%s", traced);
    for (size_t i = 0; i < COUNT(parts); i++) CHECK_CONTAINS(log, parts[i]);
    CHECK_CONTAINS(shell("%s", traced), "disk cache");
}

LINUX_TEST(nothing_but_the_program_s_own_output_goes_to_stdout) {
    const char *output = shell("CLBLAS_LOG=trace CLBLAS_PROFILE=1 $SUITE/client 2> errors");
    CHECK_THAT(!strcmp(output, "exact\n"), "%s", output);
}

TEST(a_bad_setting_gets_one_warning_and_the_default) {
    static const char *const names[] = {
        "CLBLAS_LOG", "CLBLAS_PROFILE", "CLBLAS_CACHE_MB", "CLBLAS_ENGINE",
        "CLBLAS_WORKSPACE_MB", "CLBLAS_TENSOR_CORES", "CLBLAS_KERNEL_STYLE"};
    capture_stderr();
    for (size_t i = 0; i < COUNT(names); i++) configure(names[i], "nonsense");
    for (int round = 0; round < 2; round++) {
        try_call(plain_gemm("Sgemm", 4, 3, 5), default_device());
        clblasTeardown();
    }
    const char *log = captured_stderr();
    for (size_t i = 0; i < COUNT(names); i++) CHECK_EQUAL(occurrences(log, names[i]), 1);
}

// The queue was made without profiling, and one call is still behind its gate at Teardown.
TEST(the_profiler_reports_at_teardown_and_waits_for_no_user_event) {
    configure("CLBLAS_PROFILE", "1");
    capture_stderr();
    for (int round = 0; round < 3; round++) try_call(plain_gemm("Sgemm", 40, 30, 50), default_device());
    Call gated = new_call(routine_named("Saxpy"), 5);
    prepare(&gated, default_device());
    cl_event gate = new_gate(default_device());
    gated.wait_list = &gate, gated.wait_count = 1;
    CHECK_OK(invoke(&gated));
    clblasTeardown();
    const char *report = captured_stderr();
    CHECK_CONTAINS(report, "clblasSgemm");
    CHECK_CONTAINS(report, "GFLOP/s");
    open_gate(gate);
    verify(&gated, default_device());
    release(&gated);
}

LINUX_TEST(the_profiler_reports_at_exit_and_writes_a_timeline) {
    CHECK_CONTAINS(shell("CLBLAS_PROFILE=1 $SUITE/client none"), "clblasSgemm");
    CHECK_CONTAINS(shell("CLBLAS_PROFILE=timeline.json $SUITE/client none; cat timeline.json"),
                   "\"clblasSgemm\"");
}
