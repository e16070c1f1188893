// A tile's sums on Hopper's double-precision tensor cores, which round as multiply-adds do.
//
// An instruction takes 8 rows and 16 columns. The warps take the rows in turns, so all of them have less to do as the
// rows are solved.

#define ON_CORES (HAS_MMA && GROUP_ROWS % 4 + GROUP_COLUMNS % 8 + ITEM_ROWS % 2 + ITEM_COLUMNS % 2 == 0)

#if ON_CORES
#define ROWS_TOGETHER 2
#define ITEM_RUN 1
#define LANE (item % 32)
#define WARP_ROW ((int)(item / (4 * GROUP_COLUMNS) * 8))
#define WARP_COLUMN (item / 32 % (GROUP_COLUMNS / 8) * 8 * ITEM_COLUMNS)

// Sum (r, c) is so far from the work-item's first.
INLINE int2 first_own(uint item) { return (int2)(WARP_ROW + LANE % 4 * 2, WARP_COLUMN + LANE / 4); }
INLINE int rows_to(int r) { return r / 2 * 2 * GROUP_ROWS + r % 2; }
INLINE int columns_to(int c) { return 8 * c; }

// `part` picks a real from each of four sums, and from two elements of X.
#define MULTIPLY(sum_part, factor, x_part)                                                     \
    {                                                                                          \
        double4 four = {sums[r][c] sum_part, sums[r + 1][c] sum_part, sums[r][c + 1] sum_part, \
                        sums[r + 1][c + 1] sum_part};                                          \
        four = multiply_8x16x4(four, factor, x[c] x_part, x[c + 1] x_part);                    \
        sums[r][c] sum_part = four.x, sums[r + 1][c] sum_part = four.y;                        \
        sums[r][c + 1] sum_part = four.z, sums[r + 1][c + 1] sum_part = four.w;                \
    }

INLINE double4 multiply_8x16x4(double4 sums, double a, double left, double right) {
    double s0 = sums.x, s1 = sums.y, s2 = sums.z, s3 = sums.w;
    __asm__ volatile(
        "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
        : "+d"(s0), "+d"(s1), "+d"(s2), "+d"(s3) : "d"(left), "d"(right), "d"(a));
    return (double4)(s0, s1, s2, s3);
}

// Adds `count` terms, from `first` on. The sums of the rows before `unsolved` no longer matter.
INLINE void add_terms(uint item, Sums sums, local Held *held, int first, int count, int unsolved) {
    local value *own_a = held_a(held, WARP_ROW + LANE / 4, first + LANE % 4);
    local value *own_x = held_x(held, first + LANE % 4, first_own(item).y);
    UNROLLED_FOR (int k = 0; k < count; k += 4) {
        value x[ITEM_COLUMNS];
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) x[c] = own_x[k * X_PITCH + columns_to(c)];
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r += 2) {
            value a = own_a[k * A_PITCH + rows_to(r)];
            if (unsolved > 0 && WARP_ROW + rows_to(r) + 8 <= unsolved) continue;
            UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c += 2) {
#if COMPLEX
                MULTIPLY(.x, a.x, .x) MULTIPLY(.y, a.x, .y) MULTIPLY(.x, -a.y, .y) MULTIPLY(.y, a.y, .x)
#else
                MULTIPLY(, a, )
#endif
            }
        }
    }
}
#endif
