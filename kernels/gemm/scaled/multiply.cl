// Single precision from three products of scaled halves, or from the tensor engine's six if the judge has turned
// the operands away. docs/internals/gemm.md explains the method.

#define MULTIPLY_PIECE(a_part, b_part, piece, keep)                                    \
    MULTIPLY_16_DEEP(slice, f16, at, a_part *HALVES_PART_BYTES + piece * SIXTEEN_DEEP, \
                     b_part * HALVES_PART_BYTES + piece * SIXTEEN_DEEP, keep)

#define MULTIPLY_HALVES(a_part, b_part, keep) \
    MULTIPLY_PIECE(a_part, b_part, 0, keep);  \
    MULTIPLY_PIECE(a_part, b_part, 1, 1);     \
    MULTIPLY_PIECE(a_part, b_part, 2, 1)

// The cores truncate, so the small products come first here too, and each step starts from zero.
INLINE void sum_halves(float *sums, float *slice, Ring ring, int steps) {
    uint warpgroup = own_warpgroup();
    ROLLED_FOR (int step = 0; step < steps; step++) {
        Places at = places_in(ring, step, warpgroup);
        await_stage(ring, step);
        BEGIN_SLICE(slice);
        MULTIPLY_HALVES(1, 0, 0);
        MULTIPLY_HALVES(0, 1, 1);
        MULTIPLY_HALVES(0, 0, 1);
        END_SLICE;
        AWAIT_SLICE(slice, 0);
        release_stage(ring, step);
        add_slice(sums, slice);
    }
}

// `a_data` and `b_data` are the caller's buffers, for the strays.
KERNEL multiply(MULTIPLY_PARAMETERS, global uchar *workspace) {
    SPARE_THE_ASSEMBLER;
    local uchar stages[STAGES * STAGE_BYTES] __attribute__((aligned(128)));
    local union {
        float joined[JOINED_FLOATS];
        Scale scales[TILE_ELEMENT_ROWS + TILE_COLUMNS];
    } beside __attribute__((aligned(16)));
    local ulong barriers[2 * STAGES];
    global Findings *findings = (global Findings *)workspace;
    bool are_scaled = findings->are_scaled;
    Job job = THIS_JOB;
    if (!is_wanted(job, job.rows, job.columns)) return;
    Ring ring = open_ring(stages, barriers, READERS / WARP);
    int steps = are_scaled ? steps_of_halves(a) : step_count(a);
    if (ITEM >= READERS) {
        feed_ring(ring, job, find_blocks(job, workspace, a, plan), steps);
        return;
    }

    TAKE_REGISTERS;
    float accumulators[64], slice[64];
    UNROLLED_FOR (int i = 0; i < 64; i++) accumulators[i] = slice[i] = 0;
    if (are_scaled) {
        fetch_scales(beside.scales, findings, job, plan);
        sum_halves(accumulators, slice, ring, steps);
    } else {
        sum_thirds(accumulators, slice, ring, stages, beside.joined, steps, plan.continues);
    }

    wide sums[ITEM_COLUMNS][ITEM_ROWS];
    pair_up(sums, accumulators);
    long row = job.rows.from + own_row() / PARTS, column = job.columns.from + own_column();
    local const Scale *rows = beside.scales + own_row() / PARTS,
                      *columns = beside.scales + TILE_ELEMENT_ROWS + own_column();
    if (are_scaled) {
        if (unscale(sums, rows, columns)) add_strays(sums, rows, columns, row, column, a_data, a, b_data, b);
    } else if (COMPLEX && plan.is_structured) {
        mend_from_blocks(sums, row, column, a, b, job, find_blocks(job, workspace, a, plan));
    }
    put_sums(job, sums, row, column);
}
