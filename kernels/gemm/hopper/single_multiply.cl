// The tensor engine's product of floats.

KERNEL multiply(MULTIPLY_PARAMETERS) {
    SPARE_THE_ASSEMBLER;
    local uchar stages[STAGES * STAGE_BYTES] __attribute__((aligned(128)));
    local float joined[JOINED_FLOATS] __attribute__((aligned(16)));
    local ulong barriers[2 * STAGES];
    Job job = THIS_JOB;
    if (!is_wanted(job, job.rows, job.columns)) return;
    int steps = end_step(job) - first_step(job);
    Ring ring = open_ring(stages, barriers, READERS / WARP);
    if (ITEM >= READERS) {
        feed_ring(ring, job, find_blocks(job, a_data, a, plan), steps);
        return;
    }

    TAKE_REGISTERS;
    float accumulators[64], slice[64];
    UNROLLED_FOR (int i = 0; i < 64; i++) accumulators[i] = slice[i] = 0;
    sum_thirds(accumulators, slice, ring, stages, joined, steps, job.partial || plan.continues);
    wide sums[ITEM_COLUMNS][ITEM_ROWS];
    pair_up(sums, accumulators);
    long row = job.rows.from + own_row() / PARTS, column = job.columns.from + own_column();
    if (plan.is_structured) mend_from_blocks(sums, row, column, a, b, job, find_blocks(job, a_data, a, plan));
    put_sums(job, sums, row, column);
}
