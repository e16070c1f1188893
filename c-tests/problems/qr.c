// geqrf, orgqr, ormqr and gels.
#include <math.h>

#include "problems/spectrum.h"

static void pose_matrix(Problem problem, Dice *dice) { set_input(problem, A, random_like(problem, A, dice)); }

// R, and the columns that hold no reflector, must not be read.
static void pose_reflectors(Problem problem, Dice *dice) {
    size_t rows = rows_of(problem.call, A), count = problem.call->sizes[K];
    Matrix below = resized(random_reflectors(dice, rows, count), rows, columns_of(problem.call, A));
    FOR_EACH_ELEMENT(below) if (i <= j || j >= count) AT(below, i, j) = make_value(NAN, NAN);
    set_input(problem, A, below);
    set_input(problem, TAU, random_tau(dice, rows, count));
}

static void pose_system(Problem problem, Dice *dice) {
    pose_least_squares(problem, dice, random_spectrum(problem, dice, SIZE_MAX));
}

static void geqrf(Problem problem) {
    Matrix factors = output(problem, A), tau = output(problem, TAU);
    Matrix q = reflected(factors, tau, identity(factors.rows, tau.rows));
    CHECK_NEAR(problem, product(adjoint(q), q), identity(tau.rows, tau.rows));
    CHECK_NEAR(problem, reflected(factors, tau, upper(factors)), input(problem, A));
    for (size_t i = 0; i < tau.rows; i++) CHECK_EQUAL(cimag(AT(factors, i, i)), 0);
}

static void orgqr(Problem problem) {
    Matrix below = input(problem, A);
    CHECK_NEAR(problem, output(problem, A), reflected(below, input(problem, TAU), identity(below.rows, below.columns)));
}

static void ormqr(Problem problem) {
    const int *flags = problem.call->flags;
    Matrix below = input(problem, A), c = input(problem, C);
    Matrix q = op(flags[TRANS_A], reflected(below, input(problem, TAU), identity(below.rows, below.rows)));
    CHECK_NEAR(problem, output(problem, C), flags[SIDE] == clblasLeft ? product(q, c) : product(c, q));
}

// A is left with the R of its QR factorisation, or if it is wide with the L of its LQ.
static void gels(Problem problem) {
    Dice dice = dice_of(problem);
    judge_least_squares(problem, random_spectrum(problem, &dice, SIZE_MAX));
    Matrix a = input(problem, A), factors = output(problem, A);
    if (a.rows < a.columns) a = adjoint(a), factors = adjoint(factors);
    Matrix r = upper(resized(factors, a.columns, a.columns));
    CHECK_NEAR(problem, product(adjoint(r), r), product(adjoint(a), a));
}

const Formula QR_FORMULAS[] = {
    {"geqrf", pose_matrix, geqrf},     {"orgqr", pose_reflectors, orgqr},
    {"ormqr", pose_reflectors, ormqr}, {"gels", pose_system, gels},       {0},
};
