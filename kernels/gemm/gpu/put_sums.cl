// Writes the sums that one work-item holds. The engine's layout file says where they belong:
// sums[c][r] starts r * ROW_GAP reals below, and COLUMN_OFFSET(c) columns right of, the first.

#define ROW_OFFSET(r) ((r) * (ROW_GAP / PARTS))

// A GPU reads a batch of C before it writes any, so that it waits for memory less often. The batch
// takes the registers that the sums leave free.
#define SUM_COUNT (ITEM_COLUMNS * ITEM_ROWS)
#define BATCH_BYTES (SUM_COUNT * WIDE_BYTES > 256 ? 64 : 128)
#define BATCH SMALLER(BATCH_BYTES / WIDE_BYTES, SUM_COUNT)

// The rows that exist in a column, counted from `row`.
INLINE int2 present_in(Matrix c, long row, long column) {
    return window(column < c.columns ? stored_rows(c, range(column, column + 1)) : range(0, 0), row,
                  ROW_OFFSET(ITEM_ROWS));
}

// Takes BATCH sums, from the r-th of column c onwards. `plain` is a constant, and promises that every
// element exists and suits a wide access.
INLINE void blend(Output out, wide (*sums)[ITEM_ROWS], int first_c, int first_r, long row, long column,
                  bool plain) {
    global stored *corner = out.data + out.matrix.offset + row + column * out.matrix.step;
    wide results[BATCH];
    UNROLLED_FOR (int i = 0; i < BATCH; i++)
        results[i] = wide_scaled(out.alpha, sums[first_c + i / ITEM_ROWS][first_r + i % ITEM_ROWS]);

    if (!is_zero(out.beta)) {
        wide old[BATCH];
        UNROLLED_FOR (int i = 0; i < BATCH; i++) {
            int down = ROW_OFFSET(first_r + i % ITEM_ROWS), across = COLUMN_OFFSET(first_c + i / ITEM_ROWS);
            global stored *start = corner + across * out.matrix.step;
            int2 present = present_in(out.matrix, row, column + across);
            old[i] = plain ? load_wide(start + down) : gather(start, 1, down, present);
        }
        UNROLLED_FOR (int i = 0; i < BATCH; i++) results[i] += wide_scaled(out.beta, old[i]);
    }
    UNROLLED_FOR (int i = 0; i < BATCH; i++) {
        int down = ROW_OFFSET(first_r + i % ITEM_ROWS), across = COLUMN_OFFSET(first_c + i / ITEM_ROWS);
        global stored *start = corner + across * out.matrix.step;
        int2 present = present_in(out.matrix, row, column + across);
        long diagonal = has(out.matrix, HERMITIAN) ? column + across - out.matrix.shift - row : -1;
        if (plain) store_wide(start + down, results[i]);
        else scatter(start, 1, down, present, with_real_lane(results[i], diagonal - down));
    }
}

INLINE void blend_all(Output out, wide (*sums)[ITEM_ROWS], long row, long column, bool plain) {
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c += (BATCH + ITEM_ROWS - 1) / ITEM_ROWS) {
        if (plain) {
            UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r += BATCH) blend(out, sums, c, r, row, column, true);
        } else {
            UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r += BATCH) blend(out, sums, c, r, row, column, false);
        }
    }
}

INLINE void put_sums(Job job, wide (*sums)[ITEM_ROWS], long row, long column) {
    Matrix c = job.out.matrix;
    Range rows = range(row, row + ROW_OFFSET(ITEM_ROWS - 1) + LANES),
          columns = range(column, column + COLUMN_OFFSET(ITEM_COLUMNS - 1) + 1);
    global stored *corner = job.out.data + c.offset + row + column * c.step;

    if (job.partial) {
        UNROLLED_FOR (int j = 0; j < ITEM_COLUMNS; j++) {
            global value *start = job.partial + row + (column + COLUMN_OFFSET(j)) * job.partial_step;
            UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) *(global wide *)(start + ROW_OFFSET(r)) = sums[j][r];
        }
    } else if (is_plain(c, rows, columns) && suits_wide(corner) && suits_wide(corner + c.step)) {
        blend_all(job.out, sums, row, column, true);
    } else {
        blend_all(job.out, sums, row, column, false);
    }
}
