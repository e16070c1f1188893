// The portable and direct engines, which differ only in their feed. While a group multiplies one
// step's blocks out of local memory, the next are on their way into registers.

#if COLUMN_WIDTH == 1
typedef real ColumnVector;
#elif COLUMN_WIDTH == 2
typedef real2 ColumnVector;
#else
typedef real4 ColumnVector;
#endif

INLINE void multiply_blocks(wide (*sums)[ITEM_ROWS], local const real *a, local const real *b) {
    UNROLLED_FOR (int k = 0; k < DEPTH; k++) {
        wide rows[ITEM_ROWS];
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++)
            rows[r] = *(local const wide *)(a + k * A_PITCH + r * ROW_GAP);
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c += COLUMN_WIDTH) {
            union {
                ColumnVector whole;
                real part[COLUMN_WIDTH];
            } columns = {*(local const ColumnVector *)(b + k * B_PITCH + COLUMN_OFFSET(c))};
            UNROLLED_FOR (int part = 0; part < COLUMN_WIDTH; part++)
                UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++)
                    sums[c + part][r] = MULTIPLY_ADD(rows[r], (wide)columns.part[part], sums[c + part][r]);
        }
    }
}

KERNEL multiply(MULTIPLY_PARAMETERS) {
    local real a_blocks[2][DEPTH * A_PITCH] __attribute__((aligned(32))),
        b_blocks[2][DEPTH * B_PITCH] __attribute__((aligned(32)));
    Job job = THIS_JOB;
    // In the other order, AMD's compiler gives the kernel scratch memory.
    if (!is_wanted(job, job.rows, job.columns) || is_called_off(workspace, plan.gate)) return;
    int steps = end_step(job) - first_step(job), row = ITEM_ROW * WIDTH, column = ITEM_COLUMN * COLUMN_WIDTH;

    wide sums[ITEM_COLUMNS][ITEM_ROWS];
    UNROLLED_FOR (int j = 0; j < ITEM_COLUMNS; j++)
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) sums[j][r] = WIDE_ZERO;
    Feed feed;
    open_feed(&feed, job, OPERAND_ARGUMENTS);
    if (steps > 0) fetch(&feed);
    for (int step = 0; step < steps; step++) {
        deliver(&feed, a_blocks[step % 2], b_blocks[step % 2]);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (step + 1 < steps) fetch(&feed);
        multiply_blocks(sums, a_blocks[step % 2] + row, b_blocks[step % 2] + column);
    }
    long first_row = job.rows.from + row / PARTS, first_column = job.columns.from + column;
#ifdef PACKED_REAL_BYTES
    mend_from_blocks(sums, first_row, first_column, a, b, job, find_blocks(job, workspace, a, plan));
#elif STRUCTURED
    Factors factors = {feed.a_source.data, feed.b_source.data};
    mend_sums(sums, first_row, first_column, a, b, stepped_depth(job, a), factors);
#endif
    // A triangular product overwrites its own operand, which every work-item must have read by then.
    // PoCL 7.1's compiler crashes on some shapes unless a barrier follows the loop.
#if STRUCTURED || !ON_GPU
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
    put_sums(job, sums, first_row, first_column);
}
