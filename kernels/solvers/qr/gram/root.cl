// The half of a pass that one group does: it finds reflectors from the Gram matrix and the top square of what remains.
//
// Cholesky's elimination of the Gram matrix gives R, and the reflectors' weights are the top square's rows less those of
// R. The elimination also leaves, below the diagonal, the combination of earlier columns that it has taken from each.

// A reflector is accepted if the terms of that combination have at most so many times the squares of their sum. Errors
// in the Gram matrix grow by as much.
#define MOST_CANCELLATION 6

// A column's scale is 1, or a step up or down if that brings its sum of squares between these.
#if DOUBLE
#define SCALE_STEP 0x1p590
#define FEWEST_SQUARES 0x1p-600
#define MOST_SQUARES 0x1p600
#else
#define SCALE_STEP 0x1p88f
#define FEWEST_SQUARES 0x1p-80f
#define MOST_SQUARES 0x1p100f
#endif

// Here a work-item has one column of both squares, and some rows of it.
#define OWN_COLUMN (int)((uint)item % SIDE)
#define OWN_ROWS (SIDE * SIDE / GROUP_SIZE)
#define OWN_ROW(t) (int)((uint)item / SIDE * OWN_ROWS + (t))
#define FOR_OWN_ROWS(t) UNROLLED_FOR (int t = 0; t < OWN_ROWS; t++)

PHASE void gather_squares(int item, local Shared *shared, Dense partials, Dense active, int first) {
    Held gram, top;
    FOR_HELD (r, c) {
        int i = HELD_ROW(r), k = HELD_COLUMN(c);
        top[r][c] = max(i, k) < active.columns ? *place_of(active, i, k) : ZERO;
    }
    add_partials(item, gram, partials, true);
    FOR_HELD (r, c) {
        int i = HELD_ROW(r), k = HELD_COLUMN(c);
        shared->root.gram[i].at[k] = gram[r][c];
        shared->root.top[i].at[k] = top[r][c] * shared->orders.scales[first + k];
    }
}

PHASE void check_scale(int k, local Shared *shared, global Orders *next, uint nonzero, int first,
                       int columns) {
    if (k >= columns) return;
    real squares = real_of(shared->root.gram[k].at[k]), scale = shared->orders.scales[first + k];
    bool is_faint = squares < FEWEST_SQUARES && scale <= 1 && nonzero >> k & 1;
    bool is_huge = squares > MOST_SQUARES && scale >= 1;
    shared->root.squares[k] = squares;
    next->scales[first + k] = scale * (is_faint ? SCALE_STEP : is_huge ? 1 / SCALE_STEP : 1);
    if (is_faint || is_huge) atomic_or(&shared->needs_new_scales, 1);
}

// As in LAPACK, tau is zero for a column that is real on the diagonal and zero below it.
INLINE bool is_finished(value alpha, uint needs_reflector, int j) {
#if COMPLEX
    if (alpha.y != 0) return false;
#endif
    return !(needs_reflector >> j & 1);
}

// The elimination waits for these in every step. NVIDIA's own functions branch for numbers that cannot come here.
#if NVIDIA_ATOMICS && DOUBLE
#define ESTIMATE(function, x, plain) __asm__(function ".approx.ftz.f64 %0, %0;" : "+d"(x))
#elif NVIDIA_ATOMICS
#define ESTIMATE(function, x, plain) __asm__(function ".approx.ftz.f32 %0, %0;" : "+f"(x))
#else
#define ESTIMATE(function, x, plain) x = plain
#endif

INLINE real reciprocal(real x) {
    real guess = x;
    ESTIMATE("rcp", guess, 1 / x);
    real error = fma(-x, guess, (real)1);
    return fma(fma(error, error, error), guess, guess);
}

INLINE real reciprocal_root(real x) {
    real guess = x;
    ESTIMATE("rsqrt", guess, rsqrt(x));
    real error = fma(-x * guess, guess, (real)1);
    return fma(fma(error, (real)0.375f, (real)0.5f), error * guess, guess);
}

// A work-item's part of both squares.
typedef struct {
    value gram[OWN_ROWS], top[OWN_ROWS];
} Squares;

PHASE void take_squares(int item, Squares *own, local const Root *root) {
    FOR_OWN_ROWS (t) {
        own->gram[t] = root->gram[OWN_ROW(t)].at[OWN_COLUMN];
        own->top[t] = root->top[OWN_ROW(t)].at[OWN_COLUMN];
    }
}

// Row j is final. Below it, column j of the Gram matrix makes way for the combinations.
PHASE void share_step(int item, local Root *root, Squares *own, int j) {
    FOR_OWN_ROWS (t)
        if (OWN_ROW(t) == j)
            root->gram[j].at[OWN_COLUMN] = own->gram[t], root->top[j].at[OWN_COLUMN] = own->top[t];
    if (OWN_COLUMN != j) return;
    FOR_OWN_ROWS (t) root->top_columns[j & 1].at[OWN_ROW(t)] = own->top[t], own->gram[t] = ZERO;
}

