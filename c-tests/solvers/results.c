// Every solver on small problems.
#include <math.h>

#include "harness/test.h"
#include "problems/problem.h"

static void try_with_every_set_of_flags(Call call) {
    do try_call(call, default_device());
    while (call.seed++, next_flags(&call));
}

// One process for all, because most of the time goes to loading programs.
static void try_small_problems(Precision precision) {
    Random random = 1992;
    clblasTeardown();  // No solver needs Setup.
    FOR_EVERY_SOLVER_IN(precision, solver) {
        try_with_every_set_of_flags(sized_call(solver, 9, 7, 4));
        try_with_every_set_of_flags(sized_call(solver, 1, 1, 1));
        if (takes(solver, "M")) try_with_every_set_of_flags(sized_call(solver, 5, 8, 1));
        for (int round = 0; round < 8; round++) try_call(random_call(solver, round < 4 ? 4 : 24, &random), default_device());
    }
}

TEST(single_precision) { try_small_problems(SINGLE); }
TEST(double_precision) { try_small_problems(DOUBLE); }
TEST(complex_single_precision) { try_small_problems(COMPLEX_SINGLE); }
TEST(complex_double_precision) { try_small_problems(COMPLEX_DOUBLE); }

TEST(buffers_of_exactly_the_documented_size_are_enough) {
    FOR_EVERY_SOLVER_IN(COMPLEX_SINGLE, solver) {
        Call call = new_call(solver, 5);
        make_data(&call);
        FOR_EVERY_OPERAND(slot, solver) call.operands[slot].length = end_of(&call, slot);
        place_data(&call, default_device());
        run_and_verify(&call, default_device());
        release(&call);
    }
}

TEST(vectors_that_are_not_wanted_need_no_arguments) {
    for (Slot slot = U; slot <= VT; slot++) {
        Call call = new_call(routine_named("SgesvdStridedBatched"), 5);
        call.flags[slot == U ? JOB_U : JOB_VT] = clblasNoVectors;
        prepare(&call, default_device());
        Call without = call;
        without.operands[slot] = (Operand){.offset = SIZE_MAX};
        CHECK_OK(invoke(&without));
        verify(&call, default_device());
        release(&call);
    }
}

TEST(an_rcond_below_zero_keeps_every_value_of_a_full_rank) {
    Call call = new_call(routine_named("Sgelsd"), 7);
    call.alpha = -1;
    try_call(call, default_device());
}

// Its blocks are 1 and a tiny multiple of (2 1; 1 2), whose singular values are 3 and 1.
TEST(a_small_matrix_keeps_singular_values_far_below_roundoff) {
    static const struct { const char *routine; int exponent; } cases[] = {{"Sgesvd", -80}, {"Dgesvd", -800}};
    for (size_t c = 0; c < COUNT(cases); c++) {
        double tiny = ldexp(1, cases[c].exponent), values[] = {1, 3 * tiny, tiny};
        double a[3][3] = {{1, 0, 0}, {0, 2 * tiny, tiny}, {0, tiny, 2 * tiny}};
        Call call = sized_call(routine_named(cases[c].routine), 3, 3, 1);
        make_data(&call);
        for (size_t i = 0; i < 3; i++)
            for (size_t j = 0; j < 3; j++) call.operands[A].before[position_of(&call, A, 0, i, j)] = a[i][j];
        place_data(&call, default_device());
        CHECK_OK(invoke(&call));
        collect(&call, default_device());
        Matrix found = output((Problem){&call, 0}, S);
        for (size_t i = 0; i < 3; i++) CHECK(fabs(creal(AT(found, i, 0)) / values[i] - 1) < 1e-6);
        release(&call);
    }
}

TEST(a_pivot_that_names_no_row_exchanges_nothing) {
    enum { ORDER_OF_A = 12 };
    static const cl_uint strays[] = {0, ORDER_OF_A + 1, CL_INT_MAX, CL_INT_MIN, -1};
    FOR_EVERY_SOLVER_IN(SINGLE, solver) {
        if (solver->operands[IPIV].use != IN) continue;
        Call flagged = sized_call(solver, ORDER_OF_A, ORDER_OF_A, 3);
        do {
            Call call = flagged;
            make_data(&call);
            for (size_t i = 0; i < COUNT(strays); i++)
                call.operands[IPIV].before[position_of(&call, IPIV, 0, 2 + i, 0)] = strays[i];
            place_data(&call, default_device());
            run_and_verify(&call, default_device());
            release(&call);
        } while (next_flags(&flagged));
    }
}
