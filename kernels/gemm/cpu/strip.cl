// Takes a strip through one step: the register tiles of a block that share their columns of B.

// Tiles of a strip that all sum the same terms in this step.
typedef struct {
    Factors factors;
    Range columns, depth;
    bool is_first, is_last, needs_care;
} Run;

// Whether `multiply_vectors` is given the waiting sums. A real step that may have to be mended must not take them over.
INLINE bool may_change_waiting(const Run *run) {
    return !run->is_first && (COMPLEX ? run->is_last : !run->needs_care);
}

// A whole tile among the plain rows of C, in its last step. Its sums go from the registers straight to C, which
// a short depth needs. Returns false, with nothing written, if they may have to be mended.
OUT_OF_LINE bool finish_tile(const Output *out, const Run *run, global stored_output *corner,
                             PANEL_SPACE const real *a_panel, Sums waiting) {
    Sums sums;
    multiply_vectors(sums, ITEM_ROWS, a_panel, &run->factors, length_of(run->depth),
                     may_change_waiting(run) ? waiting : 0);
    if (run->needs_care && may_be_spoiled(sums)) return false;
    if (!run->is_first)
        FOR_EVERY_SUM (c, r) sums[c][r] += waiting[c][r];
    put_whole(out, sums, corner, length_of(run->columns));
    return true;
}

// Any one tile, in any step.
COMPACT void multiply_tile(const Product *product, const Run *run, long row, int height,
                           PANEL_SPACE const real *a_panel, Sums waiting) {
    Range rows = range(row, row + height);
    Sums own;
    wide(*sums)[ITEM_ROWS] = run->is_first && !run->is_last ? waiting : own;
    multiply_registers(sums, pieces_in(rows, LANES), a_panel, &run->factors, length_of(run->depth),
                       may_change_waiting(run) ? waiting : 0);
    if (run->needs_care && may_be_spoiled(sums))
        multiply_true_terms(sums, &product->a, a_panel, rows, &product->b, &run->factors, run->columns,
                            run->depth);
    if (product->job.partial) put_losses(&product->job, waiting, own, run->is_first, rows, run->columns);
    if (!run->is_first) {
        FOR_EVERY_SUM (c, r) waiting[c][r] += own[c][r];
        sums = waiting;
    }
    if (run->is_last) put_sums(&product->job, sums, rows, run->columns);
}

// The rows start at a whole vector, which may be inside a panel.
OUT_OF_LINE void multiply_run(const Product *product, const Panels *panels, const Run *run, Range rows,
                              Sums *waiting) {
    const Output *out = &product->job.out;
    bool may_finish = run->is_last && !product->job.partial;
    Range plain = may_finish ? overlap(rows, plain_rows(out->matrix, run->columns)) : range(0, 0);
    global stored_output *column = place_in(out, 0, run->columns.from);
    long panel = (ulong)(rows.from - panels->rows.from) / TILE_HEIGHT;
    for (long top = panels->rows.from + panel * TILE_HEIGHT; top < rows.to; top += TILE_HEIGHT, panel++) {
        PANEL_SPACE const real *a_panel =
            panels->start + (panel * panels->pitch + run->depth.from - panels->depth.from) * A_STEP;
        if (may_finish) prefetch_output(column + top, out->matrix.step, length_of(run->columns));
        if (plain.from <= top && top + TILE_HEIGHT <= plain.to &&
            finish_tile(out, run, column + top, a_panel, waiting[panel]))
            continue;
        Range own = overlap(rows, range(top, top + TILE_HEIGHT));
        multiply_tile(product, run, own.from, length_of(own), a_panel + (own.from - top) * PARTS,
                      waiting[panel]);
    }
}

// This is the slab's `strip`, and `terms` are those of the whole block.
INLINE void multiply_strip(const Product *product, const Panels *panels, const Slab *slab, int strip,
                           Range columns, Range terms, Sums *waiting) {
    Range rows = overlap(panels->rows, stored_rows(product->job.out.matrix, columns));
    if (is_empty(rows)) return;
    rows.from -= (ulong)(rows.from - panels->rows.from) % LANES;

    Run run;
    run.columns = columns;
    run.factors.step = slab->step;
    run.factors.to_next_strip = slab->to_next_strip;
    run.factors.conjugated = slab->conjugated;
    // A tile's columns beyond those of C repeat the last.
    UNROLLED_FOR (int c = 0; c < TILE_WIDTH; c++)
        run.factors.columns[c] = min(c, length_of(columns) - 1) * slab->to_next_column;

    // Each panel of a triangle has terms of its own.
    int runs = product->of_rows.implies_zeros ? pieces_in(panels->rows, TILE_HEIGHT) : 1;
    Range of_columns = overlap(terms, nonzero_terms(&product->of_columns, columns));
    for (int turn = 0; turn < runs; turn++) {
        Range panel = piece(panels->rows, in_safe_order(&product->of_rows, turn, runs), TILE_HEIGHT);
        Range own_rows = runs > 1 ? overlap(rows, panel) : rows;
        Range own = overlap(of_columns, nonzero_terms(&product->of_rows, own_rows));
        // An empty sum has to reach C too, which it does in the first step.
        if (is_empty(own)) own = range(terms.from, terms.from);
        run.depth = overlap(own, panels->depth);
        if (is_empty(own) ? panels->depth.from > terms.from : is_empty(run.depth)) continue;
        run.is_first = run.depth.from == own.from;
        run.is_last = run.depth.to == own.to;
        run.needs_care = meets_diagonal(&product->of_rows, own_rows, run.depth) ||
                         meets_diagonal(&product->of_columns, columns, run.depth);
        run.factors.start =
            slab->start + strip * slab->to_next_strip + (run.depth.from - panels->depth.from) * slab->step;
        multiply_run(product, panels, &run, own_rows, waiting);
    }
}
