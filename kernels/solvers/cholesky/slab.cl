// One work-item's part in the slab of a tile on the diagonal. The slab starts at row `first` of the step, which is
// `row` of the tile's `rows`.

#define FACTORS 1

// A GPU takes long over a root and then a division. Like LAPACK, it multiplies by the root's inverse.
INLINE real inverse_root(real rest) {
#if HAS_QUICK_QUOTIENT
    real inverse = rsqrt(rest), square = rest == INFINITY ? 0 : rest;
    // Newton's method mends the last bits of a float's.
    return DOUBLE ? inverse : fma(fma(-square * inverse, inverse, (real)1), inverse / 2, inverse);
#else
    return 1 / sqrt(rest);
#endif
}

// After a failure it is NaN, and so is all that follows.
INLINE real root_from(real rest, real inverse) {
#if HAS_QUICK_QUOTIENT
    real guess = rest * inverse;
    return rest == INFINITY ? rest : fma(fma(-guess, guess, rest), inverse / 2, guess);
#else
    return rest > 0 ? sqrt(rest) : NAN;
#endif
}

// Every work-item factors the slab's corner for itself, which is quicker than passing its rows round.
INLINE void factor_slab(local Held *held, int first, int row, int rows, int column, int *failure) {
    local value *corner = held_x(held, first, row), *x = held_x(held, first, column);
    local value *a = held_a(held, column, first);
    // The last column is the work-item's own.
    value u[CORNER][CORNER + 1];
    UNROLLED_FOR (int i = 0; i < CORNER; i++) {
        read_held(u[i], corner + i * X_PITCH, CORNER);
        u[i][CORNER] = x[i * X_PITCH];
    }
    real own_rest = 0, own_inverse = 0;
    UNROLLED_FOR (int k = 0; k < CORNER; k++) {
        real rest = real_of(u[k][k]), inverse = inverse_root(rest);
        UNROLLED_FOR (int place = 0; place < CORNER * (CORNER + 1); place++) {
            int i = place / (CORNER + 1), j = place % (CORNER + 1);
            if (i == k && k < j) u[k][j] *= inverse;
            if (k < i && i <= j) u[i][j] = add_product(u[i][j], -conjugate(u[k][i]), u[k][j]);
        }
        if (!(rest > 0) && row + k < rows && *failure == 0) *failure = row + k + 1;
        if (column == row + k) own_rest = rest, own_inverse = inverse;
        a[k * A_PITCH] = conjugate(u[k][CORNER]);
        // Others may still be reading the corner.
        if (column >= row + CORNER) x[k * X_PITCH] = u[k][CORNER];
    }
    if ((uint)(column - row) < CORNER)
        a[(column - row) * A_PITCH] = conjugate(real_part((value)root_from(own_rest, own_inverse)));
}
