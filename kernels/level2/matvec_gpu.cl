// Matrix times vector for GPUs. A work-item holds ITEM_ROWS x ITEM_COLUMNS elements of a tile, and
// its neighbours hold the neighbouring rows. WIDTH is one element and DEPTH is 1.

#define COLUMN_PLACE(c) (ITEM_COLUMN * ITEM_COLUMNS + (c))

typedef struct {
    value x_by_row[ITEM_ROWS], x_by_column[ITEM_COLUMNS];
    value row_sums[ITEM_ROWS], column_sums[ITEM_COLUMNS];
} Held;

INLINE value x_or_zero(global const stored *data, Vector x, long i, long end, bool conjugate) {
    return i < end ? conjugate_if(conjugate, vector_element(data, x, i)) : ZERO;
}

INLINE void add_element(Held *held, int r, int c, value element, bool on_diagonal, bool is_real) {
    if (SUM_ROWS) held->row_sums[r] = add_term(held->row_sums[r], element, is_real, held->x_by_column[c]);
    if (SYMMETRIC && on_diagonal) return;
    if (SUM_COLUMNS)
        held->column_sums[c] = add_term(held->column_sums[c], element, is_real, held->x_by_row[r]);
}

// Every load is issued before the first is needed.
INLINE void add_plain_tile(Held *held, global const stored *data, Matrix a, long row, long column) {
    value tile[ITEM_COLUMNS][ITEM_ROWS];
    column += COLUMN_PLACE(0);
    global const stored *start = data + column_start(a, column) + row + ITEM_ROW;
    long step = a.step + a.curve * column;
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++, start += step, step += a.curve)
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) tile[c][r] = load(start + r * GROUP_ROWS);
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) add_element(held, r, c, tile[c][r], false, false);
}

// Missing elements are skipped, not taken as zeros, so that an infinity in x stays out of their sums.
INLINE void add_edge_tile(Held *held, global const stored *data, Matrix a, long row, long column,
                          Share share) {
    column += COLUMN_PLACE(0);
    int rows = window(share.rows, row, STRIP).y, columns = window(share.columns, column, ITEM_COLUMNS).y;
    // Work-items count diagonals from their first element, which keeps the tests in 32 bits.
    long corner = row + ITEM_ROW - column + a.shift, far = STRIP + ITEM_COLUMNS;
    int highest = (int)clamp(-a.above - corner, -far, far), lowest = (int)clamp(a.below - corner, -far, far);
    int zero_at = (int)clamp(-corner, -far, far);
#define DIAGONAL(r, c) ((r) * GROUP_ROWS - (c))
#define EXISTS(r, c) \
    (STRIP_PLACE(r) < rows && (c) < columns && highest <= DIAGONAL(r, c) && DIAGONAL(r, c) <= lowest)

    value tile[ITEM_COLUMNS][ITEM_ROWS];
    global const stored *start = data + column_start(a, column) + row + ITEM_ROW;
    long step = a.step + a.curve * column;
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++, start += step, step += a.curve)
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++)
            tile[c][r] = EXISTS(r, c) && !(DIAGONAL(r, c) == zero_at && has(a, UNIT_DIAGONAL))
                             ? load(start + r * GROUP_ROWS)
                             : ONE;
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) {
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
            bool on_diagonal = DIAGONAL(r, c) == zero_at;
            value element = on_diagonal && has(a, HERMITIAN) ? real_part(tile[c][r]) : tile[c][r];
            if (EXISTS(r, c))
                add_element(held, r, c, element, on_diagonal, on_diagonal && has_special_diagonal(a));
        }
    }
}

