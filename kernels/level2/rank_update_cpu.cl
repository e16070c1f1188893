// A += alpha x y^T, or alpha x y^H + conj(alpha) y x^H when `terms` is 2, on the stored elements.
// A work-item keeps a strip of the vectors in the cache, and takes it through DEPTH columns.

typedef struct {
    wide x[ITEM_ROWS], y[ITEM_ROWS];
} Held;

typedef struct {
    global stored *start;
    int2 rows;
    value x_factor, y_factor;
} Column;

INLINE wide strip_piece(global const stored *data, Vector v, long row, int r, int2 rows) {
    return wide_conjugate_if(v.conjugated,
                             read_wide(data + v.offset + row * v.stride, v.stride, r * LANES, rows));
}

INLINE wide updated(wide v, const Held *held, Column column, int r, bool has_two_terms) {
    v = wide_add_product(v, column.x_factor, held->x[r]);
    return has_two_terms ? wide_add_product(v, column.y_factor, held->y[r]) : v;
}

INLINE void update_end(const Held *held, Column column, int r, bool has_two_terms) {
    wide old = read_wide(column.start, 1, r * LANES, column.rows);
    write_wide(column.start, 1, r * LANES, column.rows, updated(old, held, column, r, has_two_terms));
}

// `has_two_terms` is a constant. What lies `ahead` is fetched into the cache on the way.
INLINE void update_column(const Held *held, Column column, long ahead, bool has_two_terms) {
    int r = column.rows.x / LANES;
    if (r * LANES < column.rows.x) update_end(held, column, r++, has_two_terms);
    ROLLED_FOR (; (r + 1) * LANES <= column.rows.y; r++) {
        global stored *place = column.start + r * LANES;
        PREFETCH(place + ahead);
        store_wide(place, updated(load_wide(place), held, column, r, has_two_terms));
    }
    if (r * LANES < column.rows.y) update_end(held, column, r, has_two_terms);
}

KERNEL rank_update(global stored *a_data, Matrix a, global const stored *x_data, Vector x,
                   global const stored *y_data, Vector y, real4 scalars, long terms, long strips) {
    uint group = balanced(GROUP, GROUP_COUNT);
    long row = (long)(group % (uint)strips) * STRIP, first = (long)(group / (uint)strips) * DEPTH;
    Range across = overlap(range(first, first + DEPTH), stored_columns(a, range(row, row + STRIP)));
    if (is_empty(across)) return;

    Held held;
    int2 rows = window(stored_rows(a, across), row, STRIP);
    ROLLED_FOR (int r = rows.x / LANES; r * LANES < rows.y; r++) {
        held.x[r] = strip_piece(x_data, x, row, r, rows);
        if (terms == 2) held.y[r] = strip_piece(y_data, y, row, r, rows);
    }

    int columns_ahead = columns_to_fetch_ahead(rows.y - rows.x);
    for (long j = across.from; j < across.to; j++) {
        Column column = {
            a_data + column_start(a, j) + row, window(stored_rows(a, range(j, j + 1)), row, STRIP),
            scaled(ALPHA(scalars), conjugate_if(terms == 2, vector_element(y_data, y, j))), ZERO};
        long ahead = column_start(a, min(j + columns_ahead, a.columns - 1)) - column_start(a, j);
        if (terms == 2) {
            column.y_factor = conjugate_if(true, scaled(ALPHA(scalars), vector_element(x_data, x, j)));
            update_column(&held, column, ahead, true);
        } else {
            update_column(&held, column, ahead, false);
        }
        if (COMPLEX && has(a, HERMITIAN) && row <= j && j < row + STRIP)
            store(column.start + j - row, real_part(load(column.start + j - row)));
    }
}
