// The whole eigenproblem of a matrix of order DEPTH at most, for one team: reflectors make it tridiagonal, and the QL
// iteration diagonal. Both triangles are held, and each member works on its own columns.

// The vectors of one reflection. They are zero outside the rows that it changes.
typedef struct {
    Column v, product;
    value taus[DEPTH];
    Magnitude largest[DEPTH];
} Reflection;

INLINE value dot_of_columns(SHARED const Column *left, SHARED const Column *right, int2 wides) {
    Dot dot = no_products();
    ROLLED_FOR (int r = wides.x; r < wides.y; r++) add_products(&dot, left->wides[r], right->wides[r]);
    return total(dot, true);
}

// The vectors of a column that have rows from `head` on.
INLINE int2 wides_from(int head, int order) { return (int2)(head / LANES, WIDES_IN(order)); }

PHASE void load_triangle(int member, SHARED Small *small, SHARED Reflection *work, const Dense *lower) {
    FOR_OWN (i, 0, lower->rows) {
        if (LANES > 1) small->columns[i].wides[(lower->rows - 1) / LANES] = WIDE_ZERO;
        Magnitude largest = 0;
        ROLLED_FOR (int j = 0; j <= i; j++) {
            value v = j < i ? get(*lower, i, j) : real_part(get(*lower, i, j));
            largest = max(largest, magnitude_of(v));
            small->columns[i].at[j] = conjugate(v);
            small->columns[j].at[i] = v;
        }
        work->largest[i] = largest;
    }
}

// Returns the exponent that it has divided by.
PHASE int scale_down(int member, SHARED Small *small, SHARED Reflection *work, int order) {
    Magnitude largest = 0;
    ROLLED_FOR (int i = 0; i < order; i++) largest = max(largest, work->largest[i]);
    int exponent = exponent_of(largest);
    real2 power = power_of_two(-exponent);
    FOR_OWN (j, 0, order) {
        ROLLED_FOR (int r = 0; r < WIDES_IN(order); r++) {
            wide part = small->columns[j].wides[r] * power.x * power.x * power.y;
            small->columns[j].wides[r] = exponent == NOT_FINITE ? WIDE_ZERO : part;
        }
    }
    return exponent;
}

// Finds the reflector that clears the column before `head` below that row.
PHASE void find_reflector(int member, SHARED Small *small, SHARED Reflection *work, int order, int head) {
    SHARED const value *cleared = small->columns[head - 1].at;
    real squares = 0;
    ROLLED_FOR (int i = head + 1; i < order; i++) squares += squared(cleared[i]);
    Reflector h = safe_reflector(cleared[head], squares);
    if (member == 0) {
        small->beside[head - 1] = h.beta;
        work->taus[head] = h.tau;
    }
    int2 wides = wides_from(head, order);
    FOR_OWN (r, wides.x, wides.y) {
        wide scaled = wide_add_product(WIDE_ZERO, h.factor, small->columns[head - 1].wides[r]);
        work->v.wides[r] = only_in((int2)(head + 1, order), r * LANES, scaled) +
                           only_in((int2)(head, head + 1), r * LANES, WIDE_ONE);
        work->product.wides[r] = WIDE_ZERO;
    }
}

// Also keeps v, in the column that it has cleared.
PHASE void multiply_by_v(int member, SHARED Small *small, SHARED Reflection *work, int order, int head) {
    int2 wides = wides_from(head, order);
    FOR_OWN (j, head, order) work->product.at[j] = dot_of_columns(small->columns + j, &work->v, wides);
    FOR_OWN (r, wides.x, wides.y) small->columns[head - 1].wides[r] = work->v.wides[r];
}

// A loses v w^H + w v^H, where w = tau A v - along v.
PHASE void reflect(int member, SHARED Small *small, SHARED Reflection *work, int order, int head) {
    int2 wides = wides_from(head, order);
    value tau = work->taus[head];
    real along = squared(tau) / 2 * real_of(dot_of_columns(&work->v, &work->product, wides));
    FOR_OWN (j, head, order) {
        value v_j = work->v.at[j], w_j = add_product(-along * v_j, tau, work->product.at[j]);
        ROLLED_FOR (int r = wides.x; r < wides.y; r++) {
            wide v = work->v.wides[r], w = wide_add_product(-along * v, tau, work->product.wides[r]);
            wide lost = wide_add_product(wide_add_product(WIDE_ZERO, conjugate(w_j), v), conjugate(v_j), w);
            small->columns[j].wides[r] -= lost;
        }
    }
}

PHASE void keep_diagonal(int member, SHARED Small *small, int row) {
    if (member == 0) small->diagonal[row] = real_of(small->columns[row].at[row]);
}

// Takes one more reflector into the product of those after it, which has replaced them.
PHASE void take_in(int member, SHARED Small *small, SHARED Reflection *work, int order, int head) {
    int2 wides = wides_from(head, order);
    FOR_OWN (j, head, head > 0 ? order : 1) {
        SHARED Column *own = small->columns + j;
        if (j == head) set_unit(own, order, j);
        if (head == 0) return;
        SHARED const Column *v = small->columns + head - 1;
        value factor = -times(work->taus[head], dot_of_columns(v, own, wides));
        ROLLED_FOR (int r = wides.x; r < wides.y; r++)
            own->wides[r] = wide_add_product(own->wides[r], factor, v->wides[r]);
    }
}

PHASE void put_results(int member, SHARED Small *small, int exponent, global real *values,
                       const Dense *vectors) {
    real2 power = exponent == NOT_FINITE ? (real2)NAN : power_of_two(exponent);
    FOR_OWN (i, 0, vectors->rows) {
        values[small->ranks[i]] = small->diagonal[i] * power.x * power.x * power.y;
        ROLLED_FOR (int j = 0; j < vectors->columns; j++)
            put(*vectors, i, small->ranks[j], small->columns[j].at[i]);
    }
}

// `vectors` has all its columns or none.
STAGE bool solve(SHARED Small *small, SHARED Reflection *work, Dense lower, global real *values,
                 Dense vectors) {
    int order = lower.rows;
    load_triangle(MEMBER, small, work, &lower);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    int exponent = scale_down(MEMBER, small, work, order);
    MEET();
    keep_diagonal(MEMBER, small, 0);
    ROLLED_FOR (int head = 1; head < order; head++) {
        find_reflector(MEMBER, small, work, order, head);
        MEET();
        multiply_by_v(MEMBER, small, work, order, head);
        MEET();
        reflect(MEMBER, small, work, order, head);
        MEET();
        keep_diagonal(MEMBER, small, head);
    }
    MEET();
    ROLLED_FOR (int head = vectors.columns - 1; head >= 0; head--) {
        take_in(MEMBER, small, work, order, head);
        MEET();
    }
    bool has_converged = diagonalise(small, order, vectors.columns > 0);
    put_results(MEMBER, small, exponent, values, &vectors);
    return has_converged & (exponent != NOT_FINITE);
}

// The lower triangle of `lower` holds the matrix.
KERNEL small(STACK(stored, lower), STACK(real, values), STACK(stored, vectors), STACK(int, info),
             long count) {
    SHARED Small small;
    SHARED Reflection work;
    long index = GROUP;
    bool is_solved =
        solve(&small, &work, DENSE(lower, index), START_OF(values, index), DENSE(vectors, index));
    if (MEMBER == 0) *START_OF(info, index) = !is_solved;
}
