// The product of planes, with any split, tile and feed.

KERNEL multiply(MULTIPLY_PARAMETERS) {
    START_TILE_KERNEL;
    local FeedMemory feed_memory __attribute__((aligned(128)));
    local SplitMemory split_memory __attribute__((aligned(16)));
    if (is_called_off(workspace, plan.gate)) return;
    Job job = THIS_JOB;
    if (!is_wanted(job, job.rows, job.columns)) return;
    int2 span = steps_of_split(job, workspace, plan);
    int steps = span.y - span.x;
    Feed feed = open_feed(&feed_memory, blocks_of_step(job, span.x, workspace, a, plan));
    if (HAS_FEEDERS && ITEM >= SUMMERS) {
        run_feeders(feed, job, steps);
        return;
    }

    start_summers();
    wide sums[ITEM_COLUMNS][ITEM_ROWS];
    long row = job.rows.from + own_row() / PARTS, column = job.columns.from + own_column();
    form_sums(sums, row, column, &split_memory, feed, steps, job, OPERAND_ARGUMENTS);
#if FINISHES_ITSELF
    if (!job.partial && !complete_sums(duty_of(THIS_GROUP, plan), sums, workspace, counters, plan)) return;
#endif
    restore_sums(sums, row, column, &split_memory, job, OPERAND_ARGUMENTS);
    put_sums(job, sums, row, column);
}
