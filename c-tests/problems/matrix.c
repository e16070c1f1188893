#include "problems/matrix.h"

#include <math.h>

typedef struct Allocation {
    struct Allocation *earlier;
    Value elements[];
} Allocation;

static _Thread_local Allocation *latest;

void forget_matrices(void) {
    for (Allocation *earlier; latest; latest = earlier) earlier = latest->earlier, free(latest);
}

Matrix zeros(size_t rows, size_t columns) {
    Allocation *allocation = allocate(sizeof(Allocation) + rows * columns * sizeof(Value), 1);
    allocation->earlier = latest, latest = allocation;
    return (Matrix){rows, columns, allocation->elements};
}

// The matrix whose element (i, j) is this expression.
#define TABULATED(rows, columns, element)                    \
    ({                                                       \
        Matrix result = zeros(rows, columns);                \
        FOR_EACH_ELEMENT(result) AT(result, i, j) = element; \
        result;                                              \
    })

Matrix identity(size_t rows, size_t columns) { return TABULATED(rows, columns, i == j); }

Matrix with_diagonal(Matrix column) { return TABULATED(column.rows, column.rows, i == j ? AT(column, i, 0) : 0); }

Matrix resized(Matrix a, size_t rows, size_t columns) {
    return TABULATED(rows, columns, i < a.rows && j < a.columns ? AT(a, i, j) : 0);
}

Matrix upper(Matrix a) { return TABULATED(a.rows, a.columns, i <= j ? AT(a, i, j) : 0); }

Matrix unit_lower(Matrix a) { return TABULATED(a.rows, a.columns, i > j ? AT(a, i, j) : i == j); }

Matrix op(clblasTranspose transpose, Matrix a) {
    if (transpose == clblasNoTrans) return a;
    return TABULATED(a.columns, a.rows, transpose == clblasTrans ? AT(a, j, i) : conj(AT(a, j, i)));
}

Matrix adjoint(Matrix a) { return op(clblasConjTrans, a); }

// C's own complex product looks for infinities, which takes longer than the arithmetic. Here they stay NaN.
static void add_multiple(Value *restrict sum, const Value *restrict column, Value factor, size_t rows) {
    for (size_t i = 0; i < rows; i++)
        sum[i] += column[i] * creal(factor) + make_value(cimag(column[i]) * -cimag(factor), creal(column[i]) * cimag(factor));
}

Matrix product(Matrix a, Matrix b) {
    enum { CACHED_COLUMNS = 16 };
    CHECK(a.columns == b.rows);
    Matrix c = zeros(a.rows, b.columns);
    for (size_t first = 0; first < b.rows; first += CACHED_COLUMNS)
        for (size_t j = 0; j < b.columns; j++)
            for (size_t i = first; i < b.rows && i < first + CACHED_COLUMNS; i++)
                add_multiple(&AT(c, 0, j), &AT(a, 0, i), AT(b, i, j), a.rows);
    return c;
}

Matrix reflected(Matrix below, Matrix tau, Matrix c) {
    Matrix v = unit_lower(below), result = resized(c, c.rows, c.columns);
    for (size_t j = 0; j < c.columns; j++)
        for (size_t k = tau.rows; k-- > 0;) {
            Value along = 0;
            for (size_t i = k; i < c.rows; i++) along += conj(AT(v, i, k)) * AT(result, i, j);
            along *= AT(tau, k, 0);
            for (size_t i = k; i < c.rows; i++) AT(result, i, j) -= AT(v, i, k) * along;
        }
    return result;
}

void swap_rows(Matrix a, size_t first, size_t second) {
    for (size_t j = 0; j < a.columns; j++) {
        Value kept = AT(a, first, j);
        AT(a, first, j) = AT(a, second, j), AT(a, second, j) = kept;
    }
}

double norm(Matrix a) {
    double sum = 0;
    FOR_EACH_ELEMENT(a) sum += creal(AT(a, i, j) * conj(AT(a, i, j)));
    return sqrt(sum);
}

double distance(Matrix a, Matrix b) {
    CHECK(a.rows == b.rows && a.columns == b.columns);
    return norm(TABULATED(a.rows, a.columns, AT(a, i, j) - AT(b, i, j)));
}

static double random_part(Dice *dice) { return (random_next(&dice->state) >> 11) * 0x1p-52 - 1; }

static Value random_value(Dice *dice) {
    double re = random_part(dice);
    return make_value(re, dice->is_complex ? random_part(dice) : 0);
}

Matrix random_matrix(Dice *dice, size_t rows, size_t columns) { return TABULATED(rows, columns, random_value(dice)); }

Matrix random_triangle(Dice *dice, size_t order) {
    return TABULATED(order, order, i > j ? 0 : i == j ? 1.5 + random_part(dice) / 2 : random_value(dice) / sqrt(order));
}

// The length of a reflector below the diagonal. At 1, Q would have a zero in its corner.
static const double TAIL = 0.75;

Matrix random_reflectors(Dice *dice, size_t rows, size_t count) {
    Matrix below = random_matrix(dice, rows, count);
    for (size_t j = 0; j < count && j + 1 < rows; j++) {
        Matrix tail = {rows - j - 1, 1, &AT(below, j + 1, j)};
        double length = norm(tail);
        for (size_t i = 0; i < tail.rows; i++) AT(tail, i, 0) *= TAIL / length;
    }
    return below;
}

// A reflector turns v by some angle. One in eight leaves it as it is, with a tau of 0.
Matrix random_tau(Dice *dice, size_t rows, size_t count) {
    Matrix tau = zeros(count, 1);
    for (size_t i = 0; i < count; i++) {
        Value turn = !random_below(&dice->state, 8) ? 1 : dice->is_complex ? -cexp(I * random_part(dice)) : -1;
        AT(tau, i, 0) = (1 - turn) / (i + 1 < rows ? 1 + TAIL * TAIL : 1);
    }
    return tau;
}

Matrix random_orthonormal(Dice *dice, size_t rows, size_t columns) {
    Matrix below = random_reflectors(dice, rows, columns);
    return reflected(below, random_tau(dice, rows, columns), identity(rows, columns));
}
