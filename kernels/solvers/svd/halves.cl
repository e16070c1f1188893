// Moves between the eigenvectors of the Golub-Kahan matrix and one side's singular vectors. A work-item takes
// ITEM_ROWS neighbouring elements of a stored column of `to`.

typedef struct {
    SPARE_FIELD;
    long index, column, from, to;
} Run;

INLINE Run own_run(Matrix to) {
    long runs = (to.rows + ITEM_ROWS - 1) / ITEM_ROWS, line = GLOBAL_ITEM / runs;
    Run run;
    run.index = line / to.columns;
    run.column = line - run.index * to.columns;
    run.from = (GLOBAL_ITEM - line * runs) * ITEM_ROWS;
    run.to = min(run.from + ITEM_ROWS, to.rows);
    return run;
}

// Takes every other row of `from`, and its columns from last to first.
KERNEL take_half(STACK(real, from), STACK(real, to), long count) {
    Run run = own_run(to_view);
    if (run.index >= count) return;
    global const real *source =
        START_OF(from, run.index) + (to_view.columns - 1 - run.column) * from_view.step;
    ROLLED_FOR (long i = run.from; i < run.to; i++)
        START_OF(to, run.index)[i + run.column * to_view.step] = source[2 * i];
}

// Writes `q` in the caller's precision and order, with the signs that would make the diagonal of `r` positive.
KERNEL put_half(STACK(real, q), STACK(real, r), STACK(stored, to), long count) {
    Run run = own_run(to_view);
    if (run.index >= count) return;
    global stored *target = START_OF(to, run.index) + run.column * to_view.step;
    bool is_transposed = has(to_view, TRANSPOSED);
    ROLLED_FOR (long i = run.from; i < run.to; i++) {
        long row = is_transposed ? run.column : i, column = is_transposed ? i : run.column;
        real element = START_OF(q, run.index)[row + column * q_view.step];
        real diagonal = START_OF(r, run.index)[column + column * r_view.step];
        target[i] = (diagonal < 0 ? -element : element) * ONE;
    }
}
