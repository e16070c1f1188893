// The singular values of a bidiagonal matrix, by bisection on the bits of each. A work-item takes ITEM_ROWS vectors of
// them. `chain` holds the two diagonals interleaved, as they stand beside the zeros of the Golub-Kahan matrix.
//
// All values descend the same tree of trials, so they come out in order whatever rounding does to the counts.

#if DOUBLE
typedef long Bits;
#define LEAST_NORMAL DBL_MIN
#else
typedef int Bits;
#define LEAST_NORMAL FLT_MIN
#endif

// Anything smaller is taken for zero, which keeps the pivots from becoming subnormal.
#define LEAST_TRIAL (LEAST_NORMAL / ROUNDOFF)

typedef union {
    wide whole[ITEM_ROWS];
    real each[ITEM_ROWS * WIDTH];
    Bits bits[ITEM_ROWS * WIDTH];
} Batch;

// The number of singular values that are at least `trials`, which is that of the positive pivots of the shifted matrix.
INLINE void count_from(global const real *chain, int length, const Batch *trials, Batch *counts) {
    wide shifts[ITEM_ROWS], pivots[ITEM_ROWS];
    UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
        pivots[r] = shifts[r] = -fmax(trials->whole[r], LEAST_TRIAL);
        counts->whole[r] = WIDE_ZERO;
    }
    ROLLED_FOR (int k = 0; k < length; k++) {
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
            wide pivot = shifts[r] - chain[k] * (chain[k] / pivots[r]);
            counts->whole[r] += pivot >= WIDE_ZERO ? (wide)((real)1) : WIDE_ZERO;
            pivots[r] = pivot >= WIDE_ZERO ? pivot + LEAST_NORMAL : pivot - LEAST_NORMAL;
        }
    }
}

// Decides the bits from `highest` down to `lowest`. Those above are in `values`, unless this launch is the first.
KERNEL bisect(STACK(real, chain), STACK(real, values), long count, long highest, long lowest) {
    int n = (int)values_view.rows;
    long batches = (n + ITEM_ROWS * WIDTH - 1) / (ITEM_ROWS * WIDTH), index = GLOBAL_ITEM / batches;
    if (index >= count) return;
    int first = (int)(GLOBAL_ITEM - index * batches) * ITEM_ROWS * WIDTH,
        own = min(n - first, ITEM_ROWS * WIDTH);
    global real *values = START_OF(values, index) + first;

    Batch trials;
    bool is_first = highest == 8 * sizeof(real) - 2;
    RARE_FOR (int l = 0; l < ITEM_ROWS * WIDTH; l++) trials.each[l] = l < own && !is_first ? values[l] : 0;
    ROLLED_FOR (int bit = (int)highest; bit >= (int)lowest; bit--) {
        RARE_FOR (int l = 0; l < ITEM_ROWS * WIDTH; l++) trials.bits[l] |= (Bits)1 << bit;
        Batch counts;
        count_from(START_OF(chain, index), 2 * n - 1, &trials, &counts);
        RARE_FOR (int l = 0; l < ITEM_ROWS * WIDTH; l++)
            if (counts.each[l] <= first + l) trials.bits[l] ^= (Bits)1 << bit;
    }
    RARE_FOR (int l = 0; l < ITEM_ROWS * WIDTH; l++)
        if (l < own) values[l] = trials.each[l];
}
