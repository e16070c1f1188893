// Finishes a reflector from the products of x, and finds the next column. Each group works out the same few scalars
// again, and then takes `span` rows: ABREAST work-items side by side, whose sums the others share.

#define ABREAST SMALLER(GROUP_SIZE, 32)
#define SHARERS (GROUP_SIZE / ABREAST)
#define HELD (CPU_STYLE ? ITEM_ROWS : 1)

// Of some rows: the column at the head, and A x, both with the panel taken off.
typedef struct {
    wide column[HELD], product[HELD];
} Rows;

typedef struct {
    // x^H x and then L^H x, and the conjugate of R's row at the head.
    value dots[2 * DEPTH], head_row[2 * DEPTH];
    real4 totals[GROUP_SIZE];
    Rows shares[GROUP_SIZE];
} Common;

// v = factor * x below the head, and w = tau A v - along v.
typedef struct {
    Reflector h;
    real along, next_diagonal;
    value w_at_head;
} Scalars;

// Returns a work-item's parts of the diagonal at the head, of x^H A x, and of A x at the head.
PHASE real4 gather_products(int item, Work work, Step step, local Common *common) {
    int head = (int)step.head, columns = 2 * (int)step.held;
    real corner = item == 0 ? real_of(column_of(work, head)[head]) : 0, form = 0;
    value product = ZERO;
    for (int group = item; group < groups_in(step); group += GROUP_SIZE)
        form += real_of(beyond(work, FORMS)[group]);
    for (int part = item; part <= (int)step.tiles; part += GROUP_SIZE)
        product += beyond(work, SUMS + part)[head];
    for (int j = item; j <= columns; j += GROUP_SIZE) {
        value dot = ZERO;
        for (int part = 0; part < (int)step.tiles; part++) dot += beyond(work, DOTS)[part * 2 * PANEL + j];
        common->dots[j] = dot;
        if (j < columns) common->head_row[j] = conjugate(beyond(work, LEFT + (j ^ 1))[head]);
    }
    return (real4)(corner, form, (real2)product);
}

// Its parts of what the panel takes from those three.
PHASE real4 panel_terms(int item, Step step, local Common *common) {
    real4 terms = 0;
    for (int j = item; j < 2 * (int)step.held; j += GROUP_SIZE) {
        value left = conjugate(common->head_row[j ^ 1]), dot = common->dots[1 + (j ^ 1)];
        terms += (real4)(real_of(times(left, common->head_row[j])),
                         real_of(times(conjugate(common->dots[1 + j]), dot)), (real2)times(left, dot));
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

PHASE void sum_rows(int item, Work work, Step step, int first, local Common *common) {
    int row = first + item % ABREAST * LANES, sharer = item / ABREAST;
    Rows own;
    UNROLLED_FOR (int r = 0; r < HELD; r++) {
        own.column[r] = sharer == 0 ? load_wide(column_of(work, step.head) + row + r * LANES) : WIDE_ZERO;
        own.product[r] = WIDE_ZERO;
    }
    for (int part = sharer; part <= (int)step.tiles; part += SHARERS)
        UNROLLED_FOR (int r = 0; r < HELD; r++)
            own.product[r] += load_wide(beyond(work, SUMS + part) + row + r * LANES);
    for (int j = sharer; j < 2 * (int)step.held; j += SHARERS) {
        UNROLLED_FOR (int r = 0; r < HELD; r++) {
            wide left = load_wide(beyond(work, LEFT + j) + row + r * LANES);
            own.column[r] = wide_add_product(own.column[r], -common->head_row[j], left);
            own.product[r] = wide_add_product(own.product[r], -common->dots[1 + (j ^ 1)], left);
        }
    }
    common->shares[item] = own;
}

PHASE void finish_rows(int item, Work work, Step step, int first, const Scalars *s, local Common *common) {
    if (item >= ABREAST) return;
    int head = (int)step.head, pair = 2 * (int)step.held;
    int2 live = (int2)(head + 1, (int)step.order);
    for (int r = 0, row = first + item * LANES; r < HELD; r++, row += LANES) {
        wide column = WIDE_ZERO, product = WIDE_ZERO;
        for (int other = 0; other < GROUP_SIZE; other += ABREAST) {
            column += common->shares[item + other].column[r];
            product += common->shares[item + other].product[r];
        }
        wide v = wide_add_product(WIDE_ZERO, s->h.factor, load_wide(beyond(work, X) + row));
        wide a_v = wide_add_product(column, s->h.factor, product);
        wide w = only_in(live, row, wide_add_product(-s->along * v, s->h.tau, a_v));
        Lanes next = {wide_add_product(column - w, -conjugate(s->w_at_head), v)};
        store_wide(column_of(work, head - 1) + row, v);
        store_wide(beyond(work, LEFT + pair) + row, v);
        store_wide(beyond(work, LEFT + pair + 1) + row, w);
        store_wide(beyond(work, RIGHT + pair) + row, w);
        store_wide(beyond(work, RIGHT + pair + 1) + row, v);
        store_wide(beyond(work, X) + row, only_in(live + (int2)(1, 0), row, next.whole));
        if ((uint)(live.x - row) < LANES) beyond(work, HEADS)[live.x] = next.lane[live.x - row];
    }
}

STAGE void advance_rows(Work work, Step step, int2 rows, global real *diagonal, global real *beside,
                        local Common *common) {
    real4 own = gather_products(ITEM_HERE, work, step, common);
    barrier(CLK_LOCAL_MEM_FENCE);
    real4 totals = group_totals(common->totals, own - panel_terms(ITEM_HERE, step, common));
    Scalars s;
    find_scalars(&s, beyond(work, HEADS)[step.head], real_of(common->dots[0]), totals);
    for (int first = rows.x; first < rows.y; first += ABREAST * HELD * LANES) {
        sum_rows(ITEM_HERE, work, step, first, common);
        barrier(CLK_LOCAL_MEM_FENCE);
        finish_rows(ITEM_HERE, work, step, first, &s, common);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (ITEM_HERE != 0 || rows.x != step.origin) return;
    beyond(work, TAUS)[step.head - 1] = s.h.tau;
    beside[step.head - 1] = s.h.beta;
    diagonal[step.head] = s.next_diagonal;
}

KERNEL advance(STACK(value, work), Step step, STACK(real, diagonal), STACK(real, beside), long span) {
    local Common common;
    Range all = range(step.origin, work_view.rows);
    uint groups = pieces_in(all, span), index = GROUP / groups;
    Range own = piece(all, GROUP % groups, span);
    advance_rows(work_of(START_OF(work, index), work_view), step, (int2)((int)own.from, (int)own.to),
                 START_OF(diagonal, index), START_OF(beside, index), &common);
}

#if CPU_STYLE
// All the steps of a panel, up to the head at `end`, for a core that has a matrix to itself.
KERNEL reduce_panel(STACK(value, work), Step first, STACK(real, diagonal), STACK(real, beside), long end) {
    local Common common;
    Work work = work_of(START_OF(work, GROUP), work_view);
    ROLLED_FOR (Step step = first; step.head < end; step.head++, step.held++) {
        step.origin = step.head / GRAIN * GRAIN;
        ROLLED_FOR (int group = 0; group < groups_in(step); group++) multiply_tile(work, step, group, 0, 0);
        advance_rows(work, step, (int2)((int)step.origin, (int)work.rows), START_OF(diagonal, GROUP),
                     START_OF(beside, GROUP), &common);
    }
}
#endif
