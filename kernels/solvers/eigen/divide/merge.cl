// What the four steps of a merge tell each other. Together they find the eigenvalues of D + rho z z^T, and the matrix
// that turns the eigenvectors of two blocks into those of both.
//
// A *row* is an eigenpair of one of the blocks. A *slot* is one of the merged block: first the roots of the secular
// equation, and from the other end what deflation has set aside. Rows whose eigenvalues round to the same pole form a
// cluster, which has one term in the equation.

// Each block has `half_size` rows. A matrix has `merges` pairs of them, and the rows of a second block start at `pitch`.
typedef struct {
    long half_size, pitch, merges;
} Level;

enum {
    // For each slot. A root is its origin, which is the nearer pole, plus its offset.
    POLES,
    WEIGHTS,
    ORIGINS,
    OFFSETS,
    EIGENVALUES,
    // A slot that was set aside has z for its vector in the turns from FIRST_TURNS up to OWN_TURNS, and there OWN_PARTS.
    FIRST_TURNS,
    OWN_TURNS,
    OWN_PARTS,
    // For each row. Its turn is its place in ascending order, and its end is the one that the merged block keeps.
    ZS,
    TURNS,
    SLOTS,
    ENDS,
    ROW_POLES,
    NUMERATORS,
    // The number of roots, and then the link's `beyond`.
    ROOT_COUNT,
    LISTS
};

// A pole that adds nothing to any sum.
#define FAR ((real)(SINGULAR ? 0x1p30f : 0x1p60f))

typedef struct {
    SPARE_FIELD;
    global real *lists;
    long number, matrix;
    int half_size, pitch;
} Merge;

INLINE Merge merge_of(long number, global real *lists, Level level) {
    Merge m;
    m.lists = lists + number * LISTS * 2 * level.pitch;
    m.number = number;
    m.matrix = (uint)number / (uint)level.merges;
    m.half_size = (int)level.half_size;
    m.pitch = (int)level.pitch;
    return m;
}

// For a step that has a group for each row or slot.
#define OWN_MERGE merge_of(GROUP / (uint)(2 * level.half_size), START_OF(lists, 0), level)
#define OWN_NUMBER ((int)(GROUP % (uint)(2 * level.half_size)))

INLINE global real *list(Merge m, int name) { return m.lists + (long)name * 2 * m.pitch; }
INLINE wide wide_in(Merge m, int name, int first) { return load_wide(list(m, name) + first); }
INLINE int root_count(Merge m) { return (int)*list(m, ROOT_COUNT); }
INLINE int place_of_row(Merge m, int row) { return row < m.half_size ? row : row - m.half_size + m.pitch; }

#define FOR_OWN_WIDES(first, length) \
    PLAIN_FOR(int first = item * LANES; first < (length); first += GROUP_SIZE * LANES)
