// What the CPU and GPU matrix-vector kernels share. They walk the storage S of a matrix down its
// columns, whatever the view, and the host chooses the sums that they form:
//
//   SUM_ROWS      S x: a group owns a strip of rows, and walks across
//   SUM_COLUMNS   S^T x: a group owns OWNED columns, and walks down
//   both          a symmetric or Hermitian matrix, from one reading of its triangle
//
// The walk is split into parts of `span`. With both sums, the partial results of the splits are
// followed by one for each block of columns, and every element of each is written. With one sum, the
// host may give a counter of `arrivals` for each block, whose last group then adds up the partial results.

#define SYMMETRIC (SUM_ROWS && SUM_COLUMNS)
#define TILE_COLUMNS (GROUP_COLUMNS * ITEM_COLUMNS)
#define OWNED (SUM_COLUMNS ? TILE_COLUMNS * DEPTH : STRIP)

#define MATVEC_PARAMETERS                                                                                \
    global const stored *a_data, Matrix a, global const stored *x_data, Vector x, global stored *y_data, \
        Matrix y, real4 scalars, global value *partials, global uint *arrivals, long splits, long span

typedef struct {
    Range rows, columns;
    long block, split, row_split;
    // conj(S) x = conj(S conj(x)), so the matrix itself is never conjugated.
    bool conjugate_rows, conjugate_columns;
} Share;

INLINE Share share_of(Matrix a, long splits, long span) {
    uint groups = GROUP_COUNT, group = balanced(GROUP, groups);
    // Groups that run together take neighbouring rows of the same columns, for the sake of the memory's pages.
    uint blocks = groups / (uint)splits;
    long block = SUM_COLUMNS ? group / (uint)splits : group % blocks,
         split = SUM_COLUMNS ? group % (uint)splits : group / blocks;
    Range owned = range(block * OWNED, min((block + 1) * OWNED, SUM_COLUMNS ? a.columns : a.rows));
    Range walk = SYMMETRIC     ? range(0, a.rows)
                 : SUM_COLUMNS ? stored_rows(a, owned)
                               : stored_columns(a, owned);
    walk = range(walk.from + split * span, min(walk.from + (split + 1) * span, walk.to));

    bool conjugated = has(a, CONJUGATED);
    Share share = {SUM_COLUMNS ? walk : owned,
                   SUM_COLUMNS ? owned : walk,
                   block,
                   split,
                   SYMMETRIC ? splits + block : split,
                   conjugated,
                   conjugated != (SYMMETRIC && has(a, HERMITIAN))};
    return share;
}
