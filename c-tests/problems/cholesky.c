// potrf, potrs, posv, potri and trtri.
#include "problems/problem.h"

// Turns an upper triangle into the one that the call stores, and back.
static Matrix as_stored(Problem problem, Matrix triangle) {
    return problem.call->flags[UPLO] == clblasUpper ? triangle : adjoint(triangle);
}

static Matrix squared(Matrix factor) { return product(adjoint(factor), factor); }

static void pose_matrix(Problem problem, Dice *dice) {
    set_input(problem, A, squared(random_triangle(dice, problem.call->sizes[N])));
}

static void pose_factor(Problem problem, Dice *dice) {
    set_input(problem, A, as_stored(problem, random_triangle(dice, problem.call->sizes[N])));
}

// Unlike a Cholesky factor, it may have any sign or angle on its diagonal.
static void pose_triangle(Problem problem, Dice *dice) {
    Matrix triangle = random_triangle(dice, problem.call->sizes[N]), turns = random_like(problem, A, dice);
    for (size_t i = 0; i < triangle.rows; i++) AT(triangle, i, i) *= AT(turns, i, i) / cabs(AT(turns, i, i));
    set_input(problem, A, as_stored(problem, triangle));
}

static void potrf(Problem problem) {
    Matrix factor = as_stored(problem, output(problem, A));
    CHECK_NEAR(problem, squared(factor), input(problem, A));
    for (size_t i = 0; i < factor.rows; i++) CHECK(creal(AT(factor, i, i)) > 0 && cimag(AT(factor, i, i)) == 0);
}

static void potrs(Problem problem) {
    Matrix a = squared(as_stored(problem, input(problem, A)));
    CHECK_NEAR(problem, product(a, output(problem, B)), input(problem, B));
}

static void posv(Problem problem) {
    potrf(problem);
    CHECK_NEAR(problem, product(input(problem, A), output(problem, B)), input(problem, B));
}

static void potri(Problem problem) {
    Matrix a = squared(as_stored(problem, input(problem, A))), inverse = as_stored(problem, output(problem, A));
    FOR_EACH_ELEMENT(inverse) if (i > j) AT(inverse, i, j) = conj(AT(inverse, j, i));
    CHECK_NEAR(problem, product(a, inverse), identity(a.rows, a.rows));
}

static void trtri(Problem problem) {
    Matrix a = input(problem, A);
    CHECK_NEAR(problem, product(a, output(problem, A)), identity(a.rows, a.rows));
}

const Formula CHOLESKY_FORMULAS[] = {
    {"potrf", pose_matrix, potrf}, {"potrs", pose_factor, potrs},   {"posv", pose_matrix, posv},
    {"potri", pose_factor, potri}, {"trtri", pose_triangle, trtri}, {0},
};
