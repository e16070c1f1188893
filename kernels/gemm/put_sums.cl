// Writes the sums that one work-item holds. The engine's layout file says where they belong:
// sums[c][r] starts r * ROW_GAP reals below, and COLUMN_OFFSET(c) columns right of, the first.

#define ROW_OFFSET(r) ((r) * (ROW_GAP / PARTS))

// A GPU reads about 128 bytes of C before it writes any, so that it waits for memory less often.
#define COLUMN_BYTES (ITEM_ROWS * WIDTH * (DOUBLE ? 8 : 4))
#define AT_ONCE (CPU_STYLE || COLUMN_BYTES >= 128 ? 1 : SMALLER(128 / COLUMN_BYTES, ITEM_COLUMNS))

// `plain` is a constant, and promises that every element exists and suits a wide access.
INLINE void blend_columns(Output out, wide (*sums)[ITEM_ROWS], int first, long row, long column, bool plain) {
    global stored *corner = out.data + out.matrix.offset + row + column * out.matrix.step;
    wide old[AT_ONCE][ITEM_ROWS];
    int2 present[AT_ONCE];
    UNROLL for (int c = 0; c < AT_ONCE; c++) {
        long j = column + COLUMN_OFFSET(first + c);
        Range rows = j < out.matrix.columns ? stored_rows(out.matrix, range(j, j + 1)) : range(0, 0);
        present[c] = window(rows, row, ROW_OFFSET(ITEM_ROWS));
    }
    if (!is_zero(out.beta)) {
        UNROLL for (int c = 0; c < AT_ONCE; c++) {
            global stored *start = corner + COLUMN_OFFSET(first + c) * out.matrix.step;
            UNROLL for (int r = 0; r < ITEM_ROWS; r++) {
                old[c][r] = plain       ? load_wide(start + ROW_OFFSET(r))
                            : CPU_STYLE ? read_wide(start, 1, ROW_OFFSET(r), present[c])
                                        : gather(start, 1, ROW_OFFSET(r), present[c]);
            }
        }
    }
    UNROLL for (int c = 0; c < AT_ONCE; c++) {
        global stored *start = corner + COLUMN_OFFSET(first + c) * out.matrix.step;
        long diagonal = has(out.matrix, HERMITIAN) ? column + COLUMN_OFFSET(first + c) - out.matrix.shift - row : -1;
        UNROLL for (int r = 0; r < ITEM_ROWS; r++) {
            wide result = wide_scaled(out.alpha, sums[first + c][r]);
            if (!is_zero(out.beta)) result += wide_scaled(out.beta, old[c][r]);
            if (!plain) result = with_real_lane(result, diagonal - ROW_OFFSET(r));
            if (plain) store_wide(start + ROW_OFFSET(r), result);
            else if (CPU_STYLE) write_wide(start, 1, ROW_OFFSET(r), present[c], result);
            else scatter(start, 1, ROW_OFFSET(r), present[c], result);
        }
    }
}

INLINE void put_sums(Job job, wide (*sums)[ITEM_ROWS], long row, long column) {
    Matrix c = job.out.matrix;
    Range rows = range(row, row + ROW_OFFSET(ITEM_ROWS - 1) + LANES), columns = range(column, column + COLUMN_OFFSET(ITEM_COLUMNS - 1) + 1);
    global stored *corner = job.out.data + c.offset + row + column * c.step;

    if (job.partial) {
        GPU_UNROLL for (int j = 0; j < ITEM_COLUMNS; j++) {
            global value *start = job.partial + row + (column + COLUMN_OFFSET(j)) * job.partial_step;
            UNROLL for (int r = 0; r < ITEM_ROWS; r++) *(global wide *)(start + ROW_OFFSET(r)) = sums[j][r];
        }
    } else if (is_plain(c, rows, columns) && suits_wide(corner) && suits_wide(corner + c.step)) {
        GPU_UNROLL for (int j = 0; j < ITEM_COLUMNS; j += AT_ONCE) blend_columns(job.out, sums, j, row, column, true);
    } else {
        GPU_UNROLL for (int j = 0; j < ITEM_COLUMNS; j += AT_ONCE) blend_columns(job.out, sums, j, row, column, false);
    }
}
