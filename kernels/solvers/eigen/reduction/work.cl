// Tridiagonalisation by reflectors, a column at a time: what its kernels share.
//
// The matrix A is a copy of the lower triangle, with zeros above it and up to a multiple of GRAIN rows. Each reflector
// takes v w^H + w v^H from it. Those terms wait in a panel as L R^H, where L has the columns v, w, v, w... and R has
// each pair the other way round, until gemm subtracts them all.
//
// The *head* is the row below the diagonal in the column that is being cleared, and x is that column below its head.
// One launch multiplies x by A and by L. The next has then all it needs for v and w, and for the next x.

// The columns of the work after the matrix's own. There is a column of sums for each row of tiles, and one more.
enum { X, LEFT, RIGHT = LEFT + 2 * PANEL, HEADS = RIGHT + 2 * PANEL, TAUS, DOTS, FORMS, SUMS };

// The panel has `held` pairs, of DEPTH at most. The triangle from `origin` on is cut into `tiles` rows of square tiles.
typedef struct {
    long order, head, held, origin, tile, tiles;
} Step;

typedef struct {
    SPARE_FIELD;
    global value *matrix;
    long step, rows;
} Work;

INLINE Work work_of(global value *start, Matrix view) {
    Work work;
    work.matrix = start;
    work.step = view.step;
    work.rows = view.rows;
    return work;
}

INLINE global value *column_of(Work work, long column) { return work.matrix + column * work.step; }
INLINE global value *beyond(Work work, int name) { return column_of(work, work.rows + name); }

// Each row of tiles has one more group, for the panel.
INLINE int groups_in(Step step) { return (int)(step.tiles * (step.tiles + 3) / 2); }
