// Matrix times vector for CPUs. A strip of x or of the sums stays in the cache while ITEM_COLUMNS
// columns at a time stream past it.

typedef union {
    wide wides[ITEM_ROWS];
    value elements[STRIP];
} Strip;

typedef struct {
    Strip x_by_row, row_sums;
} Held;

// The part of a column that lies in the strip, without a diagonal that needs care.
typedef struct {
    global const stored *start;
    int2 rows;
    value x, sum;
} Column;

// Up to ITEM_COLUMNS neighbours, with the rows that any of them has, and that all of them have.
typedef struct {
    Column columns[ITEM_COLUMNS];
    int count;
    int2 any, all;
} Bundle;

INLINE void add_diagonal(Held *held, Column *column, global const stored *data, Matrix a, long row, long j) {
    long i = j - a.shift - row;
    if (i < column->rows.x || i >= column->rows.y) return;
    value element = stored_element(data, a, row + i, j);
    bool is_real = has_special_diagonal(a);
    if (SUM_ROWS)
        held->row_sums.elements[i] = add_term(held->row_sums.elements[i], element, is_real, column->x);
    else column->sum = add_term(ZERO, element, is_real, held->x_by_row.elements[i]);
    if (i == column->rows.x) column->rows.x++;
    else column->rows.y--;
}

INLINE void open_bundle(Bundle *bundle, Held *held, global const stored *a_data, Matrix a,
                        global const stored *x_data, Vector x, Range strip, Range columns) {
    int length = (int)(strip.to - strip.from);
    bool is_ragged = SYMMETRIC || !is_plain(a, strip, columns);
    bundle->count = (int)(columns.to - columns.from);
    bundle->all = (int2)(0, length);
    bundle->any = is_ragged ? bundle->all.yx : bundle->all;
    ROLLED_FOR (int c = 0; c < bundle->count; c++) {
        long j = columns.from + c;
        Column column = {a_data + column_start(a, j) + strip.from, (int2)(0, length),
                         SUM_ROWS ? vector_element(x_data, x, j) : ZERO, ZERO};
        if (is_ragged) {
            column.rows = window(stored_rows(a, range(j, j + 1)), strip.from, length);
            if (SYMMETRIC || has_special_diagonal(a)) add_diagonal(held, &column, a_data, a, strip.from, j);
            bundle->any = (int2)(min(bundle->any.x, column.rows.x), max(bundle->any.y, column.rows.y));
            bundle->all = (int2)(max(bundle->all.x, column.rows.x), min(bundle->all.y, column.rows.y));
        }
        bundle->columns[c] = column;
    }
}

// How a bundle is read. Long columns are streams, which the processor fetches by itself. Short ones
// end too soon for that, and fetch what lies `ahead`. Ragged ones lack some of a vector's rows.
enum { STREAMING, SHORT, RAGGED };

// Takes the columns through the r-th vector of the strip. `way` is a constant.
INLINE void add_wides(Held *held, const Bundle *bundle, Dot *dots, int r, long ahead, int way) {
    wide sums = SUM_ROWS ? held->row_sums.wides[r] : WIDE_ZERO,
         xs = SUM_COLUMNS ? held->x_by_row.wides[r] : WIDE_ZERO;
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) {
        if (way != STREAMING && c >= bundle->count) continue;
        Column column = bundle->columns[c];
        if (way != STREAMING) PREFETCH(column.start + r * LANES + ahead);
        if (way == RAGGED) {
            // A missing element is not a zero, which an infinity would turn into NaN.
            Mask present = lanes_within(column.rows - r * LANES);
            wide elements = read_wide(column.start, 1, r * LANES, column.rows);
            sums = present ? wide_add_product(sums, column.x, elements) : sums;
            add_products(dots + c, elements, present ? xs : WIDE_ZERO);
        } else {
            wide elements = load_wide(column.start + r * LANES);
            sums = wide_add_product(sums, column.x, elements);
            add_products(dots + c, elements, xs);
        }
    }
    if (SUM_ROWS) held->row_sums.wides[r] = sums;
}

INLINE void add_bundle(Held *held, const Bundle *bundle, value *column_sums, long ahead) {
    Dot dots[ITEM_COLUMNS];
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) dots[c] = no_products();
    int2 whole = (bundle->all + (int2)(LANES - 1, 0)) / LANES;
    ROLLED_FOR (int r = bundle->any.x / LANES; r * LANES < bundle->any.y; r++) {
        if (r == whole.x && bundle->count == ITEM_COLUMNS && whole.y - whole.x >= FETCH_AHEAD / LANES) {
            ROLLED_FOR (; r < whole.y; r++) add_wides(held, bundle, dots, r, ahead, STREAMING);
        } else if (r == whole.x) {
            ROLLED_FOR (; r < whole.y; r++) add_wides(held, bundle, dots, r, ahead, SHORT);
        }
        if (r * LANES < bundle->any.y) add_wides(held, bundle, dots, r, ahead, RAGGED);
    }
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
        if (SUM_COLUMNS && c < bundle->count)
            column_sums[c] += bundle->columns[c].sum + total(dots[c], false);
}

KERNEL matvec(MATVEC_PARAMETERS) {
    Share share = share_of(a, splits, span);
    Output out = output(y_data, y, scalars);
    Vector x_for_rows = x;
    x_for_rows.conjugated ^= share.conjugate_rows;
    Held held;
    value column_sums[SUM_COLUMNS ? OWNED : 1];
    int owned = SUM_COLUMNS ? (int)(share.columns.to - share.columns.from) : 0;
    for (int j = 0; j < owned; j++) column_sums[j] = ZERO;

    for (long row = share.rows.from; row < share.rows.to; row += STRIP) {
        Range strip = range(row, min(row + STRIP, share.rows.to)),
              across = overlap(share.columns, stored_columns(a, strip));
        int length = (int)(strip.to - row);
        ROLLED_FOR (int r = 0; r * LANES < length; r++) {
            if (SUM_ROWS) held.row_sums.wides[r] = WIDE_ZERO;
            if (SUM_COLUMNS)
                held.x_by_row.wides[r] = wide_conjugate_if(
                    share.conjugate_columns != (bool)x.conjugated,
                    read_wide(x_data + x.offset + row * x.stride, x.stride, r * LANES, (int2)(0, length)));
        }

        int height = (int)min(a.below + a.above + 1, (long)length),
            columns_ahead = height < FETCH_AHEAD ? max(columns_to_fetch_ahead(height), ITEM_COLUMNS) : 0;
        for (long first = across.from; first < across.to; first += ITEM_COLUMNS) {
            Bundle bundle;
            open_bundle(&bundle, &held, a_data, a, x_data, x_for_rows, strip,
                        range(first, min(first + ITEM_COLUMNS, across.to)));
            add_bundle(&held, &bundle, column_sums + (SUM_COLUMNS ? first - share.columns.from : 0),
                       column_start(a, first + columns_ahead) - column_start(a, first));
        }

        ROLLED_FOR (int i = 0; SUM_ROWS && i < length; i += LANES)
            put_wide_in_vector(out, partials, share.row_split, row + i, length - i,
                               wide_conjugate_if(share.conjugate_rows, held.row_sums.wides[i / LANES]));
    }

    for (int j = 0; j < owned; j++)
        put_in_vector(out, partials, share.split, share.columns.from + j,
                      conjugate_if(share.conjugate_columns, column_sums[j]));
}
