// S^T x for CPUs, where S is dense and its columns hold at most ITEM_ROWS vectors. Adding up a column's lanes
// would cost more than its products, so LANES columns are added up together. A group takes DEPTH such batches.

// Lane l is the total of dots[l].
INLINE wide totals(const Dot *dots) {
#if COMPLEX || LANES == 1
    Lanes lanes;
    UNROLLED_FOR (int l = 0; l < LANES; l++) lanes.lane[l] = total(dots[l], false);
    return lanes.whole;
#else
    wide sums[LANES];
    UNROLLED_FOR (int l = 0; l < LANES; l++) sums[l] = dots[l].straight;
    UNROLLED_FOR (int count = LANES / 2; count > 0; count /= 2) {
        UNROLLED_FOR (int l = 0; l < LANES / 2; l++) {
            wide left = sums[2 * l], right = sums[2 * l + 1];
            if (l < count) sums[l] = (wide)(left.even, right.even) + (wide)(left.odd, right.odd);
        }
    }
    return sums[0];
#endif
}

// With fewer than LANES columns, the last is read again in place of the others.
INLINE wide batch_sums(global const stored *start, long step, int rows, int columns, const wide *xs) {
    Dot dots[LANES];
    UNROLLED_FOR (int l = 0; l < LANES; l++) dots[l] = no_products();
    long ahead = max(columns_to_fetch_ahead(rows), LANES) * step;
    ROLLED_FOR (int i = 0; i < rows; i += LANES) {
        UNROLLED_FOR (int l = 0; l < LANES; l++) {
            global const stored *column = start + min(l, columns - 1) * step;
            PREFETCH(column + i + ahead);
            add_products(dots + l, read_wide(column, 1, i, (int2)(0, rows)), xs[i / LANES]);
        }
    }
    return totals(dots);
}

KERNEL matvec_short_transposed(global const stored *a_data, Matrix a, global const stored *x_data, Vector x,
                               global stored *y_data, Matrix y, real4 scalars) {
    // conj(S) x = conj(S conj(x)).
    bool conjugated = has(a, CONJUGATED);
    int rows = (int)a.rows;
    wide xs[ITEM_ROWS];
    ROLLED_FOR (int i = 0; i < rows; i += LANES)
        xs[i / LANES] = wide_conjugate_if(conjugated != (bool)x.conjugated,
                                          read_wide(x_data + x.offset, x.stride, i, (int2)(0, rows)));

    long first = (long)GROUP * DEPTH * LANES, end = min(first + DEPTH * LANES, a.columns);
    for (long j = first; j < end; j += LANES) {
        int columns = (int)(end - j);
        wide sums = batch_sums(a_data + a.offset + j * a.step, a.step, rows, columns, xs);
        put_wide_in_vector(output(y_data, y, scalars), 0, 0, j, columns, wide_conjugate_if(conjugated, sums));
    }
}
