// Reduction to bidiagonal form, a column and a row at a time: what its stages share.
//
// The matrix is padded with zeros to a multiple of GRAIN rows. Each reflector takes a product of a column and a row from
// it. Those terms wait in a border, as L on the right times R below, until gemm subtracts them all.
//
// x is the column that is being cleared, below the diagonal. The first stage applies its reflector to the other
// columns, which gives the row to be cleared, and multiplies them by that row while they are still in the cache. The
// product is linear, so it need not wait for the row's norm. The second stage finishes the row's reflector, and the next x.

// The columns of the work after the matrix's own. DOTS has x^H x and x^H L, a part for each span of rows. There is a
// column of SUMS for each task of the first stage.
enum { X, LEFT, LEFT_TAUS = LEFT + BORDER, RIGHT_TAUS, HEADS, FACTORS, DOTS, COUNTER, SUMS };

// The steps from `first` on. A task of the first stage takes a `chunk` of columns at a time.
typedef struct {
    long order, padded, first, tasks, chunk, span;
} Panel;

// Column `at` is being cleared, and so many terms are `pending`. Rows before the `origin` are finished.
typedef struct {
    SPARE_FIELD;
    global value *matrix;
    global real *chain;
    long step;
    int order, padded, origin, at, pending, tasks, chunk, span;
} Work;

INLINE Work work_of(global value *start, Matrix view, global real *chain, Panel p, int steps) {
    Work work = {
        0,         start,   chain,   view.step, p.order, p.padded, p.first / GRAIN * GRAIN, p.first + steps,
        2 * steps, p.tasks, p.chunk, p.span};
    return work;
}

INLINE global value *column_of(Work work, int column) { return work.matrix + column * work.step; }
INLINE global value *beyond(Work work, int name) { return column_of(work, work.order + name); }
INLINE global value *below(Work work, int column) { return column_of(work, column) + work.padded; }

// Spans are counted from the top of the matrix.
INLINE int2 live_spans(Work work) {
    return (int2)((uint)work.origin / (uint)work.span, (uint)(work.padded - 1) / (uint)work.span + 1);
}

INLINE int2 rows_of_task(Work work, int number) {
    int top = (live_spans(work).x + number) * work.span;
    return (int2)(max(top, work.origin), min(top + work.span, work.padded));
}

// Each sum that goes with the border has a run of work-items.
#define RUN (GROUP_SIZE > BORDER ? GROUP_SIZE / BORDER : 1)
#define RUNS (GROUP_SIZE / RUN)

PHASE real4 own_parts(int item, global const value *from, long step, int2 parts, int first, int count) {
    int l = first + item / RUN;
    return TWO_VALUES(spaced_sum(from + l, step, parts.x + item % RUN, l < count ? parts.y : 0, RUN), ZERO);
}

PHASE void keep_total(int item, SHARED value *to, int first, real4 sum) {
    if (item % RUN == 0) to[first + item / RUN] = FIRST_VALUE(sum);
}

// Adds up `count` neighbouring sums, whose parts are `step` apart.
INLINE void gather_totals(global const value *from, long step, int2 parts, int count, SHARED value *to,
                          SHARED real4 *shares) {
    ROLLED_FOR (int first = 0; first < count; first += RUNS) {
        real4 own = own_parts(ITEM_HERE, from, step, parts, first, count);
        keep_total(ITEM_HERE, to, first, run_totals(shares, own, PARTS, RUN));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}
