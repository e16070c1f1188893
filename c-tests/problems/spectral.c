// syevd, gesvd and gelsd.
#include "problems/spectrum.h"

static void check_orthonormal(Problem problem, Matrix vectors) {
    CHECK_NEAR(problem, product(adjoint(vectors), vectors), identity(vectors.columns, vectors.columns));
}

// Ascending, and of both signs.
static Spectrum hermitian_spectrum(Problem problem, Dice *dice) {
    Spectrum spectrum = random_spectrum(problem, dice, SIZE_MAX);
    FOR_EACH_ELEMENT(spectrum.values) AT(spectrum.values, i, j) = 1.4 - AT(spectrum.values, i, j);
    spectrum.right = adjoint(spectrum.left);
    return spectrum;
}

static void pose_hermitian(Problem problem, Dice *dice) {
    set_input(problem, A, matrix_of(hermitian_spectrum(problem, dice)));
}

// Deficient, unless that would leave the rank to rounding: with an rcond below 0.
static Spectrum general_spectrum(Problem problem, Dice *dice) {
    size_t full = rows_of(problem.call, S);
    return random_spectrum(problem, dice, creal(problem.call->alpha) < 0 ? full : full - full / 3);
}

static void pose_general(Problem problem, Dice *dice) {
    set_input(problem, A, matrix_of(general_spectrum(problem, dice)));
}

static void pose_system(Problem problem, Dice *dice) { pose_least_squares(problem, dice, general_spectrum(problem, dice)); }

static void syevd(Problem problem) {
    Dice dice = dice_of(problem);
    Matrix values = output(problem, W), vectors = output(problem, A);
    CHECK_NEAR(problem, values, hermitian_spectrum(problem, &dice).values);
    if (problem.call->flags[JOB] == clblasNoVectors) return;
    check_orthonormal(problem, vectors);
    CHECK_NEAR(problem, product(input(problem, A), vectors), product(vectors, with_diagonal(values)));
}

static void check_singular_values(Problem problem, Spectrum spectrum) {
    Matrix values = output(problem, S);
    CHECK_NEAR(problem, values, spectrum.values);
    FOR_EACH_ELEMENT(values) CHECK(creal(AT(values, i, j)) >= (i + 1 < values.rows ? creal(AT(values, i + 1, j)) : 0));
}

// Without the other side to go by: the columns of A^H U are orthogonal, and the singular values are their lengths.
static void check_side(Problem problem, Matrix a, Matrix vectors) {
    check_orthonormal(problem, vectors);
    Matrix images = product(adjoint(a), vectors);
    Matrix lengths = with_diagonal(resized(output(problem, S), vectors.columns, 1));
    CHECK_NEAR(problem, product(adjoint(images), images), product(lengths, lengths));
}

static void gesvd(Problem problem) {
    Dice dice = dice_of(problem);
    check_singular_values(problem, general_spectrum(problem, &dice));
    Matrix a = input(problem, A), u = output(problem, U), values = output(problem, S), vt = output(problem, VT);
    if (u.columns) check_side(problem, a, u);
    if (vt.rows) check_side(problem, adjoint(a), adjoint(vt));
    if (u.columns && vt.rows)
        CHECK_NEAR(problem, product(u, product(resized(with_diagonal(values), u.columns, vt.rows), vt)), a);
}

static void gelsd(Problem problem) {
    Dice dice = dice_of(problem);
    Spectrum spectrum = general_spectrum(problem, &dice);
    check_singular_values(problem, spectrum);
    CHECK_EQUAL(creal(AT(output(problem, RANK), 0, 0)), spectrum.rank);
    judge_least_squares(problem, spectrum);
}

const Formula SPECTRAL_FORMULAS[] = {
    {"syevd", pose_hermitian, syevd}, {"gesvd", pose_general, gesvd}, {"gelsd", pose_system, gelsd}, {0},
};
