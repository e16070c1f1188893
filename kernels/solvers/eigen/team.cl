// Rotations of a matrix of order DEPTH at most, which a team holds.
//
// A team is a whole group, with the matrix in local memory or on a core's stack. Its first member finds the rotations
// of a sweep, and then each applies them to its own rows of the vectors.

#define TEAM GROUP_SIZE
#define MEMBER ITEM_HERE
#define MEET() barrier(CLK_LOCAL_MEM_FENCE)
#define FOR_OWN(index, from, to) PLAIN_FOR(int index = (from) + member; index < (to); index += TEAM)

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

// The cosine and sine that take a pair to (length, 0).
INLINE real2 rotation_of(real2 pair, real *length) {
    const real magnifier = DOUBLE ? 1 / NEGLIGIBLE / NEGLIGIBLE : 0x1p100f;
    real squares = pair.x * pair.x + pair.y * pair.y, scale = 1;
    if (squares < NEGLIGIBLE * NEGLIGIBLE) {
        pair *= magnifier;
        squares = pair.x * pair.x + pair.y * pair.y;
        scale = 1 / magnifier;
        *length = 0;
        if (squares == 0) return (real2)((real)1, (real)0);
    }
#if CPU_STYLE
    *length = sqrt(squares) * scale;
    return pair / sqrt(squares);
#else
    // A GPU's roots and divisions are long. One step of Newton's method mends its quick estimate.
    real inverse = rsqrt(squares), root = squares * inverse, error = MULTIPLY_ADD(-root, inverse, 1) / 2;
    *length = MULTIPLY_ADD(root, error, root) * scale;
    return MULTIPLY_ADD(pair * inverse, error, pair * inverse);
#endif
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
