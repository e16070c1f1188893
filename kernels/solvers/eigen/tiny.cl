// The whole eigenproblem of a matrix of order DEPTH at most, in one work-item's registers, by Jacobi's method. Unlike
// the QL iteration, it takes its elements in an order that the compiler knows.

// It needs fewer than ten as a rule.
#define MOST_SWEEPS 30
#define FOR_EACH(index, from) UNROLLED_FOR (int index = (from); index < DEPTH; index++)

// Only the elements above the diagonal of `upper` count.
typedef struct {
    real diagonal[DEPTH];
    value upper[DEPTH][DEPTH], vectors[DEPTH][DEPTH];
} Tiny;

INLINE value beside_diagonal(const Tiny *a, int i, int j) {
    return conjugate_if(i > j, a->upper[min(i, j)][max(i, j)]);
}
INLINE void set_beside_diagonal(Tiny *a, int i, int j, value v) {
    a->upper[min(i, j)][max(i, j)] = conjugate_if(i > j, v);
}

INLINE void rotate_pair(real cosine, value sine, value *x, value *y) {
    value first = *x;
    *x = add_product(cosine * first, -conjugate(sine), *y);
    *y = add_product(cosine * *y, sine, first);
}

// Clears element (p, q), unless it is negligible beside its neighbours on the diagonal. Returns whether it did.
INLINE bool rotate_away(Tiny *a, int p, int q, int order, int rows_of_vectors) {
    real square = squared(a->upper[p][q]), gap = (a->diagonal[q] - a->diagonal[p]) / 2;
    if (square <= ROUNDOFF * ROUNDOFF * fabs(a->diagonal[p] * a->diagonal[q]) + NEGLIGIBLE * NEGLIGIBLE)
        return false;
    real radius = sqrt(gap * gap + square), near = fabs(gap) + radius, inverse = rsqrt(2 * radius * near);
    real cosine = near * inverse;
    value sine = a->upper[p][q] * copysign(inverse, gap);
    // One step of Newton's method mends the quick estimate of the root.
    real error = (MULTIPLY_ADD(-cosine, cosine, 1) - squared(sine)) / 2;
    cosine = MULTIPLY_ADD(cosine, error, cosine);
    sine = MULTIPLY_ADD(sine, error, sine);

    real move = copysign(2 * radius * squared(sine), gap);
    a->diagonal[p] -= move;
    a->diagonal[q] += move;
    a->upper[p][q] = ZERO;
    FOR_EACH(i, 0) {
        if (i < rows_of_vectors) rotate_pair(cosine, sine, &a->vectors[i][p], &a->vectors[i][q]);
        if (i == p || i == q || i >= order) continue;
        value x = beside_diagonal(a, i, p), y = beside_diagonal(a, i, q);
        rotate_pair(cosine, sine, &x, &y);
        set_beside_diagonal(a, i, p, x);
        set_beside_diagonal(a, i, q, y);
    }
    return true;
}

// Returns the exponent that it has divided by. A matrix that is not finite becomes zeros.
INLINE int load_scaled(Tiny *a, Dense lower) {
    Magnitude largest = 0;
    FOR_EACH(i, 0) {
        FOR_EACH(j, i) {
            value v =
                j < lower.rows ? conjugate(get(lower, min(j, lower.rows - 1), min(i, lower.rows - 1))) : ZERO;
            a->upper[i][j] = i == j ? real_part(v) : v;
            largest = max(largest, magnitude_of(a->upper[i][j]));
        }
    }
    int exponent = exponent_of(largest);
    real2 power = power_of_two(-exponent);
    FOR_EACH(i, 0) {
        FOR_EACH(j, i) a->upper[i][j] = exponent == NOT_FINITE ? ZERO : times_power(a->upper[i][j], power);
        FOR_EACH(j, 0) a->vectors[i][j] = i == j ? ONE : ZERO;
        a->diagonal[i] = real_of(a->upper[i][i]);
    }
    return exponent;
}

INLINE void put_sorted(const Tiny *a, int exponent, global real *values, Dense vectors) {
    real2 power = exponent == NOT_FINITE ? (real2)NAN : power_of_two(exponent);
    FOR_EACH(j, 0) {
        if (j >= vectors.rows) continue;
        int rank = 0;
        FOR_EACH(i, 0)
        rank +=
            (i < vectors.rows) & (i < j ? a->diagonal[i] <= a->diagonal[j] : a->diagonal[i] < a->diagonal[j]);
        values[rank] = a->diagonal[j] * power.x * power.x * power.y;
        FOR_EACH(i, 0)
        if (i < vectors.columns) put(vectors, i, rank, a->vectors[i][j]);
    }
}

// The lower triangle of `lower` holds the matrix. `vectors` has all its columns or none.
KERNEL tiny(STACK(stored, lower), STACK(real, values), STACK(stored, vectors), STACK(int, info), long count) {
    long index = GLOBAL_ITEM;
    if (index >= count) return;
    Dense vectors = DENSE(vectors, index);
    Tiny a;
    int exponent = load_scaled(&a, DENSE(lower, index));
    bool has_moved = true;
    ROLLED_FOR (int sweeps = 0; has_moved && sweeps < MOST_SWEEPS; sweeps++) {
        has_moved = false;
        FOR_EACH(p, 0)
        FOR_EACH(q, p + 1)
        if (q < vectors.rows) has_moved |= rotate_away(&a, p, q, vectors.rows, vectors.columns);
    }
    put_sorted(&a, exponent, START_OF(values, index), vectors);
    *START_OF(info, index) = has_moved || exponent == NOT_FINITE;
}
