// Multiplies register tiles term by term, where implied.cl says that they must be.

// A factor that is not finite shows in a whole row or column of the tile, so the first of each tell. On stairs it may
// show in only the last vector of a column.
INLINE bool may_be_spoiled(Sums sums) {
    wide down = sums[0][0], across = WIDE_ZERO;
    UNROLLED_FOR (int r = 1; r < ITEM_ROWS; r++) down += sums[0][r];
    UNROLLED_FOR (int c = 1; c < TILE_WIDTH; c++) across += sums[c][0] + sums[c][ITEM_ROWS - 1];
    // Only a finite number less itself has no bit set.
    wide total = down + across;
    Lanes lanes = {total - total};
    MASK_PART bits = 0;
    UNROLLED_FOR (int p = 0; p < WIDTH; p++) bits |= PASTE(as_, MASK_PART)(lanes.part[p]);
    return bits != 0;
}

// It adds in the order of `multiply_registers`, so that finite sums get the same bits.
COMPACT void multiply_true_terms(Sums sums, const Matrix *a, PANEL_SPACE const real *a_panel, Range rows,
                                 const Matrix *b, const Factors *factors, Range columns, Range depth) {
    ROLLED_FOR (int number = 0; number < length_of(rows) * length_of(columns); number++) {
        int i = number % length_of(rows), j = number / length_of(rows);
        long row = rows.from + i, column = columns.from + j;
        int2 own = window(true_terms(*a, row, *b, column), depth.from, length_of(depth));
        value straight = ZERO;
#if COMPLEX
        value crossed = ZERO;
#endif
        ROLLED_FOR (int k = own.x; k < own.y; k++) {
            value left = ((PANEL_SPACE const value *)(a_panel + k * factors->a_step))[i];
            PANEL_SPACE const real *right = factors->start + k * factors->step + factors->columns[j];
#if COMPLEX
            bool a_is_real = is_real_at(*a, row, depth.from + k);
            straight = MULTIPLY_ADD(left, (value)(right[0], a_is_real ? 0 : right[0]), straight);
            if (!is_real_at(*b, column, depth.from + k))
                crossed = MULTIPLY_ADD(left, (value)(right[1], a_is_real ? 0 : right[1]), crossed);
#else
            straight = MULTIPLY_ADD(left, *right, straight);
#endif
        }
#if COMPLEX
        straight += factors->conjugated ? (value)(crossed.y, -crossed.x) : (value)(-crossed.y, crossed.x);
#endif
        Lanes lanes = {sums[j][i / LANES]};
        lanes.lane[i % LANES] = straight;
        sums[j][i / LANES] = lanes.whole;
    }
}
