// getrf, getrs, gesv, getri and laswp.
#include <math.h>

#include "problems/spectrum.h"

// A pivot that names no row exchanges nothing.
static void exchange(Matrix a, Matrix pivots, size_t row) {
    double pivot = creal(AT(pivots, row, 0));
    if (pivot >= 1 && pivot <= a.rows) swap_rows(a, row, pivot - 1);
}

// P L U.
static Matrix multiplied_out(Matrix factors, Matrix pivots) {
    size_t k = pivots.rows;
    Matrix a = product(unit_lower(resized(factors, factors.rows, k)), upper(resized(factors, k, factors.columns)));
    while (k-- > 0) exchange(a, pivots, k);
    return a;
}

static void pose_matrix(Problem problem, Dice *dice) {
    set_input(problem, A, matrix_of(random_spectrum(problem, dice, SIZE_MAX)));
}

static void pose_factors(Problem problem, Dice *dice) {
    size_t n = problem.call->sizes[N];
    Matrix factors = random_triangle(dice, n), lower = adjoint(random_triangle(dice, n)), pivots = zeros(n, 1);
    FOR_EACH_ELEMENT(factors) if (i > j) AT(factors, i, j) = AT(lower, i, j);
    for (size_t i = 0; i < n; i++) {
        AT(factors, i, i) *= i % 2 ? 1 : dice->is_complex ? 0.6 - 0.8 * I : -1;
        AT(pivots, i, 0) = i + 1 + random_below(&dice->state, n - i);
    }
    set_input(problem, A, factors);
    set_input(problem, IPIV, pivots);
}

// Unlike those of getrf, these pivots may name earlier rows.
static void pose_exchanges(Problem problem, Dice *dice) {
    Matrix pivots = zeros(problem.call->sizes[L], 1);
    FOR_EACH_ELEMENT(pivots) AT(pivots, i, j) = 1 + random_below(&dice->state, problem.call->sizes[M]);
    set_input(problem, IPIV, pivots);
}

static void getrf(Problem problem) {
    Matrix factors = output(problem, A), pivots = output(problem, IPIV);
    FOR_EACH_ELEMENT(pivots) CHECK(creal(AT(pivots, i, j)) > i && creal(AT(pivots, i, j)) <= factors.rows);
    CHECK_NEAR(problem, multiplied_out(factors, pivots), input(problem, A));
    // A complex pivot has the largest |re| + |im|, which need not be the largest modulus.
    double most = (is_complex(problem.call->routine->precision) ? sqrt(2) : 1) * (1 + 4 * CL_FLT_EPSILON);
    FOR_EACH_ELEMENT(factors)
        CHECK_THAT(i <= j || cabs(AT(factors, i, j)) <= most, "column %zu had a larger pivot in row %zu", j, i);
}

static void getrs(Problem problem) {
    Matrix a = op(problem.call->flags[TRANS_A], multiplied_out(input(problem, A), input(problem, IPIV)));
    CHECK_NEAR(problem, product(a, output(problem, B)), input(problem, B));
}

static void gesv(Problem problem) {
    getrf(problem);
    CHECK_NEAR(problem, product(input(problem, A), output(problem, B)), input(problem, B));
}

static void getri(Problem problem) {
    Matrix a = multiplied_out(input(problem, A), input(problem, IPIV));
    CHECK_NEAR(problem, product(output(problem, A), a), identity(a.rows, a.rows));
}

static void laswp(Problem problem) {
    size_t first = problem.call->sizes[K] - 1, last = problem.call->sizes[L] - 1;
    Matrix a = input(problem, A), pivots = input(problem, IPIV);
    for (size_t step = 0; step <= last - first; step++)
        exchange(a, pivots, problem.call->operands[IPIV].inc > 0 ? first + step : last - step);
    CHECK_EQUAL(distance(output(problem, A), a), 0);
}

const Formula LU_FORMULAS[] = {
    {"getrf", pose_matrix, getrf},  {"getrs", pose_factors, getrs},   {"gesv", pose_matrix, gesv},
    {"getri", pose_factors, getri}, {"laswp", pose_exchanges, laswp}, {0},
};
