// Matrices that are made from their singular values and vectors, so that these are known.
#ifndef SPECTRUM_H
#define SPECTRUM_H

#include "problems/problem.h"

// A = left diag(values) right, with values that descend from 2 towards 1, and are 0 from `rank` on.
typedef struct {
    Matrix left, values, right;
    size_t rank;
} Spectrum;

Spectrum random_spectrum(Problem problem, Dice *dice, size_t rank);
Matrix matrix_of(Spectrum spectrum);

// Sets A, and right-hand sides that op(A) cannot meet exactly if it is tall. The rows of B below them must not be read.
void pose_least_squares(Problem problem, Dice *dice, Spectrum spectrum);

// B has the solution of least norm. At full rank the rows below it are as long as the residual, as in LAPACK.
void judge_least_squares(Problem problem, Spectrum spectrum);

#endif
