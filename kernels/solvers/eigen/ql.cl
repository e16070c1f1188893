// The implicit QL and QR iteration on a tridiagonal matrix.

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
