// Takes the strips of a slab through one step. A strip is the register tiles of a block that share their columns of B.

// Tiles that all sum the same terms in this step.
typedef struct {
    Factors factors;
    Range rows, columns, depth;
    bool is_first, is_last, needs_care;
    // See `multiply_vectors`.
    int stairs;
} Run;

// Whether `multiply_vectors` is given the waiting sums. A real step that may have to be mended must not take them over.
INLINE bool may_change_waiting(const Run *run) {
    return !run->is_first && (COMPLEX ? run->is_last : !run->needs_care);
}

// A whole tile among the plain rows of C, in its last step. Its sums go from the registers straight to C, which
// a short depth needs. Returns false, with nothing written, if they may have to be mended.
OUT_OF_LINE bool finish_tile(const Output *out, const Run *run, global stored_output *corner, int width,
                             PANEL_SPACE const real *a_panel, Sums waiting) {
    Sums sums;
    multiply_vectors(sums, ITEM_ROWS, a_panel, &run->factors, length_of(run->depth),
                     may_change_waiting(run) ? waiting : 0, PACKED ? 0 : run->stairs);
    if (run->needs_care && may_be_spoiled(sums)) return false;
    if (!run->is_first)
        FOR_EVERY_SUM (c, r) sums[c][r] += waiting[c][r];
    put_whole(out, sums, corner, width);
    return true;
}

// Any one tile, in any step. It leaves the sums so far in `sums`, for which `waiting` can serve.
INLINE void multiply_tile(const Product *product, const Run *run, Range rows, Range columns,
                          PANEL_SPACE const real *a_panel, Sums waiting, Sums sums) {
    Sums own;
    wide(*step)[ITEM_ROWS] = run->is_first ? sums : own;
    int vectors = (uint)(length_of(rows) + LANES - 1) / LANES;
    multiply_registers(step, vectors, a_panel, &run->factors, length_of(run->depth),
                       may_change_waiting(run) ? waiting : 0);
    if (run->needs_care && may_be_spoiled(step))
        multiply_true_terms(step, &product->a, a_panel, rows, &product->b, &run->factors, columns,
                            run->depth);
    if (product->job.partial) put_losses(&product->job, waiting, own, run->is_first, rows, columns);
    if (!run->is_first)
        ROLLED_FOR (int r = 0; r < vectors; r++)
            UNROLLED_FOR (int c = 0; c < TILE_WIDTH; c++) sums[c][r] = waiting[c][r] + own[c][r];
}

// A tile's columns beyond those of C repeat the last.
INLINE void find_columns(Factors *factors, int width, long to_next_column) {
    UNROLLED_FOR (int c = 0; c < TILE_WIDTH; c++) factors->columns[c] = min(c, width - 1) * to_next_column;
}

// The rows start at a whole vector, which may be inside a panel. Each strip has `in_strip` tiles of waiting sums.
OUT_OF_LINE void multiply_run(const Product *product, const Panels *panels, Run *run, long to_next_column,
                              Sums *waiting, int in_strip) {
    const Output *out = &product->job.out;
    Range rows = run->rows;
    bool may_finish = run->is_last && !product->job.partial;
    Range plain = may_finish ? overlap(rows, plain_rows(out->matrix, run->columns)) : range(0, 0);
    long first = (ulong)(rows.from - panels->rows.from) / TILE_HEIGHT;
    PANEL_SPACE const real *first_panel =
        panels->start + (first * panels->pitch + run->depth.from - panels->depth.from) * panels->step;

    for (long left = run->columns.from; left < run->columns.to; left += TILE_WIDTH) {
        Range columns = range(left, min(left + TILE_WIDTH, run->columns.to));
        int width = length_of(columns);
        if (left == run->columns.from || width < TILE_WIDTH)
            find_columns(&run->factors, width, to_next_column);
        PANEL_SPACE const real *a_panel = first_panel;
        Sums *held = waiting + first;
        for (long top = panels->rows.from + first * TILE_HEIGHT; top < rows.to;
             top += TILE_HEIGHT, a_panel += panels->pitch * A_STEP, held++) {
            Range own = overlap(rows, range(top, top + TILE_HEIGHT));
            int height = length_of(own);
            bool is_plain = plain.from <= own.from && own.to <= plain.to;
            global stored_output *corner = place_in(out, own.from, left);
            if (may_finish) prefetch_output(corner, out->matrix.step, height, width);
            if (is_plain && height == TILE_HEIGHT && finish_tile(out, run, corner, width, a_panel, *held))
                continue;
            Sums last;
            multiply_tile(product, run, own, columns, a_panel + (own.from - top) * PARTS, *held,
                          run->is_last ? last : *held);
            if (is_plain) put_short(out, last, corner, height, width);
            else if (run->is_last) put_sums(&product->job, last, own, columns);
        }
        run->factors.start += run->factors.to_next_strip;
        waiting += in_strip;
    }
}

