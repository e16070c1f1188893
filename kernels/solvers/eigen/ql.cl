// The implicit QL and QR iteration on a tridiagonal matrix of order DEPTH at most.
//
// A team is a whole group, with the matrix in local memory, or a lone work-item. Its first member finds the rotations
// of a sweep, and then each applies them to its own rows of the vectors.

#define TEAM (WORKS_ALONE ? 1 : GROUP_SIZE)
#if TEAM == 1
#define SHARED
#define MEMBER 0
#define MEET_WITH(fences) (void)0
#else
#define SHARED local
#define MEMBER ITEM
#define MEET_WITH(fences) barrier(fences)
#endif
#define MEET() MEET_WITH(CLK_LOCAL_MEM_FENCE)
#define FOR_OWN(index, from, to) for (int index = (from) + member; index < (to); index += TEAM)

// An odd length keeps the members in different banks.
typedef union {
    wide wides[WIDES_IN(DEPTH) + (TEAM > 1)];
    value at[WIDES_IN(DEPTH) * LANES];
} Column;

// The block that is being reduced gives up its eigenvalues at the `near` end. Rows from `unseen` on come later.
typedef struct {
    int near, far, unseen;
} Block;

// Element i of `beside` joins rows i and i + 1. A sweep chases its bulge from row `from` to the block's near end.
typedef struct {
    Column columns[DEPTH];
    real diagonal[DEPTH], beside[DEPTH];
    real2 rotations[DEPTH];
    int ranks[DEPTH];
    Block block;
    int from;
} Small;

INLINE void set_unit(SHARED Column *column, int order, int row) {
    ROLLED_FOR (int r = 0; r < WIDES_IN(order); r++) column->wides[r] = WIDE_ZERO;
    column->at[row] = ONE;
}

// The test is relative to the neighbours, which keeps the small eigenvalues of a graded matrix.
INLINE bool splits_after(SHARED Small *small, int row) {
    real beside = small->beside[row], neighbours = fabs(small->diagonal[row] * small->diagonal[row + 1]);
    if (beside * beside > EPSILON * EPSILON / 4 * neighbours + NEGLIGIBLE * NEGLIGIBLE) return false;
    small->beside[row] = 0;
    return true;
}

// The row at which the next sweep starts, or the near end if no work is left.
INLINE int find_sweep(SHARED Small *small, int order, Block *block) {
    while (block->near != block->far || block->unseen < order) {
        if (block->near == block->far) {
            int first = block->unseen, last = first;
            while (last + 1 < order && !splits_after(small, last)) last++;
            bool grows = fabs(small->diagonal[first]) <= fabs(small->diagonal[last]);
            block->near = grows ? first : last;
            block->far = grows ? last : first;
            block->unseen = last + 1;
        } else {
            int away = block->near < block->far ? 1 : -1, from = block->near;
            while (from != block->far && !splits_after(small, min(from, from + away))) from += away;
            if (from != block->near) return from;
            block->near += away;
        }
    }
    return block->near;
}

// The cosine and sine that take a pair to (length, 0).
INLINE real2 rotation_of(real2 pair, real *length) {
    const real magnifier = DOUBLE ? 1 / NEGLIGIBLE / NEGLIGIBLE : 0x1p100f;
    *length = sqrt(pair.x * pair.x + pair.y * pair.y);
    if (*length >= NEGLIGIBLE) return pair / *length;
    pair *= magnifier;
    real magnified = sqrt(pair.x * pair.x + pair.y * pair.y);
    *length = magnified / magnifier;
    return magnified > 0 ? pair / magnified : (real2)((real)1, (real)0);
}

// With Wilkinson's shift.
INLINE void sweep(SHARED Small *small, int from, int to) {
    SHARED real *diagonal = small->diagonal, *beside = small->beside;
    int step = from < to ? 1 : -1, last = min(to, to - step);
    real gap = (diagonal[to - step] - diagonal[to]) / 2, square = beside[last] * beside[last];
    real shift = diagonal[to] - square / (gap + copysign(sqrt(gap * gap + square), gap));

    real2 rotation = (real2)((real)1);
    real lead = diagonal[from] - shift, moved = 0;
    ROLLED_FOR (int row = from; row != to; row += step) {
        int link = min(row, row + step);
        real2 parts = rotation * beside[link];
        real length;
        rotation = rotation_of((real2)(lead, parts.y), &length);
        if (row != from) beside[link - step] = length;
        real own = diagonal[row] - moved;
        real mixed = (diagonal[row + step] - own) * rotation.y + 2 * rotation.x * parts.x;
        moved = rotation.y * mixed;
        diagonal[row] = own + moved;
        lead = rotation.x * mixed - parts.x;
        small->rotations[row] = rotation;
    }
    diagonal[to] -= moved;
    beside[last] = lead;
}

PHASE void lead_sweep(int member, SHARED Small *small, int order, bool is_first) {
    if (member != 0) return;
    Block block = {0, 0, 0};
    if (!is_first) block = small->block;
    int from = find_sweep(small, order, &block);
    if (from != block.near) sweep(small, from, block.near);
    small->block = block;
    small->from = from;
}

PHASE void rotate_columns(int member, SHARED Small *small, int order, int from, int to) {
    int step = from < to ? 1 : -1;
    FOR_OWN (r, 0, WIDES_IN(order)) {
        wide carried = small->columns[from].wides[r];
        ROLLED_FOR (int column = from; column != to; column += step) {
            real2 rotation = small->rotations[column];
            wide next = small->columns[column + step].wides[r];
            small->columns[column].wides[r] = rotation.x * carried + rotation.y * next;
            carried = rotation.x * next - rotation.y * carried;
        }
        small->columns[to].wides[r] = carried;
    }
}

PHASE void find_ranks(int member, SHARED Small *small, int order) {
    FOR_OWN (i, 0, order) {
        real own = small->diagonal[i];
        int rank = 0;
        ROLLED_FOR (int j = 0; j < order; j++)
            rank += (small->diagonal[j] < own) | ((small->diagonal[j] == own) & (j < i));
        small->ranks[i] = rank;
    }
}

// Leaves the eigenvalues on the diagonal, with their ranks, and multiplies the columns by the eigenvectors if those are
// wanted. Returns whether it converged. The team must have met since the matrix was written.
INLINE bool diagonalise(SHARED Small *small, int order, bool wants_vectors) {
    int from, to, sweeps = 0;
    do {
        lead_sweep(MEMBER, small, order, sweeps == 0);
        MEET();
        from = small->from;
        to = small->block.near;
        rotate_columns(MEMBER, small, wants_vectors ? order : 0, from, to);
        MEET();
    } while ((from != to) & (++sweeps < SWEEPS_FOR_A_ROW * order));
    find_ranks(MEMBER, small, order);
    MEET();
    return from == to;
}
