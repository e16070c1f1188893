// Some stages of a panel.

PHASE void put_form(int item, Work work, int tile, real form) {
    if (item == 0) beyond(work, FORMS)[tile] = form * ONE;
}

KERNEL reduce(STACK(value, work), Panel panel, STACK(real, diagonal), STACK(real, beside),
              Schedule schedule) {
    SHARED Exchange exchange;
    SHARED Common common;
    SHARED real4 shares[SHARES];
    SHARED int message;
    Work work = work_of(START_OF(work, OWN_MATRIX), work_view);
    for (int ticket = -1;
         (ticket = next_ticket(schedule, beyond(work, COUNTER), ticket, &message)) < schedule.to;) {
        Task task = task_of(schedule, ticket);
        Step step = step_of(panel, task.step);
        if (task.is_opening) {
            real form = multiply_tile(work, step, task.number, &exchange);
            put_form(ITEM, work, task.number, run_totals(shares, (real4)form, 1, GROUP_SIZE).x);
        } else {
            Range own = piece(range(step.origin, work.rows), task.number, panel.span);
            advance_rows(work, step, (int2)((int)own.from, (int)own.to), START_OF(diagonal, OWN_MATRIX),
                         START_OF(beside, OWN_MATRIX), &common, shares);
        }
    }
}
