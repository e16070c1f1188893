// What a solver says of data that allow no result. It still keeps within its outputs, and within the item of a batch.
#include <math.h>

#include "harness/test.h"
#include "problems/problem.h"

enum { ABOVE_ZERO = -1 };

// Spoils a problem at this row or column, and gives the info that must follow.
typedef int Spoiler(Problem problem, size_t place);

// Of the two mirrored places in a triangle, it takes the one that is stored.
static void put(Problem problem, size_t i, size_t j, Value value) {
    size_t at = position_of(problem.call, A, problem.index, i, j);
    if (at == NOT_STORED) at = position_of(problem.call, A, problem.index, j, i);
    problem.call->operands[A].before[at] = value;
}

static void try_spoiled(Call call, Spoiler *spoil, size_t place) {
    make_data(&call);
    Problem spoiled = {&call, call.batch / 2};
    int info = spoil(spoiled, place);
    set_remark("item %zu spoiled at place %zu", spoiled.index, place);
    place_data(&call, default_device());
    CHECK_OK(invoke(&call));
    collect(&call, default_device());
    if (info == ABOVE_ZERO) CHECK((info = (cl_uint)creal(AT(output(spoiled, INFO), 0, 0))) > 0);
    for (size_t index = 0; index < call.batch; index++) judge((Problem){&call, index}, index == spoiled.index ? info : 0);
    release(&call);
}

static void try_spoiler(const char *formula, Spoiler *spoil) {
    static const size_t shapes[][3] = {{7, 5, 0}, {5, 7, 4}, {75, 70, 41}, {70, 70, 69}};
    size_t calls = 0;
    FOR_EVERY_SOLVER_IN(SINGLE, solver) {
        if (!computes(solver, formula)) continue;
        for (size_t i = 0; i < COUNT(shapes); i++) {
            Call call = sized_call(solver, shapes[i][0], shapes[i][1], 2);
            do if (call.flags[DIAG] == clblasNonUnit) try_spoiled(call, spoil, shapes[i][2]), calls++;
            while (next_flags(&call) && (i < 2 || call.flags[ORDER] == clblasRowMajor));
        }
    }
    CHECK(calls > 0);
}

static size_t last_place(Problem problem) {
    size_t rows = rows_of(problem.call, A), columns = columns_of(problem.call, A);
    return (rows < columns ? rows : columns) - 1;
}

// These spoil the last place too, which must not hide the first.
static int negative_diagonal(Problem problem, size_t place) {
    put(problem, place, place, -1), put(problem, last_place(problem), last_place(problem), -1);
    return place + 1;
}

static int zero_diagonal(Problem problem, size_t place) {
    put(problem, place, place, 0), put(problem, last_place(problem), last_place(problem), 0);
    return place + 1;
}

static int zero_column(Problem problem, size_t place) {
    for (size_t i = 0; i < rows_of(problem.call, A); i++) put(problem, i, place, 0), put(problem, i, last_place(problem), 0);
    return place + 1;
}

static int zero_long_line(Problem problem, size_t place) {
    if (rows_of(problem.call, A) >= columns_of(problem.call, A)) return zero_column(problem, place);
    for (size_t j = 0; j < columns_of(problem.call, A); j++) put(problem, place, j, 0);
    return place + 1;
}

static int nan_in_the_row(Problem problem, size_t place) { return put(problem, place, place / 2, NAN), place + 1; }
static int nan_anywhere(Problem problem, size_t place) { return put(problem, place, place / 2, NAN), ABOVE_ZERO; }
static int infinity(Problem problem, size_t place) { return put(problem, place / 2, place, -INFINITY), ABOVE_ZERO; }

TEST(the_first_block_that_is_not_positive_definite) {
    static Spoiler *const spoilers[] = {negative_diagonal, zero_diagonal, nan_in_the_row};
    for (size_t i = 0; i < COUNT(spoilers); i++) try_spoiler("potrf", spoilers[i]), try_spoiler("posv", spoilers[i]);
}

TEST(the_first_zero_in_a_factor) {
    try_spoiler("getrf", zero_column), try_spoiler("gesv", zero_column);
    try_spoiler("trtri", zero_diagonal), try_spoiler("potri", zero_diagonal), try_spoiler("getri", zero_diagonal);
    try_spoiler("gels", zero_long_line);
}

TEST(a_matrix_that_is_not_finite_has_no_spectrum) {
    static const char *const formulas[] = {"syevd", "gesvd", "gelsd"};
    for (size_t i = 0; i < COUNT(formulas); i++) try_spoiler(formulas[i], nan_anywhere), try_spoiler(formulas[i], infinity);
}

static void try_filled(Call call, Value value) {
    make_data(&call);
    Problem problem = {&call, 0};
    Matrix a = input(problem, A);
    FOR_EACH_ELEMENT(a) AT(a, i, j) = value;
    set_input(problem, A, a);
    place_data(&call, default_device());
    CHECK_OK(invoke(&call));
    collect(&call, default_device());
    if (call.routine->operands[INFO].use) CHECK(creal(AT(output(problem, INFO), 0, 0)) <= a.columns);
    if (call.routine->operands[IPIV].use == OUT) {
        Matrix pivots = output(problem, IPIV);
        FOR_EACH_ELEMENT(pivots) CHECK(creal(AT(pivots, i, j)) > i && creal(AT(pivots, i, j)) <= a.rows);
    }
    forget_matrices();
    for (problem.index = 1; problem.index < call.batch; problem.index++) judge(problem, 0);
    release(&call);
}

TEST(every_solver_ends_on_any_data_with_its_info_and_pivots_in_range) {
    static const double values[] = {NAN, INFINITY, 0, CL_FLT_MAX, 0x1p-149};
    FOR_EVERY_SOLVER_IN(SINGLE, solver)
        for (size_t i = 0; i < COUNT(values); i++) {
            set_remark("every element of the first A being %g", values[i]);
            try_filled(new_call(solver, 6), values[i]);
            try_filled(new_call(solver, 70), values[i]);
        }
}
