// The second stage of a step. A task takes a span of rows of the two new columns of L, and as many elements of the row.

typedef struct {
    // R times the conjugate of the row, and R's next column.
    value in_product[BORDER], in_column[BORDER];
    Rows shares[GROUP_SIZE];
} ForRow;

PHASE void load_next_column(int item, Work work, SHARED ForRow *common) {
    for (int l = GROUP_SIZE - 1 - item; l < work.pending + 2; l += GROUP_SIZE)
        common->in_column[l] = below(work, work.at + 1)[l];
}

PHASE void clear_row(int item, Work work, int2 rows, SHARED ForRow *common, Reflector *h) {
    int own = work.pending + 1, from_last = GROUP_SIZE - 1 - item;
    *h = safe_reflector(common->in_column[own], real_of(common->in_product[own]));
    ROLLED_FOR (int j = max(rows.x, work.at + 2) + from_last; j < min(rows.y, work.order); j += GROUP_SIZE)
        column_of(work, j)[work.at] = below(work, j)[own] = times(h->factor, below(work, j)[own]);
    if (item != 0 || rows.x != work.origin) return;
    beyond(work, RIGHT_TAUS)[work.at] = h->tau;
    work.chain[2 * work.at + 1] = h->beta;
}

// Makes x and its head of a column that is up to date.
INLINE void put_column(Work work, int at, int row, wide column) {
    store_wide(beyond(work, X) + row, only_in((int2)(at + 1, work.order), row, column));
    if ((uint)(at - row) < LANES)
        beyond(work, HEADS)[at] = sum_of_lanes(only_in((int2)(at, at + 1), row, column));
}

PHASE void finish_rows(int item, Work work, int top, value factor, const Reflector *h,
                       SHARED ForRow *common) {
    if (item >= ABREAST) return;
    int2 live = (int2)(work.at + 1, work.order);
    ROLLED_FOR (int r = 0, row = top + item * LANES; r < HELD; r++, row += LANES) {
        wide x = load_wide(beyond(work, X) + row), column, product;
        pool_rows(item, common->shares, r, &column, &product);
        wide u = wide_add_product(WIDE_ZERO, factor, x);
        column = wide_add_product(column, -common->in_column[work.pending], u);
        product = wide_add_product(product, -common->in_product[work.pending], u);
        wide along = wide_add_product(column, conjugate(h->factor), product);
        wide change = only_in(live, row, wide_add_product(WIDE_ZERO, conjugate(h->tau), along));
        write_wide(column_of(work, work.at), 1, row, live, u);
        store_wide(beyond(work, LEFT + work.pending) + row, u);
        store_wide(beyond(work, LEFT + work.pending + 1) + row, change);
        put_column(work, work.at + 1, row, column - change);
    }
}

PHASE real4 own_dot(int item, Work work, int2 rows, int first, int count) {
    int l = first + item / RUN;
    Dot dot = no_products();
    ROLLED_FOR (int row = rows.x + item % RUN * LANES; row < (l < count ? rows.y : 0); row += RUN * LANES)
        add_products(&dot, load_wide(beyond(work, X) + row), load_wide(beyond(work, X + l) + row));
    return TWO_VALUES(total(dot, true), ZERO);
}

PHASE void put_dot(int item, Work work, int2 rows, int first, real4 dot) {
    if (item % RUN == 0)
        beyond(work, DOTS)[(uint)rows.x / (uint)work.span * BORDER + first + item / RUN] = FIRST_VALUE(dot);
}

// These rows' parts of x^H x, and of x^H L for so many `terms`.
STAGE void put_dots(Work work, int2 rows, int terms, SHARED real4 *shares) {
    ROLLED_FOR (int first = 0; first <= terms; first += RUNS) {
        real4 own = own_dot(ITEM_HERE, work, rows, first, terms + 1);
        put_dot(ITEM_HERE, work, rows, first, run_totals(shares, own, PARTS, RUN));
    }
}

STAGE void reflect_row(Work work, int2 rows, SHARED ForRow *common, SHARED real4 *shares) {
    value factor = beyond(work, FACTORS)[work.at];
    load_next_column(ITEM_HERE, work, common);
    gather_totals(below(work, work.order + SUMS), work.step, (int2)(0, work.tasks), work.pending + 2,
                  common->in_product, shares);
    Reflector h;
    clear_row(ITEM_HERE, work, rows, common, &h);
    Summands summands = {0,
                         column_of(work, work.at + 1),
                         beyond(work, SUMS),
                         beyond(work, LEFT),
                         common->in_column,
                         common->in_product,
                         work.step,
                         work.tasks,
                         work.pending};
    ROLLED_FOR (int top = rows.x; top < rows.y; top += ROWS_AT_ONCE) {
        sum_rows(ITEM_HERE, &summands, top, common->shares);
        barrier(CLK_LOCAL_MEM_FENCE);
        finish_rows(ITEM_HERE, work, top, factor, &h, common);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    put_dots(work, rows, (work.pending + 2) % BORDER, shares);
}
