// What the multiply kernel takes from the split into scaled halves: three products of those, or six of thirds if the
// guard has turned the operands away. docs/internals/gemm.md explains the method.

typedef union {
    TileMemory for_thirds;
    Scale scales[TILE_ELEMENT_ROWS + TILE_COLUMNS];
} SplitMemory;

#define PIECE_OF(a_part, b_part, piece, keep)                                    \
    MULTIPLY_16_DEEP(F16, (a_part) * HALVES_PART_BYTES + (piece) * SIXTEEN_DEEP, \
                     (b_part) * HALVES_PART_BYTES + (piece) * SIXTEEN_DEEP, keep)
#define HALVES_OF(a_part, b_part, keep) \
    PIECE_OF(a_part, b_part, 0, keep) PIECE_OF(a_part, b_part, 1, 1) PIECE_OF(a_part, b_part, 2, 1)

// The cores truncate, so the small products come first here too, and each step starts from zero.
INLINE void sum_halves(float *sums, float *slice, Feed feed, int steps) {
    Seat seat = own_seat();
    ROLLED_FOR (int step = 0; step < steps; step++) {
        Places at = places_in(stage_of(feed, step), seat);
        await_blocks(feed, step);
        START_SLICE(slice, at, HALVES_OF(1, 0, 0) HALVES_OF(0, 1, 1) HALVES_OF(0, 0, 1));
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

INLINE void form_sums(wide (*sums)[ITEM_ROWS], local SplitMemory *memory, Feed feed, int steps,
                      bool is_rounded_again, Job job, global uchar *workspace, Plan plan) {
    global Findings *findings = findings_of(workspace, plan, job.product);
    float accumulators[SLICE_LENGTH], slice[SLICE_LENGTH];
    clear_slice(accumulators);
    clear_slice(slice);
    if (same_in_warp(findings->are_scaled)) {
        Scale own = fetch_scale(findings, job, plan);
        sum_halves(accumulators, slice, feed, steps);
        share_scales(memory->scales, own);
    } else {
        sum_thirds(accumulators, slice, feed, &memory->for_thirds, steps, is_rounded_again);
    }
    pair_up(sums, accumulators);
}

INLINE bool may_need_mending(Job job, global uchar *workspace, Plan plan) {
    return COMPLEX && !findings_of(workspace, plan, job.product)->are_scaled;
}

INLINE void restore_sums(wide (*sums)[ITEM_ROWS], long row, long column, local SplitMemory *memory, Job job,
                         OPERAND_PARAMETERS) {
    local const Scale *rows = memory->scales + own_row() / PARTS,
                      *columns = memory->scales + TILE_ELEMENT_ROWS + own_column();
    if (!same_in_warp(findings_of(workspace, plan, job.product)->are_scaled)) return;
    if (unscale(sums, rows, columns))
        add_strays(sums, rows, columns, row, column, a_data + job.product * plan.a_stride, a,
                   b_data + job.product * plan.b_stride, b);
#if HAS_FEEDERS
    summers_meet();
#endif
}
