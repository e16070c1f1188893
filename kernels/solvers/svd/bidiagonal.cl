// The cuts and the leaves of a bidiagonal matrix, whose norm is 1 or more unless it is zero.
//
// A cut takes out the last row of the first block, which becomes z. So every block but a matrix's last ends in a row of
// zeros, and has a *null* pair: a right vector that it takes to zero, and that row's unit vector on the left. The nulls
// have poles at zero. A merge gives the first block's left vector to z, and keeps the second one's for itself.

// Stands for a null's singular value, so that it comes first.
#define NULL_MARK ((real) - 1)

// The secular equation is in the squares.
#define APART(pole, other) (((pole) - (other)) * ((pole) + (other)))
#define MOVED(pole, offset) sqrt((pole) * (pole) + (offset))

INLINE Link link_at(Dense diagonal, Dense beside, long row) {
    real2 factors = (real2)(diagonal_at(diagonal, row), link_after(beside, row));
    real size = fmax(fabs(factors.x) + fabs(factors.y), (real)1);
    Link made = {factors, 1, quantum_for(size), 4 * size * size};
    return made;
}

// The first null must have a root, and no other singular value may share its pole.
INLINE Term term_of(Link link, real value, real z, int row, bool is_crowded) {
    Term term = {value < 0 ? 0 : fmax(rounded(value, link.quantum), link.quantum), z};
    if (fabs(z) <= fmax(link.quantum, EPSILON * value)) term.z = row == 0 ? link.quantum : 0;
    return term;
}

// Its first has the matrix and the right vectors, and its second the left ones.
typedef struct {
    Small right, left;
} Leaf;

PHASE void load_leaf(int member, SHARED Leaf *leaf, int size, const Dense *diagonal, const Dense *beside,
                     long top, bool is_cut) {
    FOR_OWN (i, 0, size) {
        leaf->right.diagonal[i] = is_cut && i == size - 1 ? 0 : diagonal_at(*diagonal, top + i);
        leaf->right.beside[i] = link_after(*beside, top + i);
        set_unit(leaf->right.columns + i, size, i);
        set_unit(leaf->left.columns + i, size, i);
    }
}

INLINE bool splits_after(SHARED Small *small, int row) {
    real neighbours = fabs(small->diagonal[row]) + fabs(small->diagonal[row + 1]);
    if (fabs(small->beside[row]) > 2 * EPSILON * (1 + neighbours)) return false;
    small->beside[row] = 0;
    return true;
}

// Demmel and Kahan's sweep, which takes a zero on the diagonal to the end and splits it off exactly.
INLINE void sweep_without_shift(SHARED Leaf *leaf, int from, int to) {
    SHARED real *d = leaf->right.diagonal, *e = leaf->right.beside;
    real2 right = (real2)((real)1, (real)0), left = right;
    ROLLED_FOR (int i = from; i < to; i++) {
        real length, diagonal;
        leaf->right.rotations[i] = right = rotation_of((real2)(d[i] * right.x, e[i]), &length);
        if (i > from) e[i - 1] = left.y * length;
        leaf->left.rotations[i] = left = rotation_of((real2)(left.x * length, d[i + 1] * right.y), &diagonal);
        d[i] = diagonal;
    }
    real last = d[to] * right.x;
    d[to] = last * left.x;
    e[to - 1] = last * left.y;
}

INLINE real2 rotated(real2 rotation, real2 pair) {
    return (real2)(rotation.x * pair.x + rotation.y * pair.y, rotation.x * pair.y - rotation.y * pair.x);
}

// Golub and Kahan's, with Wilkinson's shift for the last two rows.
INLINE void sweep(SHARED Leaf *leaf, int from, int to) {
    SHARED real *d = leaf->right.diagonal, *e = leaf->right.beside;
    real gap = (APART(d[to - 1], d[to]) + e[to - 1] * e[to - 1]) / 2, product = e[to - 1] * d[to];
    real move = product * product / (gap + copysign(sqrt(gap * gap + product * product), gap));
    // The element that takes the bulge and the bulge itself, and then the row's own two elements.
    real2 chased = (real2)(APART(d[from], d[to]) + move, d[from] * e[from]), row = (real2)(d[from], e[from]);
    ROLLED_FOR (int i = from; i < to; i++) {
        real length, next = d[i + 1];
        real2 right = leaf->right.rotations[i] = rotation_of(chased, &length);
        if (i > from) e[i - 1] = length;
        row = rotated(right, row);
        real2 left = leaf->left.rotations[i] = rotation_of((real2)(row.x, right.y * next), &length);
        d[i] = length;
        real2 column = rotated(left, (real2)(row.y, right.x * next));
        chased = (real2)(column.x, left.y * e[i + 1]);
        row = (real2)(column.y, left.x * e[i + 1]);
    }
    e[to - 1] = chased.x;
    d[to] = row.x;
}

