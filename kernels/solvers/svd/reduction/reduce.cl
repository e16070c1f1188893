// The kernels of the reduction.

PHASE void start_rows(int item, Work work, int2 rows) {
    ROLLED_FOR (int row = rows.x + item * LANES; row < rows.y; row += GROUP_SIZE * LANES) {
        put_column(work, 0, row, load_wide(work.matrix + row));
        store_wide(beyond(work, COUNTER) + row, WIDE_ZERO);
    }
    ROLLED_FOR (int column = max(rows.x, 1) + item; column < min(rows.y, work.order); column += GROUP_SIZE)
        ROLLED_FOR (int row = work.order; row < work.padded; row++) column_of(work, column)[row] = ZERO;
}

// Pads the matrix and finds the first x, with a group for each span.
KERNEL start(STACK(value, work), Panel panel, long spans) {
    SHARED real4 shares[SHARES];
    Work work = work_of(START_OF(work, GROUP / (uint)spans), work_view, 0, panel, 0);
    int2 rows = rows_of_task(work, GROUP % (uint)spans);
    start_rows(ITEM, work, rows);
    barrier(CLK_GLOBAL_MEM_FENCE);
    put_dots(work, rows, 0, shares);
}

// Some stages of a panel. The `chain` gets the diagonal and the superdiagonal, interleaved.
KERNEL reduce(STACK(value, work), Panel panel, STACK(real, chain), Schedule schedule) {
    SHARED ForColumns columns;
    SHARED ForRow row;
    SHARED real4 shares[SHARES];
    SHARED int message;
    Work work = work_of(START_OF(work, OWN_MATRIX), work_view, START_OF(chain, OWN_MATRIX), panel, 0);
    for (int ticket = -1;
         (ticket = next_ticket(schedule, beyond(work, COUNTER), ticket, &message)) < schedule.to;) {
        Task task = task_of(schedule, ticket);
        work = work_of(work.matrix, work_view, work.chain, panel, task.step);
        if (task.is_opening) reflect_columns(work, task.number, &columns, shares);
        else reflect_row(work, rows_of_task(work, task.number), &row, shares);
    }
}
