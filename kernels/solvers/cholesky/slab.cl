// One work-item's part in the slab of a tile on the diagonal. The slab starts at row `first` of the step, which is
// `row` of the tile's `rows`.

#define FACTORS 1

// A GPU takes long over a root and then a division. Like LAPACK, it multiplies by the root's inverse.
typedef struct {
    real root, inverse;
} Root;

INLINE Root quick_root(real rest, int column, int *failure) {
#if HAS_QUICK_QUOTIENT
    if (!(rest > 0) && *failure == 0) *failure = column + 1;
    real inverse = rsqrt(rest > 0 ? rest : NAN), square = rest == INFINITY ? 0 : rest;
    // Newton's method mends the last bits of both.
    if (!DOUBLE) inverse = fma(fma(-square * inverse, inverse, (real)1), inverse / 2, inverse);
    real guess = square * inverse;
    Root made = {rest == INFINITY ? rest : fma(fma(-guess, guess, square), inverse / 2, guess), inverse};
#else
    real root = root_of(rest, column, failure);
    Root made = {root, 1 / root};
#endif
    return made;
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
    UNROLLED_FOR (int k = 0; k < CORNER; k++) {
        Root root = quick_root(row + k < rows ? real_of(u[k][k]) : 1, row + k, failure);
        UNROLLED_FOR (int place = 0; place < CORNER * (CORNER + 1); place++) {
            int i = place / (CORNER + 1), j = place % (CORNER + 1);
            if (i == k && k < j) u[k][j] *= root.inverse;
            if (k < i && i <= j) u[i][j] = add_product(u[i][j], -conjugate(u[k][i]), u[k][j]);
        }
        a[k * A_PITCH] = conjugate(column == row + k ? real_part((value)root.root) : u[k][CORNER]);
        // Others may still be reading the corner.
        if (column >= row + CORNER) x[k * X_PITCH] = u[k][CORNER];
    }
}
