// Writes the sums of one register tile, whose corner is at `row` and `column` of C.

typedef wide Sums[ITEM_COLUMNS][ITEM_ROWS];

#define TILE_HEIGHT (ITEM_ROWS * LANES)

INLINE void put_whole(Output out, Sums sums, global stored *start) {
    ROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++, start += out.matrix.step) {
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
            wide result = wide_scaled(out.alpha, sums[c][r]);
            if (!is_zero(out.beta)) result += wide_scaled(out.beta, load_wide(start + r * LANES));
            store_wide(start + r * LANES, result);
        }
    }
}

// For a tile that crosses an edge of C, or the diagonal of its triangle.
INLINE void put_ragged(Output out, Sums sums, global stored *start, long row, long column) {
    Matrix m = out.matrix;
    ROLLED_FOR (int c = 0; c < ITEM_COLUMNS && column < m.columns; c++, column++, start += m.step) {
        int2 present = window(stored_rows(m, range(column, column + 1)), row, TILE_HEIGHT);
        long diagonal = has(m, HERMITIAN) ? column - m.shift - row : -1;
        ROLLED_FOR (int r = present.x / LANES; r * LANES < present.y; r++) {
            wide result = wide_scaled(out.alpha, sums[c][r]);
            if (!is_zero(out.beta)) result += wide_scaled(out.beta, read_wide(start, 1, r * LANES, present));
            write_wide(start, 1, r * LANES, present, with_real_lane(result, diagonal - r * LANES));
        }
    }
}

INLINE void put_sums(Job job, Sums sums, long row, long column) {
    Matrix c = job.out.matrix;
    global stored *corner = job.out.data + c.offset + row + column * c.step;
    if (job.partial) {
        ROLLED_FOR (int j = 0; j < ITEM_COLUMNS; j++) {
            global wide *start = (global wide *)(job.partial + row + (column + j) * job.partial_step);
            UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) start[r] = sums[j][r];
        }
    } else if (is_plain(c, range(row, row + TILE_HEIGHT), range(column, column + ITEM_COLUMNS))) {
        put_whole(job.out, sums, corner);
    } else {
        put_ragged(job.out, sums, corner, row, column);
    }
}
