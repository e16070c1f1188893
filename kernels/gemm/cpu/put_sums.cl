// Writes the sums of one register tile to C.

INLINE global stored_output *place_in(const Output *out, long row, long column) {
    return out->data + out->matrix.offset + row + column * out->matrix.step;
}

// The rows in which all of these columns are simply stored.
INLINE Range plain_rows(Matrix c, Range columns) {
    int special = has_special_diagonal(c);
    return range(columns.to - 1 - c.shift - c.above + special,
                 columns.from + 1 - c.shift + c.below - special);
}

// Vectors may straddle the cache's lines, so it takes in the last element too.
INLINE void prefetch_output(global stored_output *corner, long step, int height, int width) {
    const int in_line = 64 / sizeof(stored_output);
    ROLLED_FOR (int c = 0; c < width; c++, corner += step)
        UNROLLED_FOR (int i = 0; i < TILE_HEIGHT + in_line; i += in_line)
            PREFETCH(corner + min(i, height - 1));
}

// For a tile of full height among the plain rows, whose sums are in registers.
INLINE void put_whole(const Output *out, Sums sums, global stored_output *corner, int width) {
    value alpha = out->alpha, beta = out->beta;
    long step = out->matrix.step;
    FOR_EVERY_SUM (c, r) sums[c][r] = wide_scaled(alpha, sums[c][r]);
    if (!is_zero(beta))
        FOR_EVERY_SUM (c, r)
            if (c < width) sums[c][r] += wide_scaled(beta, load_wide_output(corner + c * step + r * LANES));
    FOR_EVERY_SUM (c, r)
        if (c < width) store_wide_output(corner + c * step + r * LANES, sums[c][r]);
}

// For a tile among the plain rows that is not of full height. Each row of vectors is read before any is written,
// because a load has to wait for a masked store that it overlaps.
OUT_OF_LINE void put_short(const Output *out, Sums sums, global stored_output *corner, int height,
                           int width) {
    value alpha = out->alpha, beta = out->beta;
    long step = out->matrix.step;
    ROLLED_FOR (int r = 0; r * LANES < height; r++) {
        int2 present = (int2)(0, height);
        wide results[TILE_WIDTH];
        UNROLLED_FOR (int c = 0; c < TILE_WIDTH; c++) results[c] = wide_scaled(alpha, sums[c][r]);
        if (!is_zero(beta))
            UNROLLED_FOR (int c = 0; c < TILE_WIDTH; c++)
                if (c < width)
                    results[c] += wide_scaled(beta, read_wide_output(corner + c * step, r * LANES, present));
        UNROLLED_FOR (int c = 0; c < TILE_WIDTH; c++)
            if (c < width) write_wide_output(corner + c * step, r * LANES, present, results[c]);
    }
}

// For a tile that may cross the diagonal of C's triangle.
INLINE void put_ragged(const Output *out, Sums sums, Range rows, Range columns) {
    value alpha = out->alpha, beta = out->beta;
    Outline outline = outline_from(out->matrix, rows.from, columns.from);
    outline.rows = length_of(rows);
    global stored_output *start = place_in(out, rows.from, columns.from);
    ROLLED_FOR (int c = 0; c < length_of(columns); c++, start += out->matrix.step) {
        int2 present = rows_in(outline, c);
        ROLLED_FOR (int r = (uint)max(present.x, 0) / LANES; r * LANES < present.y; r++) {
            wide result = wide_scaled(alpha, sums[c][r]);
            if (!is_zero(beta)) result += wide_scaled(beta, read_wide_output(start, r * LANES, present));
            write_wide_output(start, r * LANES, present,
                              with_real_lane(result, outline.diagonal + c - r * LANES));
        }
    }
}

INLINE global wide *partial_column(const Job *job, global value *partial, long row, long column) {
    return (global wide *)(partial + row + column * job->partial_step);
}

INLINE void put_sums(const Job *job, Sums sums, Range rows, Range columns) {
    if (!job->partial) {
        put_ragged(&job->out, sums, rows, columns);
        return;
    }
    ROLLED_FOR (int c = 0; c < length_of(columns); c++) {
        global wide *start = partial_column(job, job->partial, rows.from, columns.from + c);
        ROLLED_FOR (int r = 0; r < pieces_in(rows, LANES); r++) start[r] = sums[c][r];
    }
}

// Notes what adding a step's sums to those that wait will lose, for the combine kernel to make good.
COMPACT void put_losses(const Job *job, Sums waiting, Sums step, bool is_first, Range rows, Range columns) {
    ROLLED_FOR (int c = 0; c < length_of(columns); c++) {
        global wide *start = partial_column(job, job->lost, rows.from, columns.from + c);
        ROLLED_FOR (int r = 0; r < pieces_in(rows, LANES); r++) {
            wide lost = is_first ? WIDE_ZERO : start[r] + LOST_IN_ADDING(waiting[c][r], step[c][r]);
            start[r] = isfinite(lost) ? lost : WIDE_ZERO;
        }
    }
}
