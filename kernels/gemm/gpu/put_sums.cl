// Writes the sums that one work-item holds. The engine's layout file says where they belong:
// sums[c][r] starts r * ROW_GAP reals below, and COLUMN_OFFSET(c) columns right of, the first.

#define ROW_OFFSET(r) ((r) * (ROW_GAP / PARTS))

// A GPU reads a batch of C before it writes any, so that it waits for memory less often. The batch
// takes the registers that the sums leave free.
#define SUM_COUNT (ITEM_COLUMNS * ITEM_ROWS)
#define SUM(i) sums[(i) / ITEM_ROWS][(i) % ITEM_ROWS]
#define BATCH_BYTES (SUM_COUNT * WIDE_BYTES > 256 ? 64 : 128)
#define BATCH SMALLER(BATCH_BYTES / (HALF_OUTPUT ? WIDE_BYTES / 2 : WIDE_BYTES), SUM_COUNT)

INLINE int2 columns_in(Outline c, int row) {
    return (int2)(row + 1 - c.band.y, row < c.rows ? min(row + 1 - c.band.x, c.columns) : 0);
}

// Whether so many rows and columns are all stored, and none is on a Hermitian diagonal.
INLINE bool is_inside(Outline c, int rows, int columns) {
    return rows_in(c, columns - 1).x <= 0 && columns <= c.columns && rows <= rows_in(c, 0).y &&
           (c.diagonal >= rows || c.diagonal <= -columns);
}

// Takes the first BATCH sums, which start at `at` from the outline's element. `plain` is a constant, and promises
// that C suits wide accesses, and that each is either inside or past its last row or column.
INLINE void blend(Output out, wide (*sums)[ITEM_ROWS], global stored_output *corner, Outline outline, int2 at,
                  bool plain) {
    int2 room = (int2)(outline.rows, outline.columns) - at;
    if (!is_zero(out.beta)) {
        wide old[BATCH];
        UNROLLED_FOR (int i = 0; i < BATCH; i++) {
            int down = ROW_OFFSET(i % ITEM_ROWS), across = COLUMN_OFFSET(i / ITEM_ROWS);
            global stored_output *start = corner + across * out.matrix.step;
            old[i] = !plain ? gather_output(start, down, rows_in(outline, at.y + across) - at.x)
                     : down < room.x && across < room.y ? load_wide_output(start + down)
                                                        : WIDE_ZERO;
        }
        UNROLLED_FOR (int i = 0; i < BATCH; i++) SUM(i) += wide_scaled(out.beta, old[i]);
    }
    UNROLLED_FOR (int i = 0; i < BATCH; i++) {
        int down = ROW_OFFSET(i % ITEM_ROWS), across = COLUMN_OFFSET(i / ITEM_ROWS);
        global stored_output *start = corner + across * out.matrix.step;
        int diagonal = outline.diagonal + at.y + across - at.x - down;
        if (plain && down < room.x && across < room.y) store_wide_output(start + down, SUM(i));
        if (!plain)
            scatter_output(start, down, rows_in(outline, at.y + across) - at.x,
                           with_real_lane(SUM(i), diagonal));
    }
}

// The sums move up after each batch. That keeps them in registers with one batch's code, and the size of the code
// is the time that a build takes.
INLINE void blend_all(Output out, wide (*sums)[ITEM_ROWS], long row, long column) {
    Outline outline = outline_from(out.matrix, row, column);
    global stored_output *first = out.data + out.matrix.offset + row + column * out.matrix.step;
    int rows = min(outline.rows, ROW_OFFSET(ITEM_ROWS - 1) + LANES),
        columns = min(outline.columns, COLUMN_OFFSET(ITEM_COLUMNS - 1) + 1);
    if (rows <= 0 || columns <= 0) return;
    bool plain = rows % LANES == 0 && is_inside(outline, rows, columns) && suits_wide_output(first) &&
                 suits_wide_output(first + out.matrix.step);
    ROLLED_FOR (uint done = 0; done < SUM_COUNT; done += BATCH) {
        int2 at = (int2)(ROW_OFFSET(done % ITEM_ROWS), COLUMN_OFFSET(done / ITEM_ROWS));
        global stored_output *corner = first + at.x + at.y * out.matrix.step;
        UNROLLED_FOR (int i = 0; i < BATCH; i++) SUM(i) = wide_scaled(out.alpha, SUM(i));
        if (plain) blend(out, sums, corner, outline, at, true);
        else blend(out, sums, corner, outline, at, false);
        UNROLLED_FOR (int i = BATCH; i < SUM_COUNT; i++) SUM(i - BATCH) = SUM(i);
    }
}

INLINE void put_partial(global value *partial, long step, wide (*sums)[ITEM_ROWS], long row, long column) {
    partial += row + column * step;
    UNROLLED_FOR (int i = 0; i < SUM_COUNT; i++)
        *(global wide *)(partial + COLUMN_OFFSET(i / ITEM_ROWS) * step + ROW_OFFSET(i % ITEM_ROWS)) = SUM(i);
}

INLINE void put_sums(Job job, wide (*sums)[ITEM_ROWS], long row, long column) {
    if (job.partial) put_partial(job.partial, job.partial_step, sums, row, column);
    else blend_all(job.out, sums, row, column);
}