// Finds the last block that is not diagonal before row `to`, and sweeps it.
PHASE void lead_sweep(int member, SHARED Leaf *leaf, int to) {
    if (member != 0) return;
    SHARED Small *small = &leaf->right;
    while (to > 0 && splits_after(small, to - 1)) to--;
    int from = to;
    bool has_zero = false;
    ROLLED_FOR (; to > 0; from--) {
        if (fabs(small->diagonal[from]) <= ROUNDOFF) small->diagonal[from] = 0, has_zero = true;
        if (from == 0 || splits_after(small, from - 1)) break;
    }
    if (has_zero) sweep_without_shift(leaf, from, to);
    else if (from < to) sweep(leaf, from, to);
    small->from = from;
    small->block.near = to;
}

// Leaves the signs that the left vectors need on their diagonal.
PHASE void drop_signs(int member, SHARED Leaf *leaf, int size, bool is_cut) {
    FOR_OWN (j, 0, size) {
        bool is_null = is_cut && j == size - 1;
        leaf->left.diagonal[j] =
            copysign((real)1, is_null ? leaf->left.columns[j].at[j] : leaf->right.diagonal[j]);
        leaf->right.diagonal[j] = is_null ? NULL_MARK : fabs(leaf->right.diagonal[j]);
    }
}

// It writes so many `rows` of the right and the left vectors, which is all or none.
PHASE void put_leaf(int member, SHARED Leaf *leaf, int size, global Pair *pairs, global real *right,
                    global real *left, int2 rows) {
    FOR_OWN (j, 0, size) {
        SHARED const real *v = leaf->right.columns[j].at, *u = leaf->left.columns[j].at;
        int rank = leaf->right.ranks[j];
        Pair pair = {leaf->right.diagonal[j], v[0], v[size - 1]};
        pairs[rank] = pair;
        ROLLED_FOR (int i = 0; i < rows.x; i++) right[i * size + rank] = v[i];
        ROLLED_FOR (int i = 0; i < rows.y; i++) left[i * size + rank] = leaf->left.diagonal[j] * u[i];
    }
}

// A group takes a leaf. Its vectors are stored by rows.
KERNEL leaves(STACK(real, diagonal), STACK(real, beside), STACK(real, pairs), STACK(real, right),
              long wants_right, STACK(real, left), long wants_left, STACK(int, info), long leaves_in_matrix) {
    SHARED Leaf leaf;
    int size = (int)right_view.rows, from, to = size - 1, sweeps = 0;
    long index = GROUP / (uint)leaves_in_matrix, number = GROUP % (uint)leaves_in_matrix;
    bool is_cut = number + 1 < leaves_in_matrix;
    Dense diagonal = DENSE(diagonal, index), beside = DENSE(beside, index);
    load_leaf(MEMBER, &leaf, size, &diagonal, &beside, number * size, is_cut);
    MEET();
    do {
        lead_sweep(MEMBER, &leaf, to);
        MEET();
        from = leaf.right.from;
        to = leaf.right.block.near;
        rotate_columns(MEMBER, &leaf.right, size, from, to);
        rotate_columns(TEAM - 1 - MEMBER, &leaf.left, size, from, to);
        MEET();
    } while ((from != to) & (++sweeps < SWEEPS_FOR_A_ROW * size));
    drop_signs(MEMBER, &leaf, size, is_cut);
    MEET();
    find_ranks(MEMBER, &leaf.right, size);
    put_leaf(MEMBER, &leaf, size, (global Pair *)START_OF(pairs, 0) + (long)GROUP * size,
             START_OF(right, GROUP), START_OF(left, GROUP), (int2)((int)wants_right, (int)wants_left) * size);
    if (MEMBER == 0 && from != to) atomic_max(START_OF(info, index), 1);
}