// Returns false if column j has cancelled too far, which is then the same in every work-item.
PHASE bool eliminate(int item, local Root *root, Squares *own, uint needs_reflector, int j) {
    int k = OWN_COLUMN;
    real squares = real_of(root->gram[j].at[j]), at_first = root->squares[j];
    value alpha = root->top[j].at[j], on_top = root->top[j].at[k];
    bool is_kept = is_finished(alpha, needs_reflector, j);
    // Row j of R is a multiple of this.
    local const Row *line = is_kept ? root->top + j : root->gram + j;
    value in_line = line->at[k];
    in_line = k > j || (k < j && !is_kept) ? in_line : is_kept ? ZERO : ONE;

    real inverse = -copysign(reciprocal_root(squares), real_of(alpha)), rough = squares * inverse;
    real beta = fma(fma(-rough, rough, squares), inverse / 2, rough), over_beta = is_kept ? 1 : inverse;
    value gap = alpha - beta * ONE, r = in_line * over_beta;
#if COMPLEX
    value factor = conjugate(gap) * reciprocal(squared(gap));
#else
    value factor = reciprocal(gap);
#endif
    factor = is_kept ? ZERO : factor;
    value for_gram = r * over_beta, for_top = times(factor, on_top - r);
    FOR_OWN_ROWS (t) {
        own->gram[t] = add_product(own->gram[t], -conjugate(line->at[OWN_ROW(t)]), for_gram);
        own->top[t] = add_product(own->top[t], -root->top_columns[j & 1].at[OWN_ROW(t)], for_top);
    }
    if (item == 0) root->factors[j] = factor, root->betas[j] = beta, root->over_betas[j] = over_beta;
    return is_kept | !(at_first > MOST_CANCELLATION * squares);
}

// The first reflector always passes, and so does a NaN, for which another pass would do nothing.
PHASE void judge(int j, local Shared *shared, global Orders *next, Dense tau, uint needs_reflector,
                 int tried) {
    if (j >= tried) return;
    local const Root *root = &shared->root;
    real terms = root->squares[j], beta = root->betas[j];
    // Each starts elsewhere, which spreads them over the banks.
    EIGHTFOLD_FOR (int turn = 0; turn < SIDE; turn++) {
        int i = j ^ turn;
        real term = squared(root->gram[j].at[i]) * root->squares[i];
        terms += i < j ? term : 0;
    }
    bool is_kept = is_finished(root->top[j].at[j], needs_reflector, j);
    if (!is_kept && j > 0 && terms > MOST_CANCELLATION * real_of(root->gram[j].at[j]))
        atomic_min(&shared->accepted, j);
    next->betas[j] = is_kept ? real_of(root->top[j].at[j]) : beta;
    put(tau, j, 0, is_kept ? ZERO : (beta * ONE - root->top[j].at[j]) / beta);
}

PHASE void write_weights(int item, local const Root *root, global Orders *next, uint needs_reflector,
                         int tried) {
    ROLLED_FOR (int j = (uint)item / SIDE; j < tried; j += GROUP_SIZE / SIDE) {
        int k = min(j + OWN_COLUMN, SIDE - 1);
        value weight = MULTIPLY_ADD(root->gram[j].at[k], -root->over_betas[j], root->top[j].at[k]);
        bool is_kept = is_finished(root->top[j].at[j], needs_reflector, j);
        next->weights[j].at[OWN_COLUMN] = OWN_COLUMN == 0 ? root->factors[j] : is_kept ? ZERO : weight;
    }
}

// Writes the next orders, and says how many reflectors they have: none if only the scales have changed.
INLINE int find_reflectors(local Shared *shared, global Orders *next, Dense partials, Dense panel, Dense tau,
                           uint nonzero, uint reached, int first) {
    int columns = panel.columns - first, tried = 0;
    gather_squares(ITEM, shared, partials, beyond(panel, first, first), first);
    barrier(CLK_LOCAL_MEM_FENCE);
    Squares own;
    take_squares(ITEM, &own, &shared->root);
    check_scale(ITEM, shared, next, nonzero, first, columns);
    barrier(CLK_LOCAL_MEM_FENCE);
    ROLLED_FOR (bool goes_on = !shared->needs_new_scales; goes_on; goes_on &= ++tried < columns) {
        share_step(ITEM, &shared->root, &own, tried);
        barrier(CLK_LOCAL_MEM_FENCE);
        goes_on = eliminate(ITEM, &shared->root, &own, nonzero & reached, tried);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    write_weights(ITEM, &shared->root, next, nonzero & reached, tried);
    judge(ITEM, shared, next, beyond(tau, first, 0), nonzero & reached, tried);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return min(shared->accepted, tried);
}
