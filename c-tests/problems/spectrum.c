#include "problems/spectrum.h"

#include <math.h>

Spectrum random_spectrum(Problem problem, Dice *dice, size_t rank) {
    size_t m = rows_of(problem.call, A), n = columns_of(problem.call, A), k = m < n ? m : n;
    Spectrum spectrum = {.values = zeros(k, 1), .rank = rank < k ? rank : k};
    spectrum.left = random_orthonormal(dice, m, k);
    spectrum.right = adjoint(random_orthonormal(dice, n, k));
    for (size_t i = 0; i < spectrum.rank; i++)
        AT(spectrum.values, i, 0) = 2 - (i + random_below(&dice->state, 8) / 16.0) / k;
    return spectrum;
}

Matrix matrix_of(Spectrum spectrum) {
    return product(spectrum.left, product(with_diagonal(spectrum.values), spectrum.right));
}

static Matrix pseudoinverse_of(Spectrum spectrum) {
    Matrix reciprocals = zeros(spectrum.values.rows, 1);
    for (size_t i = 0; i < spectrum.rank; i++) AT(reciprocals, i, 0) = 1 / AT(spectrum.values, i, 0);
    spectrum.values = reciprocals;
    return adjoint(matrix_of(spectrum));
}

// A residual much larger than the solution would make the solution ill-conditioned.
void pose_least_squares(Problem problem, Dice *dice, Spectrum spectrum) {
    Matrix stored = matrix_of(spectrum), a = op(problem.call->flags[TRANS_A], stored), b = input(problem, B);
    Matrix fit = product(a, random_matrix(dice, a.columns, b.columns));
    double weight = norm(fit) / norm(resized(b, fit.rows, fit.columns)) / 2;
    FOR_EACH_ELEMENT(b) AT(b, i, j) = i < fit.rows ? AT(fit, i, j) + weight * AT(b, i, j) : make_value(NAN, NAN);
    set_input(problem, A, stored);
    set_input(problem, B, b);
}

// Of the elements of a column from row `first` on.
static double length_of(Matrix a, size_t first, size_t column) { return norm((Matrix){a.rows - first, 1, &AT(a, first, column)}); }

void judge_least_squares(Problem problem, Spectrum spectrum) {
    clblasTranspose trans = problem.call->flags[TRANS_A];
    Matrix a = op(trans, input(problem, A)), got = output(problem, B), b = resized(input(problem, B), a.rows, got.columns);
    Matrix x = product(op(trans, pseudoinverse_of(spectrum)), b);
    CHECK_NEAR(problem, resized(got, x.rows, x.columns), x);
    if (a.rows == a.columns || spectrum.rank < a.columns) return;

    // Each length stands beside that of its right-hand side, which sets the scale of the error.
    Matrix residual = product(a, x), below = zeros(2, b.columns), wanted = zeros(2, b.columns);
    FOR_EACH_ELEMENT(residual) AT(residual, i, j) -= AT(b, i, j);
    FOR_EACH_ELEMENT(below) {
        AT(below, i, j) = i ? length_of(got, x.rows, j) : length_of(b, 0, j);
        AT(wanted, i, j) = length_of(i ? residual : b, 0, j);
    }
    CHECK_NEAR(problem, below, wanted);
}
