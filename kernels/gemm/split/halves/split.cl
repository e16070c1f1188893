// What the multiply kernel takes from the split into scaled halves: three products of those, or six of thirds if the
// judge has turned the operands away. docs/internals/gemm.md explains the method.

typedef union {
    TileMemory for_thirds;
    Scale scales[TILE_ELEMENT_ROWS + TILE_COLUMNS];
} SplitMemory;

#define MULTIPLY_PIECE(a_part, b_part, piece, keep) \
    MULTIPLY_16_DEEP(slice, F16, at, (a_part) * HALVES_PART_BYTES + (piece) * SIXTEEN_DEEP, \
                     (b_part) * HALVES_PART_BYTES + (piece) * SIXTEEN_DEEP, keep)

#define MULTIPLY_HALVES(a_part, b_part, keep) \
    MULTIPLY_PIECE(a_part, b_part, 0, keep);  \
    MULTIPLY_PIECE(a_part, b_part, 1, 1);     \
    MULTIPLY_PIECE(a_part, b_part, 2, 1)

// The cores truncate, so the small products come first here too, and each step starts from zero.
INLINE void sum_halves(float *sums, float *slice, Feed feed, int steps) {
    Seat seat = own_seat();
    ROLLED_FOR (int step = 0; step < steps; step++) {
        Places at = places_in(stage_of(feed, step), seat);
        await_blocks(feed, step);
        BEGIN_SLICE(slice);
        MULTIPLY_HALVES(1, 0, 0);
        MULTIPLY_HALVES(0, 1, 1);
        MULTIPLY_HALVES(0, 0, 1);
        END_SLICE;
        AWAIT_SLICE(slice, 0);
        release_blocks(feed, step, false);
        add_slice(sums, slice);
    }
}

// The host divides the depth only where steps of both kinds end.
INLINE int2 steps_of_split(Job job, global uchar *workspace, Plan plan) {
    int2 of_thirds = (int2)(first_step(job), end_step(job));
    return findings_of(workspace, plan, job.product)->are_scaled ? (2 * of_thirds + 2) / 3 : of_thirds;
}

INLINE void form_sums(wide (*sums)[ITEM_ROWS], long row, long column, local SplitMemory *memory, Feed feed, int steps,
                      Job job, OPERAND_PARAMETERS) {
    global Findings *findings = findings_of(workspace, plan, job.product);
    bool are_scaled = findings->are_scaled;
    if (are_scaled) fetch_scales(memory->scales, findings, job, plan);
    summers_meet();

    float accumulators[SLICE_LENGTH], slice[SLICE_LENGTH];
    clear_slice(accumulators);
    clear_slice(slice);
    if (are_scaled) sum_halves(accumulators, slice, feed, steps);
    else sum_thirds(accumulators, slice, feed, &memory->for_thirds, steps, duty_of(THIS_GROUP, plan).is_split || plan.continues);
    pair_up(sums, accumulators);
    if (COMPLEX && plan.is_structured && !are_scaled)
        mend_from_blocks(sums, row, column, a, b, job, find_blocks(job, workspace, a, plan));
}

INLINE void restore_sums(wide (*sums)[ITEM_ROWS], long row, long column, local SplitMemory *memory, Job job,
                         OPERAND_PARAMETERS) {
    local const Scale *rows = memory->scales + own_row() / PARTS, *columns = memory->scales + TILE_ELEMENT_ROWS + own_column();
    if (findings_of(workspace, plan, job.product)->are_scaled && unscale(sums, rows, columns))
        add_strays(sums, rows, columns, row, column, a_data + job.product * plan.a_stride, a,
                   b_data + job.product * plan.b_stride, b);
}
