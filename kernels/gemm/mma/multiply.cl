// Multiplies on tensor cores straight from the caller's matrices, at any offset and leading dimension. Each warp
// owns a rectangle of the tile, and every work-item helps to copy the steps ahead into a ring of stages.
//
// Most steps come in runs that are whole and plain. Their copies go between the multiplications: all at once, they
// would leave the cores idle for a third of the time.

#define STAGE_BYTES ((A_LINES + TILE_COLUMNS) * 128)
#define AHEAD ((STAGES - 1) * SIDE)
#define WARPS_DOWN (GROUP_ROWS / 4)

INLINE int warp_row(void) { return (uint)ITEM / WARP % WARPS_DOWN * (A_LINES / WARPS_DOWN); }
INLINE int warp_column(void) { return (uint)ITEM / WARP / WARPS_DOWN * 8 * ITEM_COLUMNS; }
INLINE int next_stage(int stage) { return stage == (STAGES - 1) * STAGE_BYTES ? 0 : stage + STAGE_BYTES; }

typedef struct {
    Operand a, b;
    Feed a_feed, b_feed;
    // The step to multiply next, and the stage to fill meanwhile. The stage after that holds the step.
    int depth, filling;
} Walk;

// Multiplies the steps before `end`, and leaves the next one ready. `unit` is a constant.
INLINE void multiply_run(Accumulators accumulators, local uchar *ring, Walk *walk, Bearing a, Bearing b,
                         int end, int unit) {
    do {
        local uchar *boxes = ring + walk->filling;
        walk->filling = next_stage(walk->filling);
        a.boxes = walk->filling;
        b.boxes = walk->filling + A_LINES * 128;
        UNROLLED_FOR (int index = 0; index < SLICES; index++) {
            Slice slice;
            read_slice(&slice, ring, a, warp_row(), b, warp_column(), index);
            fetch_slice(boxes, &walk->a_feed, walk->a, A_LINES, unit, index);
            fetch_slice(boxes + A_LINES * 128, &walk->b_feed, walk->b, TILE_COLUMNS, unit, index);
            multiply_slice(accumulators, &slice);
        }
        a.diagonal += SIDE;
        b.diagonal += SIDE;
        walk->depth += SIDE;
        close_copies();
        await_copies();
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (walk->depth < end);
}

INLINE Bearing lying(Bearing bearing, bool along_depth) {
    bearing.along_depth = along_depth;
    return bearing;
}

// Makes constants of what the instructions need as such.
INLINE void start_run(Accumulators accumulators, local uchar *ring, Walk *walk, int end, int unit) {
    Bearing a = bearing_at(walk->a, walk->depth), b = bearing_at(walk->b, walk->depth);
#if HALF
    if (a.along_depth && b.along_depth)
        multiply_run(accumulators, ring, walk, lying(a, 1), lying(b, 1), end, 16);
    else if (a.along_depth) multiply_run(accumulators, ring, walk, lying(a, 1), lying(b, 0), end, 16);
    else if (b.along_depth) multiply_run(accumulators, ring, walk, lying(a, 0), lying(b, 1), end, 16);
    else multiply_run(accumulators, ring, walk, lying(a, 0), lying(b, 0), end, 16);
#else
    if (unit == 16) multiply_run(accumulators, ring, walk, a, b, end, 16);
    else multiply_run(accumulators, ring, walk, a, b, end, NARROW_UNIT);
#endif
}

INLINE void multiply_all(Accumulators accumulators, local uchar *ring, Walk walk, int first, int end) {
    walk.depth = first - AHEAD;
    walk.filling = 0;
    ROLLED_FOR (; walk.depth < end;) {
        int ahead = walk.depth + AHEAD,
            run_end = min(min(end_of_run(walk.a, ahead), end_of_run(walk.b, ahead)), end);
        bool is_aligned = suits_chunks(walk.a, ahead) && suits_chunks(walk.b, ahead);
        bool is_run = walk.depth >= first && ahead < run_end && (is_aligned || !HALF);
        if (!is_run && ahead < end) {
            fetch_step(ring + walk.filling, walk.a, ahead, A_LINES);
            fetch_step(ring + walk.filling + A_LINES * 128, walk.b, ahead, TILE_COLUMNS);
        }
        if (walk.depth < first) {
            walk.depth += SIDE;
            walk.filling += STAGE_BYTES;
            close_copies();
            if (walk.depth == first) {
                await_copies();
                barrier(CLK_LOCAL_MEM_FENCE);
            }
            continue;
        }

        int unit = is_aligned || !is_run ? 16 : NARROW_UNIT;
        walk.a_feed = open_feed(walk.a, ahead, unit);
        walk.b_feed = open_feed(walk.b, ahead, unit);
        if (!is_run) walk.a_feed.lines = walk.b_feed.lines = 0;
        int stop = is_run ? run_end - AHEAD : ahead < end ? walk.depth : end;
        stop = min(stop, min(next_turn(walk.a, walk.depth), next_turn(walk.b, walk.depth)));
        start_run(accumulators, ring, &walk, stop, unit);
    }
}

KERNEL multiply(MULTIPLY_PARAMETERS) {
    local uchar ring[STAGES * STAGE_BYTES] __attribute__((aligned(128)));
    if (is_called_off(workspace, plan.gate)) return;
    plan.is_structured = STRUCTURED;
    Job job = THIS_JOB;
    if (!is_wanted(job, job.rows, job.columns)) return;
    Factors factors = {a_data + operand_offset(plan, entries, job.product, 0),
                       b_data + operand_offset(plan, entries, job.product, 1)};
    Walk walk;
    walk.a = operand(factors.a, a, job.rows);
    walk.b = operand(factors.b, b, job.columns);
    prefetch_output(job, ITEM, GROUP_SIZE);

    Accumulators accumulators = {0};
    multiply_all(accumulators, ring, walk, first_step(job) * SIDE, end_step(job) * SIDE);

    wide sums[ITEM_COLUMNS][ITEM_ROWS];
    take_sums(sums, accumulators);
    long row = job.rows.from + warp_row() + LANE % 4 * LANES,
         column = job.columns.from + warp_column() + LANE / 4;
#if STRUCTURED
    mend_sums(sums, row, column, a, b, stepped_depth(job, a), factors);
    // A triangular product may overwrite its own operand, which every work-item must have read by then.
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
    if (!complete_sums(job, sums, row, column, workspace, counters, plan)) return;
#if HALF_OUTPUT
    put_halves(job.out, sums, row, column, ring);
#else
    blend_all(job.out, sums, row, column);
#endif
}
