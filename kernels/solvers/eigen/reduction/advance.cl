// Finishes a reflector from the products of x, and finds the next column. Each task works out the same few scalars
// again, and then takes its own rows.

typedef struct {
    // For each column of L: the conjugate of R's element at the head, and its part of R^H x.
    value in_column[2 * DEPTH], in_product[2 * DEPTH];
    value head;
    real squares;
    Rows shares[GROUP_SIZE];
} Common;

// v = factor * x below the head, and w = tau A v - along v.
typedef struct {
    Reflector h;
    real along, next_diagonal;
    value w_at_head;
} Scalars;

// Returns a work-item's parts of the diagonal at the head, of x^H A x, and of A x at the head.
PHASE real4 gather_products(int item, Work work, Step step, SHARED Common *common) {
    int head = step.head, columns = 2 * step.held, from_last = GROUP_SIZE - 1 - item;
    real corner = item == 0 ? real_of(column_of(work, head)[head]) : 0;
    PLAIN_FOR(int j = item - 1; j < columns; j += GROUP_SIZE) {
        value at_head = beyond(work, j < 0 ? HEADS : LEFT + j)[head];
        value dot = spaced_sum(beyond(work, DOTS) + 1 + j, 2 * PANEL, 0, step.bands, 1);
        if (j < 0) {
            common->squares = real_of(dot);
            common->head = at_head;
        } else {
            common->in_column[j ^ 1] = conjugate(at_head);
            common->in_product[j ^ 1] = dot;
        }
    }
    int2 sums = sums_for(step, head);
    value product = ZERO;
    real form = 0;
    PLAIN_FOR(int part = from_last; part < max(sums.y - sums.x, step.tiles); part += GROUP_SIZE) {
        product += sums.x + part < sums.y ? beyond(work, min(sums.x + part, sums.y - 1))[head] : ZERO;
        form += part < step.tiles ? real_of(beyond(work, FORMS)[min(part, step.tiles - 1)]) : 0;
    }
    return (real4)(corner, form, (real2)product);
}

// Its parts of what the panel takes from those three.
PHASE real4 panel_terms(int item, Step step, SHARED Common *common) {
    real4 terms = 0;
    PLAIN_FOR(int j = item; j < 2 * step.held; j += GROUP_SIZE) {
        value left = conjugate(common->in_column[j ^ 1]), dot = common->in_product[j];
        terms += (real4)(real_of(times(left, common->in_column[j])),
                         real_of(times(conjugate(common->in_product[j ^ 1]), dot)), (real2)times(left, dot));
    }
    return terms;
}

PHASE void find_scalars(Scalars *s, value head, real squares, real4 totals) {
#if COMPLEX
    value product = totals.zw;
#else
    value product = totals.z;
#endif
    real corner = totals.x, form = totals.y;
    s->h = safe_reflector(head, squares);
    product = times(s->h.factor, product);
    s->along = squared(s->h.tau) / 2 * (corner + 2 * real_of(product) + squared(s->h.factor) * form);
    s->w_at_head = add_product(-s->along * ONE, s->h.tau, corner * ONE + product);
    s->next_diagonal = corner - 2 * real_of(s->w_at_head);
}

PHASE void finish_rows(int item, Work work, Step step, int top, const Scalars *s, SHARED Common *common) {
    if (item >= ABREAST) return;
    int head = step.head, pair = 2 * step.held;
    int2 live = (int2)(head + 1, step.order);
    for (int r = 0, row = top + item * LANES; r < HELD; r++, row += LANES) {
        wide x = load_wide(beyond(work, X) + row), column, product;
        pool_rows(item, common->shares, r, &column, &product);
        wide v = wide_add_product(WIDE_ZERO, s->h.factor, x);
        wide a_v = wide_add_product(column, s->h.factor, product);
        wide w = only_in(live, row, wide_add_product(-s->along * v, s->h.tau, a_v));
        wide next = wide_add_product(column - w, -conjugate(s->w_at_head), v);
        store_wide(column_of(work, head - 1) + row, v);
        store_wide(beyond(work, LEFT + pair) + row, v);
        store_wide(beyond(work, LEFT + pair + 1) + row, w);
        store_wide(beyond(work, RIGHT + pair) + row, w);
        store_wide(beyond(work, RIGHT + pair + 1) + row, v);
        store_wide(beyond(work, X) + row, only_in(live + (int2)(1, 0), row, next));
        if ((uint)(live.x - row) < LANES)
            beyond(work, HEADS)[live.x] = sum_of_lanes(only_in((int2)(live.x, live.x + 1), row, next));
    }
}

PHASE void put_scalars(int item, Work work, Step step, const Scalars *s, global real *diagonal,
                       global real *beside) {
    if (item != 0) return;
    beyond(work, TAUS)[step.head - 1] = s->h.tau;
    beside[step.head - 1] = s->h.beta;
    diagonal[step.head] = s->next_diagonal;
}

STAGE void advance_rows(Work work, Step step, int2 rows, global real *diagonal, global real *beside,
                        SHARED Common *common, SHARED real4 *shares) {
    real4 own = gather_products(ITEM_HERE, work, step, common);
    barrier(CLK_LOCAL_MEM_FENCE);
    real4 totals = group_totals(shares, own - panel_terms(ITEM_HERE, step, common));
    Scalars s;
    find_scalars(&s, common->head, common->squares, totals);
    put_scalars(ITEM_HERE + rows.x - step.origin, work, step, &s, diagonal, beside);
    Summands summands = {0,
                         column_of(work, step.head),
                         0,
                         beyond(work, LEFT),
                         common->in_column,
                         common->in_product,
                         work.step,
                         0,
                         2 * step.held};
    ROLLED_FOR (int top = rows.x; top < rows.y; top += ROWS_AT_ONCE) {
        int2 sums = sums_for(step, min(top, step.order - 1));
        summands.parts = beyond(work, sums.x);
        summands.part_count = sums.y - sums.x;
        sum_rows(ITEM_HERE, &summands, top, common->shares);
        barrier(CLK_LOCAL_MEM_FENCE);
        finish_rows(ITEM_HERE, work, step, top, &s, common);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