// Adds up what the work-items of each row hold, and starts their sums again.
INLINE void put_row_sums(Held *held, local value *exchange, Output y, global value *partials, Share share,
                         long row) {
    UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
        exchange[ITEM_COLUMN * STRIP + STRIP_PLACE(r)] = held->row_sums[r];
        held->row_sums[r] = ZERO;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = ITEM; i < STRIP && row + i < share.rows.to; i += GROUP_SIZE) {
        value sum = exchange[i];
        UNROLLED_FOR (int other = 1; other < GROUP_COLUMNS; other++) sum += exchange[other * STRIP + i];
        put_in_vector(y, partials, share.row_split, row + i, conjugate_if(share.conjugate_rows, sum));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// The extra element in each line of `exchange` keeps the readers in different banks.
INLINE void put_column_sums(Held *held, local value *exchange, Output y, global value *partials,
                            Share share) {
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
        exchange[COLUMN_PLACE(c) * (GROUP_ROWS + 1) + ITEM_ROW] = held->column_sums[c];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = ITEM; j < TILE_COLUMNS && share.columns.from + j < share.columns.to; j += GROUP_SIZE) {
        value sum = ZERO;
        for (int other = 0; other < GROUP_ROWS; other++) sum += exchange[j * (GROUP_ROWS + 1) + other];
        put_in_vector(y, partials, share.split, share.columns.from + j,
                      conjugate_if(share.conjugate_columns, sum));
    }
}

// The order of the sum does not depend on which group came last.
INLINE void put_totals(local value *exchange, Output y, global const value *partials, long splits,
                       Range owned) {
    Sharers sharers = sharers_of(max(GROUP_SIZE / OWNED, 1), false);
    for (int first = 0; first < OWNED; first += sharers.abreast) {
        long i = owned.from + first + sharers.sum;
        value sum = ZERO;
        if (i < owned.to) {
            EIGHTFOLD_FOR (int s = sharers.own; s < (int)splits; s += sharers.count)
                sum += partials[s * y.matrix.columns + i];
        }
        sum = pooled(sharers, exchange, sum);
        if (i < owned.to && sharers.own == 0) put(y, 0, i, sum);
    }
}

#define ROW_EXCHANGE (SUM_ROWS * GROUP_COLUMNS * STRIP)
#define COLUMN_EXCHANGE (SUM_COLUMNS * TILE_COLUMNS * (GROUP_ROWS + 1))

KERNEL matvec(MATVEC_PARAMETERS) {
    local value exchange[ROW_EXCHANGE > COLUMN_EXCHANGE ? ROW_EXCHANGE : COLUMN_EXCHANGE];
    Share share = share_of(a, splits, span);
    Output out = output(y_data, y, scalars);
    long row = share.rows.from, column = share.columns.from;
    Held held;
    UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) held.row_sums[r] = ZERO;
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) held.column_sums[c] = ZERO;

#if SYMMETRIC
    // Rows outside the triangle need only their zeros.
    Range walk = share.rows;
    share.rows = overlap(walk, stored_rows(a, share.columns));
    for (long i = walk.from + ITEM; i < walk.to; i += GROUP_SIZE)
        if (i < share.rows.from || i >= share.rows.to) put_in_vector(out, partials, share.row_split, i, ZERO);
    row = share.rows.from;
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
        held.x_by_column[c] =
            x_or_zero(x_data, x, column + COLUMN_PLACE(c), share.columns.to, share.conjugate_rows);
#endif

    while (row < share.rows.to && column < share.columns.to) {
#if SUM_COLUMNS
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++)
            held.x_by_row[r] =
                x_or_zero(x_data, x, row + STRIP_PLACE(r), share.rows.to, share.conjugate_columns);
#else
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
            held.x_by_column[c] =
                x_or_zero(x_data, x, column + COLUMN_PLACE(c), share.columns.to, share.conjugate_rows);
#endif
        // A symmetric tile must not even touch the diagonal, which counts only once.
        Range rows = range(row, row + STRIP), columns = range(column, column + TILE_COLUMNS);
        bool inside =
            rows.to <= share.rows.to && columns.to <= share.columns.to && is_plain(a, rows, columns);
        if (SYMMETRIC && !is_empty(overlap(rows, columns))) inside = false;
        if (inside) add_plain_tile(&held, a_data, a, row, column);
        else add_edge_tile(&held, a_data, a, row, column, share);

        if (SYMMETRIC) put_row_sums(&held, exchange, out, partials, share, row);
        if (SUM_COLUMNS) row += STRIP;
        else column += TILE_COLUMNS;
    }

    if (SUM_COLUMNS) put_column_sums(&held, exchange, out, partials, share);
    else put_row_sums(&held, exchange, out, partials, share, row);

#if LAST_GROUP_FINISHES && !SYMMETRIC
    if (arrivals && arrives_last(arrivals + share.block, (uint)splits, (local int *)exchange))
        put_totals(exchange, out, partials, splits, SUM_COLUMNS ? share.columns : share.rows);
#endif
}
