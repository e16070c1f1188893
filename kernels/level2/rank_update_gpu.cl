// A += alpha x y^T, or alpha x y^H + conj(alpha) y x^H when `terms` is 2, on the stored elements.
// A group holds a strip of x, and takes it through DEPTH tiles of columns. If y has no buffer, it is in x's.

#define TILE_COLUMNS (GROUP_COLUMNS * ITEM_COLUMNS)

INLINE void read_strip(wide *strip, global const stored *data, Vector v, long row) {
    int2 present = window(range(0, v.length), row, STRIP);
    UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++)
        strip[r] = wide_conjugate_if(
            v.conjugated, read_wide(data + v.offset + row * v.stride, v.stride, STRIP_PLACE(r), present));
}

KERNEL rank_update(global stored *a_data, Matrix a, global const stored *x_data, Vector x,
                   global const stored *y_data, Vector y, real4 scalars, long terms, long strips) {
    long row = (long)(GROUP % (uint)strips) * STRIP,
         first = (long)(GROUP / (uint)strips) * DEPTH * TILE_COLUMNS;
    Range across =
        overlap(range(first, first + DEPTH * TILE_COLUMNS), stored_columns(a, range(row, row + STRIP)));
    if (is_empty(across)) return;
    if (!y_data) y_data = x_data;

    wide xs[ITEM_ROWS], ys[ITEM_ROWS];
    read_strip(xs, x_data, x, row);
    if (terms == 2) read_strip(ys, y_data, y, row);

    for (long column = across.from + ITEM_COLUMN * ITEM_COLUMNS; column < across.to; column += TILE_COLUMNS) {
        wide tile[ITEM_COLUMNS][ITEM_ROWS];
        int2 present[ITEM_COLUMNS];
        value x_factors[ITEM_COLUMNS], y_factors[ITEM_COLUMNS];
        // Every load is issued before the first store.
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) {
            long j = min(column + c, across.to - 1);
            present[c] = j == column + c ? window(stored_rows(a, range(j, j + 1)), row, STRIP) : (int2)0;
            x_factors[c] = scaled(ALPHA(scalars), conjugate_if(terms == 2, vector_element(y_data, y, j)));
            y_factors[c] =
                terms == 2 ? conjugate_if(true, scaled(ALPHA(scalars), vector_element(x_data, x, j))) : ZERO;
            UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++)
                tile[c][r] = read_wide(a_data + column_start(a, j) + row, 1, STRIP_PLACE(r), present[c]);
        }
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) {
            global stored *start = a_data + column_start(a, column + c) + row;
            long diagonal = has(a, HERMITIAN) ? column + c - row : -1;
            UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
                wide sum = wide_add_product(tile[c][r], x_factors[c], xs[r]);
                if (terms == 2) sum = wide_add_product(sum, y_factors[c], ys[r]);
                write_wide(start, 1, STRIP_PLACE(r), present[c],
                           with_real_lane(sum, diagonal - STRIP_PLACE(r)));
            }
        }
    }
}
