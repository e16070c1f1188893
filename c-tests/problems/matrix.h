// Dense matrices on the host, as values: no function changes its arguments unless it says so.
#ifndef MATRIX_H
#define MATRIX_H

#include "harness/random.h"
#include "routines/precision.h"

typedef struct {
    size_t rows, columns;
    Value *elements;  // column by column
} Matrix;

#define AT(matrix, i, j) (matrix).elements[(j) * (matrix).rows + (i)]
#define FOR_EACH_ELEMENT(matrix) \
    for (size_t j = 0; j < (matrix).columns; j++) for (size_t i = 0; i < (matrix).rows; i++)

// Frees every matrix that this thread has made.
void forget_matrices(void);

Matrix zeros(size_t rows, size_t columns);
Matrix identity(size_t rows, size_t columns);
Matrix with_diagonal(Matrix column);

// The top left corner of `a`, filled up with zeros.
Matrix resized(Matrix a, size_t rows, size_t columns);
Matrix upper(Matrix a);
Matrix unit_lower(Matrix a);

Matrix op(clblasTranspose transpose, Matrix a);
Matrix adjoint(Matrix a);
Matrix product(Matrix a, Matrix b);

// Q c, where Q is the product of the reflectors that `tau` and the columns of `below` describe, as after geqrf.
Matrix reflected(Matrix below, Matrix tau, Matrix c);

// In place.
void swap_rows(Matrix a, size_t first, size_t second);

// Frobenius norms.
double norm(Matrix a);
double distance(Matrix a, Matrix b);

// What random elements are drawn from.
typedef struct {
    Random state;
    bool is_complex;
} Dice;

// Each part of an element is between -1 and 1.
Matrix random_matrix(Dice *dice, size_t rows, size_t columns);

// Upper triangular and well-conditioned, with a positive diagonal.
Matrix random_triangle(Dice *dice, size_t order);

// Every `below` of one shape makes a unitary Q with every `tau`.
Matrix random_reflectors(Dice *dice, size_t rows, size_t count);
Matrix random_tau(Dice *dice, size_t rows, size_t count);
Matrix random_orthonormal(Dice *dice, size_t rows, size_t columns);

#endif
