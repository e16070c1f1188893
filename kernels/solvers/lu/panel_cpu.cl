// P A = L U by Crout's method, for panels of at most DEPTH columns that fit ITEM_ROWS * DEPTH vectors. A group takes
// `portion` of them. They start at row `origin` of the matrices whose pivots these are.

INLINE wide magnitudes_of(wide v) {
#if COMPLEX
    wide sums = fabs(v) + fabs(SWAP_PARTS(v));
#else
    wide sums = fabs(v);
#endif
    return sums == sums ? sums : (wide)INFINITY;
}

// Takes the earlier columns' share from column j, on and below the diagonal, and finds its pivot.
INLINE int update_column(wide *held, int pitch, int rows, int j) {
    wide *column = held + j * pitch;
    Lanes largest = {(wide)((real)-1)};
    union {
        Mask whole;
        MASK_PART part[WIDTH];
    } vector = {(Mask)0};
    ROLLED_FOR (int v = j / LANES; v < WIDES_IN(rows); v++) {
        wide rest = column[v];
        for (int k = 0; k < j; k++) rest = wide_add_product(rest, -HELD(k, j), held[k * pitch + v]);
        Mask is_live = lanes_within((int2)(j, rows) - v * LANES);
        column[v] = is_live ? rest : column[v];
        Mask is_larger = is_live & (magnitudes_of(rest) > largest.whole);
        largest.whole = is_larger ? magnitudes_of(rest) : largest.whole;
        vector.whole = is_larger ? (Mask)v : vector.whole;
    }
    Candidate best = no_candidate();
    ROLLED_FOR (int l = 0; l < LANES; l++) {
        Candidate own = {largest.part[l * PARTS], (int)vector.part[l * PARTS] * LANES + l};
        best = better(best, own);
    }
    return best.row;
}

INLINE void divide_column(wide *column, int rows, int j, Divisor d) {
    ROLLED_FOR (int v = j / LANES; v < WIDES_IN(rows); v++) {
        wide divided = (COMPLEX ? wide_scaled(d.turn, column[v]) : column[v]) / d.size;
        column[v] = lanes_within((int2)(j + 1, rows) - v * LANES) ? divided : column[v];
    }
}

OUT_OF_LINE int factor_held(wide *held, int pitch, int rows, int columns, global int *pivots, int origin) {
    int failure = 0;
    ROLLED_FOR (int j = 0; j < min(rows, columns); j++) {
        int pivot = update_column(held, pitch, rows, j);
        pivots[j] = origin + pivot + 1;
        ROLLED_FOR (int c = 0; c < columns; c++) {
            value moved = HELD(pivot, c);
            HELD(pivot, c) = HELD(j, c);
            ROLLED_FOR (int k = 0; k < (c > j ? j : 0); k++)
                moved = add_product(moved, -HELD(k, c), HELD(j, k));
            HELD(j, c) = moved;
        }
        if (is_zero(HELD(j, j)) && failure == 0) failure = j + 1;
        divide_column(held + j * pitch, rows, j, pivot_divisor(HELD(j, j)));
    }
    return failure;
}

KERNEL panel(STACK(stored, a), STACK(int, pivots), STACK(int, info), long count, long origin, long portion) {
    wide held[ITEM_ROWS * DEPTH];
    Range own = piece(range(0, count), GROUP, portion);
    for (long index = own.from; index < own.to; index++) {
        Dense a = DENSE(a, index);
        int pitch = pitch_for(a.rows);
        hold(held, pitch, a, false);
        int failure =
            factor_held(held, pitch, a.rows, a.columns, START_OF(pivots, index) + origin, (int)origin);
        note_failure(START_OF(info, index), origin, failure);
        release(held, pitch, a, false);
    }
}
