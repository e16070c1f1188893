// The arithmetic of a shared panel, and the same operations in the same order for a group that is left alone with it.

INLINE value eliminated(value rest, value multiplier, value above) {
    return add_product(rest, -multiplier, above);
}

// No element is much larger than its pivot, so only the pivot's inverse can be out of range.
INLINE void make_multipliers(value *column, int count, value pivot) {
    Divisor d = divisor(pivot);
    if (__builtin_expect(isnan(d.inverse), 0)) {
        for (int r = 0; r < count; r++) column[r] = quotient(column[r], pivot_divisor(pivot));
    } else {
        for (int r = 0; r < count; r++) column[r] = quick_quotient(column[r], d);
    }
}

INLINE void note_pivot(global int *pivots, global int *info, int origin, int j, int row, value pivot) {
    pivots[j] = origin + row + 1;
    note_failure(info, origin + j, is_zero(pivot));
}

// Crout's method, in memory.
INLINE void factor_alone(Dense a, global int *pivots, global int *info, int origin, local Bid *each) {
    ROLLED_FOR (int j = 0; j < min(a.rows, a.columns); j++) {
        Bid best = bid_of(ZERO, 0, false);
        ROLLED_FOR (int i = j + ITEM; i < a.rows; i += GROUP_SIZE) {
            value rest = get(a, i, j);
            EIGHTFOLD_FOR (int k = 0; k < j; k++) rest = eliminated(rest, get(a, i, k), get(a, k, j));
            put(a, i, j, rest);
            if (outbids(bid_of(rest, ~i, true), best)) best = bid_of(rest, ~i, true);
        }
        each[ITEM] = best;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        ROLLED_FOR (int item = 0; item < GROUP_SIZE; item++)
            if (outbids(each[item], best)) best = each[item];
        ROLLED_FOR (int c = ITEM; c < a.columns; c += GROUP_SIZE) {
            value moved = get(a, ~best.rank, c);
            put(a, ~best.rank, c, get(a, j, c));
            put(a, j, c, moved);
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        value pivot = get(a, j, j);
        if (ITEM == 0) note_pivot(pivots, info, origin, j, ~best.rank, pivot);
        ROLLED_FOR (int i = j + 1 + ITEM; i < a.rows; i += GROUP_SIZE) {
            value below = get(a, i, j);
            make_multipliers(&below, 1, pivot);
            put(a, i, j, below);
        }
        ROLLED_FOR (int c = j + 1 + ITEM; c < a.columns; c += GROUP_SIZE) {
            value rest = get(a, j, c);
            ROLLED_FOR (int k = 0; k < j; k++) rest = eliminated(rest, get(a, j, k), get(a, k, c));
            put(a, j, c, rest);
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
}
