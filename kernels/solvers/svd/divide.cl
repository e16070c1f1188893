// Multiplies `b` by the pseudo-inverse of the singular values. A work-item takes ITEM_ROWS neighbouring elements.
// `exponents` has one for each column of the right-hand sides, and shows whether it was finite.

KERNEL divide(STACK(stored, b), STACK(real, values), STACK(int, exponents), STACK(int, rank),
              STACK(int, info), real4 scalars) {
    Dense b = DENSE(b, 0);
    global const real *values = START_OF(values, 0);
    real threshold = (scalars.x < 0 ? ROUNDOFF : scalars.x) * values[0];
    Range own = piece(range(0, (long)b.rows * b.columns), GLOBAL_ITEM, ITEM_ROWS);
    ROLLED_FOR (long number = own.from; number < own.to; number++) {
        long j = number / b.rows, i = number - j * b.rows;
        bool counts = values[i] > threshold;
        put(b, i, j, counts ? get(b, i, j) / values[i] : ZERO);
        if (i == 0 && *START_OF(exponents, j) == NOT_FINITE) atomic_max(START_OF(info, 0), 1);
        // The values descend, so exactly one work-item finds the end of those that count.
        bool is_last = counts ? i + 1 == b.rows || !(values[i + 1] > threshold) : i == 0;
        if (j == 0 && is_last) *START_OF(rank, 0) = (int)i + counts;
    }
}
