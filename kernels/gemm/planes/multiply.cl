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

    start_summers();
    uint number = THIS_GROUP;
    do {
        Job job = JOB_OF(number);
        int2 span = is_wanted(job, job.rows, job.columns) ? steps_of_split(job, workspace, plan) : 0;
        int steps = same_in_warp(span.y - span.x);
        start_job(&feed, blocks_of_step(job, span.x, workspace, a, plan));
        wide sums[ITEM_COLUMNS][ITEM_ROWS];
        form_sums(sums, &split_memory, feed, steps,
                  same_in_warp(duty_of(number, plan).is_split || plan.continues), job, workspace, plan);

        // The steps have no registers to spare for the job, so it is worked out anew.
        number = same_in_warp(number);
        job = JOB_OF(number);
        bool has_sums = is_wanted(job, job.rows, job.columns);
        long row = job.rows.from + own_row() / PARTS, column = job.columns.from + own_column();
        if (plan.is_structured && may_need_mending(job, workspace, plan))
            mend_from_blocks(sums, row, column, a, b, job, find_blocks(job, workspace, a, plan));
#if FINISHES_ITSELF
        if (has_sums && !job.partial)
            has_sums = same_in_warp(complete_sums(duty_of(number, plan), sums, workspace, counters, plan));
#endif
        if (has_sums) {
            restore_sums(sums, row, column, &split_memory, job, OPERAND_ARGUMENTS);
            write_job(job, sums, row, column, &split_memory);
        }
        number = next_job(&feed, steps);
    } while (number != NO_JOB);
}
