// y = alpha * A * x + beta * y for each item of a batch. A work-item takes ITEM_ROWS pieces of the y's, of LANES rows each.

INLINE wide sum_of_columns(Dense a, Dense x, int row) {
    wide sum = WIDE_ZERO;
    for (int j = 0; j < a.columns; j++) {
        wide column = read_wide(place_of(a, 0, j), 1, row, (int2)(0, a.rows));
        sum = wide_add_product(sum, get(x, j, 0), wide_conjugate_if(a.conjugated, column));
    }
    return sum;
}

INLINE wide dots_of_rows(Dense a, Dense x, int row) {
    Lanes sums = {WIDE_ZERO};
    int2 present = (int2)(0, a.columns);
    ROLLED_FOR (int l = 0; l < min(LANES, a.rows - row); l++) {
        Dot dot = no_products();
        for (int j = 0; j < a.columns; j += LANES)
            add_products(&dot, read_wide(place_of(a, row + l, 0), 1, j, present),
                         read_wide(x.start, x.down, j, present));
        sums.lane[l] = total(dot, a.conjugated);
    }
    return sums.whole;
}

KERNEL matvec(STACK(stored, a), STACK(stored, x), STACK(stored, y), long count, real4 scalars) {
    long pieces = (view_rows(y_view) + LANES - 1) / LANES;
    Range own = piece(range(0, count * pieces), GLOBAL_ITEM, ITEM_ROWS);
    for (long number = own.from; number < own.to; number++) {
        long index = number / pieces;
        int row = (int)(number - index * pieces) * LANES;
        Dense a = DENSE(a, index), x = DENSE(x, index), y = DENSE(y, index);
        int2 present = (int2)(0, y.rows);
        wide result = WIDE_ZERO;
        if (!is_zero(ALPHA(scalars)))
            result = wide_scaled(ALPHA(scalars), has(a_view, TRANSPOSED) ? dots_of_rows(a, x, row)
                                                                         : sum_of_columns(a, x, row));
        if (!is_zero(BETA(scalars)))
            result += wide_scaled(BETA(scalars), read_wide(y.start, y.down, row, present));
        write_wide(y.start, y.down, row, present, result);
    }
}
