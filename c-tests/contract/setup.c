// Setup, Teardown, the version, and the obsolete exports.
#include "abi/undeclared.h"
#include "harness/test.h"

static bool is_set_up(void) { return clblasRemoveScratchImage(0) != clblasNotInitialized; }

TEST(the_version_is_2_12_0_and_null_pointers_are_skipped) {
    clblasTeardown();
    cl_uint major = 9, minor = 9, patch = 9;
    CHECK_OK(clblasGetVersion(NULL, NULL, NULL));
    CHECK_OK(clblasGetVersion(NULL, &minor, NULL));
    CHECK(major == 9 && minor == 12 && patch == 9);
    CHECK_OK(clblasGetVersion(&major, &minor, &patch));
    CHECK(major == 2 && minor == 12 && patch == 0);
}

TEST(the_state_is_a_flag_and_not_a_count) {
    CHECK_OK(clblasSetup());
    CHECK_OK(clblasSetup());
    clblasTeardown();
    CHECK(!is_set_up());
    clblasTeardown();
    CHECK_OK(clblasSetup());
    CHECK(is_set_up());
    try_call(new_call(routine_named("Saxpy"), 3), default_device());
}

TEST(only_the_gemm_families_strided_batches_scal_and_column_major_dtrsm_work_without_setup) {
    clblasTeardown();
    FOR_EVERY_ROUTINE(routine) {
        Call call = new_call(routine, 3);
        prepare(&call, default_device());
        if (strstr(routine->name, "gemm") || takes(routine, "STACK(A)") || strstr(routine->name, "scal") ||
            !strcmp(routine->name, "Dtrsm"))
            run_and_verify(&call, default_device());
        else
            check_refused(call, clblasNotInitialized);
        release(&call);
    }
}

TEST(scratch_images_are_never_made) {
    cl_context context = default_device()->context;
    clblasStatus status = clblasInvalidValue;
    setenv("AMD_CLBLAS_GEMM_IMPLEMENTATION", "1", 1);
    CHECK_EQUAL(clblasAddScratchImage(context, 64, 64, &status), 0);
    CHECK_OK(status);
    CHECK_EQUAL(clblasAddScratchImage(context, 64, 64, NULL), 0);
    CHECK_EQUAL(ledger.references[BUFFERS], 0);
    CHECK_OK(clblasRemoveScratchImage(12345));

    clblasTeardown();
    CHECK_EQUAL(clblasAddScratchImage(context, 64, 64, &status), 0);
    CHECK_STATUS(status, clblasNotInitialized);
    CHECK_STATUS(clblasRemoveScratchImage(0), clblasNotInitialized);
}

TEST(select_implementation_knows_the_old_choices) {
    for (int choice = -2; choice < 20; choice++) {
        bool known = choice >= 0 && choice <= 14 && choice != 4 && choice != 9;
        CHECK_STATUS(clblasSelectImplementation(choice), known ? clblasSuccess : clblasInvalidValue);
    }
}

LINUX_TEST(the_variables_of_clblas_are_ignored_in_silence) {
    const char *output = shell("CLBLAS_STORAGE_PATH=nowhere AMD_CLBLAS_KCACHE_LIMIT_MB=0 "
                               "AMD_CLBLAS_GEMM_IMPLEMENTATION=1 $SUITE/client");
    CHECK_THAT(!strcmp(output, "exact\n"), "%s", output);
}
