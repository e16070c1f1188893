// Matrix times vector when each sum has few terms: narrow bands, and matrices of few columns.
// A work-item forms ITEM_ROWS whole sums.

KERNEL matvec_thin(global const stored *a_data, Matrix a, global const stored *x_data, Vector x,
                   global stored *y_data, Matrix y, real4 scalars) {
    for (int r = 0; r < ITEM_ROWS; r++) {
        long row = ((long)GROUP * ITEM_ROWS + r) * GROUP_SIZE + ITEM;
        if (row >= y.columns) return;
        Range terms = nonzero_columns(a, range(row, row + 1));
        value sum = ZERO;
        _Pragma("unroll 4") for (long column = terms.from; column < terms.to; column++)
            sum = add_product(sum, element(a_data, a, row, column), vector_element(x_data, x, column));
        put(output(y_data, y, scalars), 0, row, sum);
    }
}
