// Matrix times vector, element by element, in one launch whatever the structure. It serves sums of few
// terms, as in narrow bands, and matrices too small to repay a second launch.
// A work-item takes part in ITEM_ROWS sums, and reads DEPTH terms before it adds any.

KERNEL matvec_thin(global const stored *a_data, Matrix a, global const stored *x_data, Vector x,
                   global stored *y_data, Matrix y, real4 scalars, long sharer_count) {
    local value shares[GROUP_SIZE];
    Sharers sharers = sharers_of((int)sharer_count, has(a, TRANSPOSED));
    for (int r = 0; r < ITEM_ROWS; r++) {
        long row = ((long)GROUP * ITEM_ROWS + r) * sharers.abreast + sharers.sum;
        if (CPU_STYLE && row >= y.columns) return;
        Range terms = row < y.columns ? nonzero_columns(a, range(row, row + 1)) : range(0, 0);

        value sum = ZERO;
        for (long first = terms.from + sharers.own; first < terms.to; first += DEPTH * sharers.count) {
            value elements[DEPTH], factors[DEPTH];
            UNROLLED_FOR (int k = 0; k < DEPTH; k++) {
                long column = first + k * sharers.count;
                elements[k] = column < terms.to ? element(a_data, a, row, column) : ZERO;
                factors[k] = column < terms.to ? vector_element(x_data, x, column) : ZERO;
            }
            UNROLLED_FOR (int k = 0; k < DEPTH; k++) sum = add_product(sum, elements[k], factors[k]);
        }
        sum = pooled(sharers, shares, sum);
        if (row < y.columns && sharers.own == 0) put(output(y_data, y, scalars), 0, row, sum);
    }
}
