// The suite's results must not depend on the shell that starts it.
#include "harness/test.h"

TEST(starts_with_no_settings) {
    CHECK(!strcmp(shell("env | grep ^CLBLAS_ | sort"), "CLBLAS_CACHE_PATH=\nCLBLAS_TUNING_FILE=\n"));
}

TEST(the_callers_settings_are_cleared) {
    CHECK_CONTAINS(shell("CLBLAS_ENGINE=direct CLBLAS_WORKSPACE_MB=0 CLBLAS_CACHE_PATH=$SCRATCH "
                         "$SUITE/suite starts_with_no_settings"),
                   "1 passed, 0 failed");
}
