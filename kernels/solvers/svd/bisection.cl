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

// A GPU would wait for each element of the chain.
#if CPU_STYLE
#define CHAIN_FOR ROLLED_FOR
#else
#define CHAIN_FOR EIGHTFOLD_FOR
#endif

// The number of singular values that are at least `trials`, which is that of the positive pivots of the shifted matrix.
INLINE void count_from(global const real *chain, int length, const Batch *trials, Batch *counts) {
    wide shifts[ITEM_ROWS], pivots[ITEM_ROWS];
    UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
        pivots[r] = shifts[r] = -fmax(trials->whole[r], LEAST_TRIAL);
        counts->whole[r] = WIDE_ZERO;
    }
    CHAIN_FOR(int k = 0; k < length; k++) {
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
            wide pivot = shifts[r] - chain[k] * (chain[k] / pivots[r]);
            counts->whole[r] += pivot >= WIDE_ZERO ? (wide)((real)1) : WIDE_ZERO;
            pivots[r] = pivot >= WIDE_ZERO ? pivot + LEAST_NORMAL : pivot - LEAST_NORMAL;
        }
    }
}

// Decides the bits from `highest` down to `lowest`. Those above are in `values`, unless this launch is the first.
#if GROUP_SIZE == 1
KERNEL bisect(STACK(real, chain), STACK(real, values), long count, long highest, long lowest, long digits) {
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
#else
// The same, with a team for each value. It tries all the numbers that so many `digits` make, and then follows the trials
// that one bit at a time would have made.
KERNEL bisect(STACK(real, chain), STACK(real, values), long count, long highest, long lowest, long digits) {
    local bool holds[GROUP_SIZE];
    int n = (int)values_view.rows, team = digits > 1 ? 1 << digits : 1, member = ITEM % team;
    long wanted = GLOBAL_ITEM / team, number = min(wanted, count * n - 1), index = number / n;
    int rank = (int)(number - index * n);
    global real *own = START_OF(values, index) + rank;

    Batch found, trial, counts;
    found.each[0] = highest == 8 * sizeof(real) - 2 ? 0 : *own;
    ROLLED_FOR (int end = (int)highest + 1; end > (int)lowest; end -= (int)digits) {
        int shift = max(end - (int)digits, (int)lowest), choices = 1 << (end - shift), chosen = 0;
        trial.bits[0] = found.bits[0] | (Bits)max(member % choices, 1) << shift;
        count_from(START_OF(chain, index), 2 * n - 1, &trial, &counts);
        holds[ITEM] = counts.each[0] > rank;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int bit = choices / 2; bit > 0; bit /= 2)
            chosen += bit * holds[ITEM - member + (chosen + bit) % team];
        found.bits[0] |= (Bits)chosen << shift;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    if (member == 0 && wanted == number) *own = found.each[0];
}
#endif
