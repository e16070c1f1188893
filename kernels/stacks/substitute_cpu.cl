// Solves with one or two triangles of at most DEPTH rows, and with row exchanges before or after, for each item of a
// batch. A work-item takes ITEM_ROWS pieces of the B's, of LANES columns each, and holds one piece at a time.

enum { NO_SWAPS, SWAPS_FIRST, SWAPS_UNDONE_LAST };

INLINE void swap_held(wide *x, int rows, global const int *pivots, bool is_backwards) {
    for (int turn = 0; turn < rows; turn++) {
        int row = is_backwards ? rows - 1 - turn : turn;
        uint other = (uint)pivots[row] - 1;
        if (other >= (uint)rows) continue;
        wide held = x[row];
        x[row] = x[other];
        x[other] = held;
    }
}

INLINE void substitute_held(wide *x, global stored *data, Matrix view) {
    Dense a = dense(data, view);
    int start = (int)row_at(view, 0), direction = (int)row_at(view, 1) - start;
    for (int turn = 0, row = start; turn < a.rows; turn++, row += direction) {
        wide rest = x[row];
        for (int earlier = 0, j = start; earlier < turn; earlier++, j += direction)
            rest = wide_add_product(rest, -get(a, row, j), x[j]);
        if (!has(view, UNIT_DIAGONAL)) {
            Divisor d = divisor(get(a, row, row));
            rest = (COMPLEX ? wide_scaled(d.turn, rest) : rest) / d.size;
        }
        x[row] = rest;
    }
}

KERNEL substitute(STACK(stored, first), STACK(stored, second), long triangles, STACK(int, pivots), long swaps,
                  STACK(stored, b), long count, real4 scalars) {
    wide x[DEPTH];
    long pieces = (view_columns(b_view) + LANES - 1) / LANES;
    Range own = piece(range(0, count * pieces), GLOBAL_ITEM, ITEM_ROWS);
    for (long number = own.from; number < own.to; number++) {
        long index = number / pieces, column = (number - index * pieces) * LANES;
        Dense b = DENSE(b, index);
        int2 present = (int2)(0, (int)min(view_columns(b_view) - column, (long)LANES));
        for (int i = 0; i < b.rows; i++)
            x[i] = wide_scaled(ALPHA(scalars), read_wide(place_of(b, i, column), b.across, 0, present));
        if (swaps == SWAPS_FIRST) swap_held(x, b.rows, START_OF(pivots, index), false);
        substitute_held(x, DATA_OF(first, index), first_view);
        if (triangles > 1) substitute_held(x, DATA_OF(second, index), second_view);
        if (swaps == SWAPS_UNDONE_LAST) swap_held(x, b.rows, START_OF(pivots, index), true);
        for (int i = 0; i < b.rows; i++) write_wide(place_of(b, i, column), b.across, 0, present, x[i]);
    }
}
