// Netlib's own testers, from Debian's libblas-test, with the bridge as their libblas.so.3.
#include "harness/test.h"

#define WITH_BRIDGE "LD_LIBRARY_PATH=$SUITE/bridge:$LD_LIBRARY_PATH "
#define TESTERS "${NETLIB_TESTERS:-" NETLIB_TESTERS "}"

// Each interface gets its own sizes, so that together they cover more.
static const char FORTRAN_SIZES[] = "0 1 2 5 9 65", CBLAS_SIZES[] = "0 1 3 17 32 65";

static void check_report(const char *report, size_t passes_per_routine) {
    static const char *const bad_words[] = {"FAIL", "FATAL", "SUSPECT", "ABANDONED"};
    for (size_t i = 0; i < COUNT(bad_words); i++)
        CHECK_THAT(!strstr(report, bad_words[i]), "%s", report);
    size_t routines_reached = occurrences(report, "bridged clblas");
    CHECK_THAT(routines_reached > 0, "%s", report);
    if (passes_per_routine == 0) return;
    CHECK_CONTAINS(report, "END OF TESTS");
    CHECK_THAT(occurrences(report, " PASSED THE ") == passes_per_routine * routines_reached &&
                   !strstr(report, "WAS NOT TESTED"),
               "%s", report);
}

// Edits the tester's stock input: other sizes, no error exits, and the report on stdout.
static const char *run_tester(const char *program, const char *input, const char *sizes) {
    return shell("sed -e '/TEST ERROR EXITS/s/^T/F/' -e '/NUMBER OF VALUES OF N/s/^[0-9]*/%zu/'"
                 " -e '/[0-9] *VALUES OF N/c %s' " TESTERS "/%s | " WITH_BRIDGE TESTERS "/%s;"
                 "cat *.out 2>/dev/null && rm *.out || true",
                 occurrences(sizes, " ") + 1, sizes, input, program);
}

static void level_1(char p) {
    const char *report = shell(WITH_BRIDGE TESTERS "/xblat1%c", p);
    check_report(report, 0);
    CHECK_EQUAL(occurrences(report, "- PASS -"), occurrences(report, "subprogram number"));
    report = shell(WITH_BRIDGE TESTERS "/x%ccblat1", p);
    check_report(report, 0);
    CHECK_EQUAL(occurrences(report, "- PASS -"), 10);
}

static void higher_level(char p, int level) {
    char program[16], input[16];
    sprintf(program, "xblat%d%c", level, p);
    sprintf(input, "%cblat%d.in", p, level);
    check_report(run_tester(program, input, FORTRAN_SIZES), 1);

    sprintf(program, "x%ccblat%d", p, level);
    sprintf(input, "%cin%d", p, level);
    const char *report = run_tester(program, input, CBLAS_SIZES);
    check_report(report, 2);
    CHECK_CONTAINS(report, "COLUMN-MAJOR AND ROW-MAJOR DATA LAYOUTS ARE TESTED");
}

#define TESTS_IN(name, p)                          \
    TEST(level_1_##name) { level_1(p); }           \
    TEST(level_2_##name) { higher_level(p, 2); }   \
    TEST(level_3_##name) { higher_level(p, 3); }
TESTS_IN(single, 's')
TESTS_IN(double, 'd')
TESTS_IN(complex_single, 'c')
TESTS_IN(complex_double, 'z')

TEST(the_calls_reach_this_library_and_no_other_blas) {
    const char *libraries = shell(WITH_BRIDGE "ldd " TESTERS "/xblat1s | grep -i blas");
    CHECK_CONTAINS(libraries, "/bridge/libblas.so.3");
    CHECK_CONTAINS(libraries, "libclBLAS.so.2");
    CHECK_EQUAL(occurrences(libraries, "\n"), 2);
    const char *traced = shell("CLBLAS_LOG=trace " WITH_BRIDGE TESTERS "/xblat1s 2>&1"
                               "| grep -o 'trace: clblas[A-Za-z0-9]*: launching' | sort -u");
    CHECK_EQUAL(occurrences(traced, "\n"), 13);  // twelve S routines, and Ddot for sdsdot
}
