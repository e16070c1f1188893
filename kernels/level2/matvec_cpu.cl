// Matrix times vector for CPUs. A strip of x or of the sums stays in the cache while ITEM_COLUMNS
// columns at a time stream past it.

typedef struct {
    value x_by_row[SUM_COLUMNS ? STRIP : 1], row_sums[SUM_ROWS ? STRIP : 1];
} Held;

#define WIDE_AT(place) ((WideInMemory *)(place))->whole

// The part of a column that lies in the strip, without a diagonal that needs care.
typedef struct {
    global const stored *start;
    int2 rows;
    value x, sum;
} Column;

INLINE Column open_column(Held *held, global const stored *data, Matrix a, Range strip, long j, value x) {
    Range rows = overlap(stored_rows(a, range(j, j + 1)), strip);
    Column column = {data + column_start(a, j) + strip.from, window(rows, strip.from, STRIP), x, ZERO};
    long diagonal = j - a.shift;
    if ((SYMMETRIC || has_special_diagonal(a)) && rows.from <= diagonal && diagonal < rows.to) {
        int i = (int)(diagonal - strip.from);
        value element = stored_element(data, a, diagonal, j);
        if (SUM_ROWS) held->row_sums[i] = add_product(held->row_sums[i], element, x);
        else column.sum = add_product(ZERO, element, held->x_by_row[i]);
        if (diagonal == rows.from) column.rows.x++;
        else column.rows.y--;
    }
    return column;
}

// Takes `count` columns, a constant, through rows that they all have. Returns where it stopped.
INLINE int add_wides(Held *held, Column *columns, int count, int from, int to) {
    Dot dots[ITEM_COLUMNS];
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
        if (c < count) dots[c] = no_products();
    int i = from;
    for (; i + LANES <= to; i += LANES) {
        wide sums = SUM_ROWS ? WIDE_AT(held->row_sums + i) : WIDE_ZERO;
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
            if (c < count) {
                wide elements = load_wide(columns[c].start + i);
                if (SUM_ROWS) sums = wide_add_product(sums, columns[c].x, elements);
                if (SUM_COLUMNS) add_products(dots + c, elements, WIDE_AT(held->x_by_row + i));
            }
        if (SUM_ROWS) WIDE_AT(held->row_sums + i) = sums;
    }
    if (SUM_COLUMNS && i > from) {
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
            if (c < count) columns[c].sum += total(dots[c], false);
    }
    return i;
}

INLINE void add_rest(Held *held, Column *column, int from, int to) {
    ROLLED_FOR (int i = add_wides(held, column, 1, from, to); i < to; i++) {
        value element = load(column->start + i);
        if (SUM_ROWS) held->row_sums[i] = add_product(held->row_sums[i], element, column->x);
        if (SUM_COLUMNS) column->sum = add_product(column->sum, element, held->x_by_row[i]);
    }
}

KERNEL matvec(MATVEC_PARAMETERS) {
    Share share = share_of(a, splits, span);
    Output out = output(y_data, y, scalars);
    Held held __attribute__((aligned(64)));
    value column_sums[SUM_COLUMNS ? OWNED : 1];
    int owned = SUM_COLUMNS ? (int)(share.columns.to - share.columns.from) : 0;
    for (int j = 0; j < owned; j++) column_sums[j] = ZERO;

    for (long row = share.rows.from; row < share.rows.to; row += STRIP) {
        Range strip = range(row, min(row + STRIP, share.rows.to)),
              across = overlap(share.columns, stored_columns(a, strip));
        int length = (int)(strip.to - row);
        for (int i = 0; i < length; i++) {
            if (SUM_ROWS) held.row_sums[i] = ZERO;
            if (SUM_COLUMNS)
                held.x_by_row[i] = conjugate_if(share.conjugate_columns, vector_element(x_data, x, row + i));
        }

        for (long first = across.from; first < across.to; first += ITEM_COLUMNS) {
            Column columns[ITEM_COLUMNS];
            int count = (int)min(across.to - first, (long)ITEM_COLUMNS), from = 0, to = STRIP;
            ROLLED_FOR (int c = 0; c < count; c++) {
                value factor = SUM_ROWS
                                   ? conjugate_if(share.conjugate_rows, vector_element(x_data, x, first + c))
                                   : ZERO;
                columns[c] = open_column(&held, a_data, a, strip, first + c, factor);
                from = max(from, columns[c].rows.x);
                to = min(to, columns[c].rows.y);
            }
            to = count == ITEM_COLUMNS ? add_wides(&held, columns, ITEM_COLUMNS, from, to) : from;
            ROLLED_FOR (int c = 0; c < count; c++) {
                add_rest(&held, columns + c, columns[c].rows.x, min(from, columns[c].rows.y));
                add_rest(&held, columns + c, to, columns[c].rows.y);
                if (SUM_COLUMNS) column_sums[first + c - share.columns.from] += columns[c].sum;
            }
        }

        for (int i = 0; SUM_ROWS && i < length; i++)
            put_in_vector(out, partials, share.row_split, row + i,
                          conjugate_if(share.conjugate_rows, held.row_sums[i]));
    }

    for (int j = 0; j < owned; j++)
        put_in_vector(out, partials, share.split, share.columns.from + j,
                      conjugate_if(share.conjugate_columns, column_sums[j]));
}
