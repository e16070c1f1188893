// Finds the exponent of each matrix in a stack, and scales by it. A matrix has `shares` groups, each of which takes
// DEPTH stored elements for each of its work-items.

// Neighbouring rows of one stored column, which a CPU takes in one go.
typedef struct {
    SPARE_FIELD;
    long column;
    Range rows;
} Run;

INLINE Range own_elements(Matrix m, long shares) {
    Range share = piece(range(0, m.rows * m.columns), GROUP % shares, GROUP_SIZE * DEPTH);
    return range(share.from + ITEM, share.to);
}

// Takes a run off the elements, and leaves out of it what is not stored.
INLINE Run next_run(Matrix m, Range *elements) {
    Run run;
    run.column = elements->from / m.rows;
    long row = elements->from - run.column * m.rows;
    long length = GROUP_SIZE > 1 ? 1 : min(m.rows - row, elements->to - elements->from);
    run.rows = overlap(range(row, row + length), stored_rows(m, range(run.column, run.column + 1)));
    elements->from += length * GROUP_SIZE;
    return run;
}

KERNEL clear(STACK(int, exponents), STACK(int, info), long has_info, long count) {
    Range own = piece(range(0, count), GROUP, GROUP_SIZE * DEPTH);
    ROLLED_FOR (long index = own.from + ITEM; index < own.to; index += GROUP_SIZE) {
        *START_OF(exponents, index) = ALL_ZERO;
        if (has_info) *START_OF(info, index) = 0;
    }
}

KERNEL measure(STACK(stored, a), STACK(int, exponents), STACK(int, info), long has_info, long shares) {
    local int found[GROUP_SIZE];
    long index = GROUP / shares;
    Magnitude largest = 0;
    ROLLED_FOR (Range elements = own_elements(a_view, shares); !is_empty(elements);) {
        Run run = next_run(a_view, &elements);
        ROLLED_FOR (long i = run.rows.from; i < run.rows.to; i++)
            largest = max(largest, magnitude_of(stored_element(DATA_OF(a, index), a_view, i, run.column)));
    }
    found[ITEM] = exponent_of(largest);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ITEM != 0) return;
    int exponent = found[0];
    ROLLED_FOR (int item = 1; item < GROUP_SIZE; item++) exponent = max(exponent, found[item]);
    atomic_max(START_OF(exponents, index), exponent);
    if (has_info && exponent == NOT_FINITE) atomic_max(START_OF(info, index), 1);
}

// `to` is not transposed. Each of the exponents counts `has_times` or `has_over` times, which is 0 or 1.
KERNEL rescale(STACK(stored, from), STACK(stored, to), STACK(int, times), long has_times, STACK(int, over),
               long has_over, long shares) {
    long index = GROUP / shares;
    int2 exponents = (int2)(*START_OF(times, index) * (int)has_times, *START_OF(over, index) * (int)has_over);
    real2 power = power_of_two(exponents.x - exponents.y);
    bool is_lost = max(exponents.x, exponents.y) == NOT_FINITE;
    value lost = exponents.x == NOT_FINITE ? (value)((real)NAN) : ZERO;
    ROLLED_FOR (Range elements = own_elements(to_view, shares); !is_empty(elements);) {
        Run run = next_run(to_view, &elements);
        ROLLED_FOR (long i = run.rows.from; i < run.rows.to; i++) {
            value v = times_power(element(DATA_OF(from, index), from_view, i, run.column), power);
            put(DENSE(to, index), i, run.column, is_lost ? lost : v);
        }
    }
}
