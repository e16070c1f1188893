// One work-item's substitution in a column of a slab. The slab starts at row `first` of the step, which is `row` of the tile.

INLINE void solve_slab(local Held *held, int first, int row, int column) {
    local value *a = held_a(held, row, first), *x = held_x(held, first, column);
    local Divisor *divisors = held->divisors + first;
    value rests[SLAB];
    UNROLLED_FOR (int i = 0; i < SLAB; i++) rests[i] = x[i * X_PITCH];
    UNROLLED_FOR (int k = 0; k < SLAB; k++) {
        value factors[SLAB];
        read_held(factors, a + k * A_PITCH, SLAB);
        rests[k] = quick_quotient(rests[k], divisors[k]);
        UNROLLED_FOR (int i = 0; i < SLAB; i++)
            if (i > k) rests[i] = add_product(rests[i], -factors[i], rests[k]);
    }
    // Every row is a term of the last.
    if (is_trusted(rests[SLAB - 1])) {
        UNROLLED_FOR (int i = 0; i < SLAB; i++) x[i * X_PITCH] = rests[i];
        return;
    }
    ROLLED_FOR (int i = 0; i < SLAB; i++) {
        value rest = x[i * X_PITCH];
        ROLLED_FOR (int k = 0; k < i; k++) rest = add_product(rest, -a[k * A_PITCH + i], x[k * X_PITCH]);
        x[i * X_PITCH] = quotient(rest, divisors[i]);
    }
}
