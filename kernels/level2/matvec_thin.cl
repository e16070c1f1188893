// Matrix times vector, element by element, in one launch whatever the structure. It serves sums of few
// terms, as in narrow bands, and matrices too small to repay a second launch.
// A work-item takes part in ITEM_ROWS sums, and reads DEPTH terms before it adds any.

// `has_strides` is a constant, and promises that every term is simply the one in memory.
INLINE value share_of_sum(global const stored *a_data, Matrix a, global const stored *x_data, Vector x,
                          long row, Range terms, Sharers sharers, bool has_strides) {
    value sum = ZERO;
    for (long first = terms.from + sharers.own; first < terms.to; first += DEPTH * sharers.count) {
        Strided line = strided(a, row, first);
        global const stored *a_place = a_data + line.start, *x_place = x_data + x.offset + first * x.stride;
        int left = window(terms, first, DEPTH * sharers.count).y;
        value elements[DEPTH], factors[DEPTH];
        UNROLLED_FOR (int k = 0; k < DEPTH; k++) {
            bool exists = k * sharers.count < left;
            if (has_strides) elements[k] = exists ? load(a_place) : ZERO;
            else elements[k] = exists ? element(a_data, a, row, first + k * sharers.count) : ZERO;
            factors[k] = exists ? load(x_place) : ZERO;
            a_place += sharers.count * line.column_stride;
            x_place += sharers.count * x.stride;
        }
        UNROLLED_FOR (int k = 0; k < DEPTH; k++)
            sum = add_term(sum, conjugate_if(has_strides && line.conjugated, elements[k]),
                           !has_strides && is_real_at(a, row, first + k * sharers.count),
                           conjugate_if(x.conjugated, factors[k]));
    }
    return sum;
}

KERNEL matvec_thin(global const stored *a_data, Matrix a, global const stored *x_data, Vector x,
                   global stored *y_data, Matrix y, real4 scalars, long sharer_count) {
    local value shares[GROUP_SIZE];
    Sharers sharers = sharers_of((int)sharer_count, has(a, TRANSPOSED));
    bool has_strides = a.curve == 0 && !has(a, MIRRORED | UNIT_DIAGONAL);
    for (int r = 0; r < ITEM_ROWS; r++) {
        long row = ((long)GROUP * ITEM_ROWS + r) * sharers.abreast + sharers.sum;
        if (CPU_STYLE && row >= y.columns) return;
        Range terms = row < y.columns ? nonzero_columns(a, range(row, row + 1)) : range(0, 0);

        value sum = has_strides ? share_of_sum(a_data, a, x_data, x, row, terms, sharers, true)
                                : share_of_sum(a_data, a, x_data, x, row, terms, sharers, false);
        sum = pooled(sharers, shares, sum);
        if (row < y.columns && sharers.own == 0) put(output(y_data, y, scalars), 0, row, sum);
    }
}
