// Tridiagonalisation by reflectors, a column at a time: what its kernels share.
//
// The matrix A is a copy of the lower triangle, with zeros above it and up to a multiple of GRAIN rows. Each reflector
// takes v w^H + w v^H from it. Those terms wait in a panel as L R^H, where L has the columns v, w, v, w... and R has
// each pair the other way round, until gemm subtracts them all.
//
// The *head* is the row below the diagonal in the column that is being cleared, and x is that column below its head.
// One stage multiplies x by A and by L. The next has then all it needs for v and w, and for the next x.

// The columns of the work after the matrix's own. There are many of sums.
enum { X, LEFT, RIGHT = LEFT + 2 * PANEL, HEADS = RIGHT + 2 * PANEL, TAUS, DOTS, FORMS, COUNTER, SUMS };

// The triangle from `origin` on is cut into `bands` of rows, and each of those into tiles. That makes so many `tiles`,
// with one more in each band for the panel. The second stage takes `span` rows at a time.
typedef struct {
    long order, first_head, origin, height, width, bands, tiles, span;
} Panel;

// The panel has `held` pairs, of DEPTH at most.
typedef struct {
    int order, head, held, origin, height, width, bands, tiles;
} Step;

INLINE Step step_of(Panel p, int held) {
    Step step = {p.order, p.first_head + held, held, p.origin, p.height, p.width, p.bands, p.tiles};
    return step;
}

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

// A tile is multiplied by x, and so is its mirror image, from one reading. That leaves parts of three things:
//
//   SUMS    A x. The mirror images of band i go in column i. Each band's own tiles follow in the columns from `bands` on
//   FORMS   x^H A x, a part for each tile
//   DOTS    x^H x and L^H x, a part for each band. These are the column sums of the panel's tile
typedef struct {
    SPARE_FIELD;
    global const value *source, *x;
    global value *row_sums, *column_sums;
    long step;
    int2 rows, columns;
    bool is_panel;
} Tile;

INLINE int end_of_band(Step step, int band) {
    return min(step.origin + (band + 1) * step.height, step.order);
}

INLINE int tiles_in_band(Step step, int band) {
    return (uint)(end_of_band(step, band) - step.origin - 1) / (uint)step.width + 1;
}

// The columns of sums that have parts of a row.
INLINE int2 sums_for(Step step, int row) {
    int band = (uint)(row - step.origin) / (uint)step.height;
    return (int2)(SUMS + band, SUMS + step.bands + tiles_in_band(step, band));
}

INLINE Tile tile_of(Work work, Step step, int number) {
    int band = 0, across = number;
    ROLLED_FOR (; across > tiles_in_band(step, band); band++) across -= tiles_in_band(step, band) + 1;
    Tile tile;
    tile.is_panel = across == tiles_in_band(step, band);
    tile.x = beyond(work, X);
    tile.source = tile.is_panel ? tile.x : work.matrix;
    tile.step = work.step;
    tile.row_sums = beyond(work, SUMS + step.bands + across);
    tile.column_sums = tile.is_panel ? beyond(work, DOTS) + band * 2 * PANEL : beyond(work, SUMS + band);
    tile.rows = (int2)(step.origin + band * step.height, end_of_band(step, band));
    int left = step.origin + across * step.width;
    tile.columns =
        tile.is_panel ? (int2)(0, 1 + 2 * step.held) : (int2)(left, min(left + step.width, tile.rows.y));
    return tile;
}