// The columns are those of one strip, or of several that have the same rows and terms. The slab starts with them, and
// `terms` are those of the whole block.
INLINE void multiply_strips(const Product *product, const Panels *panels, const Slab *slab, Range columns,
                            Range terms, Sums *waiting, int in_strip) {
    Range rows = overlap(panels->rows, stored_rows(product->job.out.matrix, columns));
    if (is_empty(rows)) return;
    rows.from -= (ulong)(rows.from - panels->rows.from) % LANES;

    Run run;
    run.columns = columns;
    run.factors.step = slab->step;
    run.factors.a_step = panels->step;
    run.factors.to_next_strip = slab->to_next_strip;
    run.factors.conjugated = slab->conjugated;

    // Each panel of a triangle has terms of its own.
    int runs = product->of_rows.implies_zeros ? pieces_in(panels->rows, TILE_HEIGHT) : 1;
    Range of_columns = overlap(terms, nonzero_terms(&product->of_columns, columns));
    for (int turn = 0; turn < runs; turn++) {
        Range panel = piece(panels->rows, in_safe_order(&product->of_rows, turn, runs), TILE_HEIGHT);
        run.rows = runs > 1 ? overlap(rows, panel) : rows;
        Range own = overlap(of_columns, nonzero_terms(&product->of_rows, run.rows));
        // An empty sum has to reach C too, which it does in the first step.
        if (is_empty(own)) own = range(terms.from, terms.from);
        run.depth = overlap(own, panels->depth);
        if (is_empty(own) ? panels->depth.from > terms.from : is_empty(run.depth)) continue;
        run.is_first = run.depth.from == own.from;
        run.is_last = run.depth.to == own.to;
        run.needs_care = meets_diagonal(&product->of_rows, run.rows, run.depth) ||
                         meets_diagonal(&product->of_columns, columns, run.depth);
        run.stairs = stairs_of(&product->of_rows, run.rows, run.depth);
        run.factors.start = slab->start + (run.depth.from - panels->depth.from) * slab->step;
        multiply_run(product, panels, &run, slab->to_next_column, waiting, in_strip);
    }
}

// Strips go together, which saves short sums much of their time, unless the diagonal of B or of C tells them apart.
INLINE void multiply_slab(const Product *product, const Panels *panels, Slab slab, Range columns, Range terms,
                          Sums *waiting, int in_strip) {
    Range plain = plain_rows(product->job.out.matrix, columns);
    bool are_alike = !meets_diagonal(&product->of_columns, columns, terms) &&
                     plain.from <= panels->rows.from && panels->rows.to <= plain.to;
    int width = are_alike ? length_of(columns) : TILE_WIDTH;
    for (long left = columns.from; left < columns.to; left += width) {
        multiply_strips(product, panels, &slab, range(left, min(left + width, columns.to)), terms, waiting,
                        in_strip);
        slab.start += slab.to_next_strip;
        waiting += in_strip;
    }
}
