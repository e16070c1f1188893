// The copies into the work of a tridiagonalisation, and out of real memory.

// Scales the lower triangle of `a` into the work, and starts the first column. A group takes a column.
KERNEL load_triangle(STACK(stored, a), STACK(int, exponents), STACK(value, work), STACK(real, diagonal)) {
    long index = GROUP / (uint)work_view.rows, column = GROUP % (uint)work_view.rows;
    Work work = work_of(START_OF(work, index), work_view);
    Dense a = DENSE(a, index);
    int exponent = *START_OF(exponents, index);
    real2 power = power_of_two(-exponent);
    PLAIN_FOR(long row = ITEM; row < work.rows; row += GROUP_SIZE) {
        value v = ZERO;
        if (column <= row && row < a.rows && exponent != NOT_FINITE)
            v = times_power(get(a, row, column), power);
        column_of(work, column)[row] = row == column ? real_part(v) : v;
        if (column > 0) continue;
        beyond(work, X)[row] = row > 1 ? v : ZERO;
        beyond(work, COUNTER)[row] = ZERO;
        if (row == 0) *START_OF(diagonal, index) = real_of(v);
        if (row == 1) beyond(work, HEADS)[1] = v;
    }
}

// Copies real matrices into those of the caller's type. A group takes a stored column of `to`, which is not transposed.
KERNEL widen(STACK(real, from), STACK(stored, to)) {
    long index = GROUP / to_view.columns, column = GROUP % to_view.columns;
    PLAIN_FOR(long row = ITEM; row < to_view.rows; row += GROUP_SIZE)
    put(DENSE(to, index), row, column, START_OF(from, index)[row + column * from_view.step] * ONE);
}
