// The installed headers against clBLAS's signatures and constants. The Makefile generates and
// compiles the programs that these tests run.
#include "harness/test.h"

TEST(prototypes_and_constants_hold_in_c99_and_cxx) {
    char expected[64];
    int functions = atoi(shell("cat $SUITE/*.tsv | grep -c ^clblas"));
    snprintf(expected, sizeof expected, "%d functions, 30 named statuses\n", functions);
    CHECK_CONTAINS(shell("$SUITE/prototypes-c99"), expected);
    CHECK_CONTAINS(shell("$SUITE/prototypes-c++"), expected);
}

TEST(legacy_wrappers_pass_each_argument_on_in_unoptimised_c) {
    CHECK_CONTAINS(shell("$SUITE/legacy"), "173 wrappers, 173 reached\n");
}

TEST(complex_parts_can_be_assigned) {
    cl_float2 narrow = floatComplex(1, 2);
    cl_double2 wide = doubleComplex(3, 4);
    FloatComplex *same_narrow = &narrow;
    DoubleComplex *same_wide = &wide;
    CREAL(*same_narrow) += 10;
    CIMAG(*same_wide) += 10;
    CHECK(narrow.s[0] == 11 && narrow.s[1] == 2 && wide.s[0] == 3 && wide.s[1] == 14);
}

// Apart from i?extreme, which is four of them in one, and HSgemm, whose operands differ in precision.
// Each has tests of its own in extensions/. A FloatScalars form is its namesake with another type of
// scalar, and so has that one's entry.
TEST(the_table_of_routines_leaves_none_out) {
    const char *names = shell("cat $SUITE/*.tsv | grep 'QUEUES$' | cut -f1 | grep -v -e extreme -e HSgemm"
                              "| sed 's/FloatScalars$//' | sort -u");
    CHECK_EQUAL(occurrences(names, "\n"), routine_count + solver_count);
    FOR_EVERY_ROUTINE_AND_SOLVER(routine) {
        char line[64];
        snprintf(line, sizeof line, "clblas%s\n", routine->name);
        CHECK_CONTAINS(names, line);
    }
}
