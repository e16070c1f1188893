// Which sums a work-item holds. NVIDIA's tensor instructions leave it with pairs of rows that are 8 apart, in columns
// that are 8 apart. They compute the tile transposed, so a pair is stored together, and is one complex element.

#define WARP 32
#define LANE ((int)((uint)ITEM % WARP))
#define ROW_GAP (4 * WIDTH)
#ifndef COLUMN_OFFSET
#define COLUMN_OFFSET(c) (8 * (c))
#endif

// The work-items that hold sums. A group may have more, which only feed them.
#define SUMMERS (GROUP_ROWS * GROUP_COLUMNS)

// Where each warp has all rows of 16 columns, as with `wgmma`: the first of a work-item's sums.
INLINE int own_row(void) { return ITEM % 4 * 2; }
INLINE int own_column(void) { return ITEM / WARP * 16 + ITEM % WARP / 4; }

#if !DOUBLE && WIDTH == 2
// `accumulators` are [8 rows][column][row], for two columns.
INLINE void pair_up(wide (*sums)[ITEM_ROWS], const float *accumulators) {
    UNROLLED_FOR (int c = 0; c < 2; c++)
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++)
            sums[c][r] = (wide)(accumulators[4 * r + 2 * c], accumulators[4 * r + 2 * c + 1]);
}
#endif
