// The vector engine, and with PACKED = 0 the direct engine, which packs as it goes.
//
// One work-item does in turn what a GPU's group does at once: up to GROUP_ROWS x GROUP_COLUMNS
// register tiles. A panel of B stays in the first cache while those of A stream from the second.
// Sums wait in private memory until the last step, so C is touched once.

// Takes the first `vectors` of each column, a constant. `next_b` is fetched into the cache on the way.
INLINE void multiply_panels(Sums kept, bool adds, int vectors, PANEL_SPACE const real *a_panel,
                            PANEL_SPACE const real *b, int depth, PANEL_SPACE const real *next_b) {
    PANEL_SPACE const wide *a = (PANEL_SPACE const wide *)a_panel;
    Sums sums;
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) sums[c][r] = WIDE_ZERO;
    ROLLED_FOR (int k = 0; k < depth; k++, a += ITEM_ROWS, b += B_LINES) {
        if (PACKED) PREFETCH(next_b + k * B_LINES);
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
            UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++)
                if (r < vectors) sums[c][r] = MULTIPLY_ADD(a[r], (wide)b[c], sums[c][r]);
    }
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) kept[c][r] = adds ? kept[c][r] + sums[c][r] : sums[c][r];
}

INLINE void prefetch_output(Output out, long row, long column) {
    global stored *corner = out.data + out.matrix.offset + row + column * out.matrix.step;
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
        UNROLLED_FOR (int r = 0; r <= ITEM_ROWS; r++)
            PREFETCH(corner + c * out.matrix.step + r * LANES - (r == ITEM_ROWS));
}

OUT_OF_LINE void multiply_tile(uint group, MULTIPLY_PARAMETERS) {
    Job job = JOB_OF(group);
    if (!is_wanted(job, job.rows, job.columns)) return;
    Sums sums[GROUP_COLUMNS][GROUP_ROWS];
#if PACKED
    long pitch = view_columns(a) * PARTS;
    global const real *a_panels =
        (global const real *)a_data + plan.a_start / sizeof(real) +
        (job.product * plan.tiles_down * plan.tile_rows + job.rows.from) * PARTS * pitch;
    global const real *b_panels =
        (global const real *)b_data + plan.b_start / sizeof(real) +
        (job.product * plan.tiles_across * plan.tile_columns + job.columns.from) * pitch;
#else
    real a_panels[TILE_ROWS * DEPTH] __attribute__((aligned(64))),
        b_panels[TILE_COLUMNS * DEPTH] __attribute__((aligned(64)));
    global const stored *a_start =
        (global const stored *)a_data + operand_offset(plan, entries, job.product, 0);
    global const stored *b_start =
        (global const stored *)b_data + operand_offset(plan, entries, job.product, 1);
#endif

    bool has_implied_zeros = implies_zeros(a) || implies_zeros(b);
    // There is always one step, so that an empty sum reaches C too.
    Range step = range(job.depth.from, job.depth.from);
    do {
        step = range(step.to, min(step.to + STEP, job.depth.to));
        long origin = PACKED ? 0 : step.from;
#if !PACKED
        long pitch = (step.to - step.from) * PARTS;
        ROLLED_FOR (int is_a = 0; is_a < 2; is_a++)
            pack_block(is_a ? a_panels : b_panels, pitch, is_a ? a_start : b_start, is_a ? a : b,
                       is_a ? job.rows : job.columns, step, is_a);
#endif
        bool needs_care = has_implied_zeros &&
                          would_spoil(a_panels, a, job.rows, b_panels, b, job.columns, step, origin, pitch);
        for (int j = 0; job.columns.from + j * B_LINES < job.columns.to; j++) {
            Range columns = range(job.columns.from + j * B_LINES, job.columns.from + (j + 1) * B_LINES);
            for (int i = 0; job.rows.from + i * TILE_HEIGHT < job.rows.to; i++) {
                Range rows = range(job.rows.from + i * TILE_HEIGHT, job.rows.from + (i + 1) * TILE_HEIGHT);
                if (!is_wanted(job, rows, columns)) continue;
                Range terms = overlap(step, overlap(nonzero_columns(a, rows), nonzero_columns(b, columns)));
                long skipped = (terms.from - origin) * PARTS;
                PANEL_SPACE const real *a_panel = a_panels + (i * pitch + skipped) * A_LINES,
                                       *b_panel = b_panels + (j * pitch + skipped) * B_LINES;

                if (step.to == job.depth.to) prefetch_output(job.out, rows.from, columns.from);
                int depth = (int)max(terms.to - terms.from, 0L) * PARTS;
                bool adds = step.from > job.depth.from;
                if (needs_care && (meets_diagonal(a, rows, terms) || meets_diagonal(b, columns, terms)))
                    multiply_true_terms(sums[j][i], adds, a_panel, a, rows.from, b_panel, b, columns.from,
                                        terms);
                // The few rows left over at the foot of C do not pay for a whole tile.
                else if (ITEM_ROWS > 1 && job.rows.to - rows.from <= LANES)
                    multiply_panels(sums[j][i], adds, 1, a_panel, b_panel, depth, b_panel + pitch * B_LINES);
                else
                    multiply_panels(sums[j][i], adds, ITEM_ROWS, a_panel, b_panel, depth,
                                    b_panel + pitch * B_LINES);
                if (step.to == job.depth.to) put_sums(job, sums[j][i], rows.from, columns.from);
            }
        }
    } while (step.to < job.depth.to);
}

KERNEL multiply(MULTIPLY_PARAMETERS) {
    multiply_tile(THIS_GROUP, a_data, a, b_data, b, c_data, c, scalars, partials, entries, plan);
}
