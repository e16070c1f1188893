// A tile's sums by multiply-adds. A work-item has neighbouring rows, and runs of neighbouring columns.

#if !ON_CORES
#define ROWS_TOGETHER SMALLER(ITEM_ROWS, CORNER)
#define ITEM_RUN SMALLER(RUN, ITEM_COLUMNS)

// Sum (r, c) is so far from the work-item's first.
INLINE int2 first_own(uint item) {
    return (int2)(item / GROUP_COLUMNS * ITEM_ROWS, item % GROUP_COLUMNS * ITEM_RUN);
}
INLINE int rows_to(int r) { return r; }
INLINE int columns_to(int c) { return c / ITEM_RUN * GROUP_COLUMNS * ITEM_RUN + c % ITEM_RUN; }

// Adds `count` terms, from `first` on. The sums of the rows before `unsolved` no longer matter.
INLINE void add_terms(uint item, Sums sums, local Held *held, int first, int count, int unsolved) {
    local value *a = held_a(held, first_own(item).x, first), *x = held_x(held, first, first_own(item).y);
    if (first_own(item).x + ITEM_ROWS <= unsolved) return;
    EIGHTFOLD_FOR (int k = 0; k < count; k++, a += A_PITCH, x += X_PITCH) {
        value factors[ITEM_ROWS], solved[ITEM_COLUMNS];
        read_held(factors, a, ITEM_ROWS);
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c += ITEM_RUN)
            read_held(solved + c, x + columns_to(c), ITEM_RUN);
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++)
            UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
                sums[r][c] = add_product(sums[r][c], factors[r], solved[c]);
    }
}
#endif
