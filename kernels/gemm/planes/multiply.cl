// The product of planes, with any split, tile and feed.

KERNEL multiply(MULTIPLY_PARAMETERS) {
    START_TILE_KERNEL;
    local FeedMemory feed_memory __attribute__((aligned(128)));
    local SplitMemory split_memory __attribute__((aligned(16)));
    if (is_called_off(workspace, plan.gate)) return;
    Feed feed = open_feed(&feed_memory);
    if (HAS_FEEDERS && ITEM >= SUMMERS) {
        run_feeders(feed, MULTIPLY_ARGUMENTS);
        return;
    }

    for (bool has_job = start_summers(&feed, MULTIPLY_ARGUMENTS); has_job; has_job = next_job(&feed)) {
        Order order = order_in_hand(feed);
        wide sums[ITEM_COLUMNS][ITEM_ROWS];
        form_sums(sums, &split_memory, feed, same_in_warp(order.steps),
                  same_in_warp(order.is_split || plan.continues), JOB_ON(order), workspace, plan);

        // The steps have no registers to spare for the job, so it is worked out anew.
        order = order_in_hand(feed);
        Job job = JOB_ON(order);
        bool has_sums = HAS_FEEDERS || is_wanted(job, job.rows, job.columns);
        long row = job.rows.from + own_row() / PARTS, column = job.columns.from + own_column();
        if (plan.is_structured && may_need_mending(job, workspace, plan))
            mend_from_blocks(sums, row, column, a, b, job, find_blocks(job, workspace, a, plan));
#if ON_HOPPER
        if (has_sums && !job.partial)
            has_sums = same_in_warp(complete_sums(duty_on(order), sums, workspace, counters, plan));
#endif
        if (has_sums) {
            restore_sums(sums, row, column, &split_memory, job, OPERAND_ARGUMENTS);
            write_job(job, sums, row, column, &split_memory);
        }
    }
}
