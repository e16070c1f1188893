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
    // The step to multiply next, and the end of the last.
    int depth, end;
    // They are at the step to fetch next, which goes into `filling`. The stage after that holds the one to multiply.
    Feed a_feed, b_feed;
    int filling;
} Walk;

// A run copies both operands in the same units. Halves that are not aligned have no runs.
INLINE void open_feeds(Walk *walk, int depth) {
    bool a_suits = suits_chunks(walk->a, depth), b_suits = suits_chunks(walk->b, depth);
    walk->a_feed = open_feed(walk->a, depth, a_suits & (HALF | b_suits));
    walk->b_feed = open_feed(walk->b, depth, b_suits & (HALF | a_suits));
}

INLINE void fetch_ahead(local uchar *ring, Walk *walk) {
    int depth = walk->depth + AHEAD;
    if (depth >= walk->end) return;
    if (STRUCTURED) open_feeds(walk, depth);
    fetch_step(ring + walk->filling, &walk->a_feed, walk->a, depth, A_LINES);
    fetch_step(ring + walk->filling + A_LINES * 128, &walk->b_feed, walk->b, depth, TILE_COLUMNS);
}

// In place of that, where every whole step has been fetched in a run. It takes less time to build.
INLINE void fetch_ragged_step(local uchar *ring, Walk *walk) {
    int depth = walk->depth + AHEAD;
    if (depth >= walk->end) return;
    fetch_with_care(ring + walk->filling, walk->a_feed, walk->a, depth, A_LINES);
    fetch_with_care(ring + walk->filling + A_LINES * 128, walk->b_feed, walk->b, depth, TILE_COLUMNS);
}

INLINE void fill_ring(local uchar *ring, Walk *walk) {
    if (!STRUCTURED) open_feeds(walk, walk->depth);
    walk->depth -= AHEAD;
    ROLLED_FOR (walk->filling = 0; walk->filling < (STAGES - 1) * STAGE_BYTES; walk->filling += STAGE_BYTES) {
        fetch_ahead(ring, walk);
        close_copies();
        walk->depth += SIDE;
    }
}

// Which operands run along the depth. Where that is a constant, so are the places of a slice.
enum { UNKNOWN_WAYS = -1, A_ALONG_DEPTH = 1, B_ALONG_DEPTH = 2 };

// Leaves the next step ready. It copies a whole step in `unit` bytes, unless that is 0. `ways` and `unit` are constants.
INLINE void multiply_step(Accumulators accumulators, local uchar *ring, Walk *walk, int ways, int unit) {
    local uchar *boxes = ring + walk->filling;
    walk->filling = next_stage(walk->filling);
    Bearing a = bearing_at(walk->a, walk->depth, walk->filling),
            b = bearing_at(walk->b, walk->depth, walk->filling + A_LINES * 128);
    if (ways != UNKNOWN_WAYS) {
        a.along_depth = walk->a_feed.along_depth = ways & A_ALONG_DEPTH;
        b.along_depth = walk->b_feed.along_depth = ways & B_ALONG_DEPTH;
    }
    UNROLLED_FOR (int index = 0; index < SLICES; index++) {
        Slice slice;
        read_slice(&slice, ring, a, warp_row(), b, warp_column(), index);
        if (unit) fetch_slice(boxes, &walk->a_feed, walk->a, A_LINES, unit, index);
        if (unit) fetch_slice(boxes + A_LINES * 128, &walk->b_feed, walk->b, TILE_COLUMNS, unit, index);
        multiply_slice(accumulators, &slice);
    }
    walk->depth += SIDE;
    close_copies();
    AWAIT_COPIES();
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Multiplies for as long as the step ahead is whole, and plain in the same way.
INLINE void multiply_run(Accumulators accumulators, local uchar *ring, Walk *walk) {
    int ahead = walk->depth + AHEAD;
    int stop = min(min(end_of_run(walk->a, ahead), end_of_run(walk->b, ahead)), walk->end) - AHEAD;
    if (walk->depth >= stop) return;
    if (STRUCTURED) open_feeds(walk, ahead);
#define RUN(ways, unit)                                     \
    do multiply_step(accumulators, ring, walk, ways, unit); \
    while (walk->depth < stop)
    bool a_along_depth = walk->a_feed.along_depth, b_along_depth = walk->b_feed.along_depth;
    if (!walk->a_feed.is_aligned || !walk->b_feed.is_aligned) {
        if (!HALF) RUN(UNKNOWN_WAYS, NARROW_UNIT);
    } else if (STRUCTURED) RUN(UNKNOWN_WAYS, 16);
    else if (a_along_depth && b_along_depth) RUN(A_ALONG_DEPTH | B_ALONG_DEPTH, 16);
    else if (a_along_depth) RUN(A_ALONG_DEPTH, 16);
    else if (b_along_depth) RUN(B_ALONG_DEPTH, 16);
    else RUN(0, 16);
}

INLINE void multiply_all(Accumulators accumulators, local uchar *ring, Walk *walk) {
    AWAIT_COPIES();
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!STRUCTURED) multiply_run(accumulators, ring, walk);
    ROLLED_FOR (; walk->depth < walk->end;) {
        if (STRUCTURED) multiply_run(accumulators, ring, walk);
        if (HALF | STRUCTURED) fetch_ahead(ring, walk);
        else fetch_ragged_step(ring, walk);
        multiply_step(accumulators, ring, walk, UNKNOWN_WAYS, 0);
    }
}

// In whole steps, but for the end of the product. The zeros of a triangular operand are skipped.
INLINE Range depth_of(Stint stint, Matrix a, Matrix b, Matrix c, value alpha) {
    Range depth = range(stint.first * SIDE, min(stint.end * SIDE, (int)view_columns(a)));
#if STRUCTURED
    Range terms = overlap(nonzero_columns(a, rows_of(stint, c)), nonzero_columns(b, columns_of(stint, c)));
    if (is_empty(overlap(depth, terms))) return range(0, 0);
    depth = overlap(depth, range(terms.from / SIDE * SIDE, (terms.to + SIDE - 1) / SIDE * SIDE));
#endif
    return is_zero(alpha) ? range(0, 0) : depth;
}

KERNEL multiply(MULTIPLY_PARAMETERS) {
    local uchar ring[STAGES * STAGE_BYTES] __attribute__((aligned(128)));
    if (is_called_off(workspace, plan.gate)) return;
    Stint stint = find_stint(GROUP, a, c, plan);
    if (!stint.is_wanted) return;
    Factors factors = {a_data + operand_offset(plan, entries, stint.product, 0),
                       b_data + operand_offset(plan, entries, stint.product, 1)};
    Range depth = depth_of(stint, a, b, c, OUTPUT_OF(stint).alpha);
    Walk walk = {operand(factors.a, a, rows_of(stint, c)), operand(factors.b, b, columns_of(stint, c)),
                 (int)depth.from, (int)depth.to};
    fill_ring(ring, &walk);
    if (leads(stint, plan)) prefetch_output(OUTPUT_OF(stint), stint.row, stint.column, ITEM, GROUP_SIZE);

    Accumulators accumulators = {0};
    multiply_all(accumulators, ring, &walk);

    wide sums[ITEM_COLUMNS][ITEM_ROWS];
    take_sums(sums, accumulators);
    int top = stint.row + warp_row(), left = stint.column + warp_column();
    int row = top + LANE % 4 * LANES, column = left + LANE / 4;
#if STRUCTURED
    mend_sums(sums, row, column, a, b, depth, factors);
    // A triangular product may overwrite its own operand, which every work-item must have read by then.
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
    if (!has_whole_sums(stint, sums, row, column, workspace, counters, plan)) return;
#if HALF_OUTPUT
    put_halves(OUTPUT_OF(stint), sums, top, left, ring, false);
#else
    blend_all(OUTPUT_OF(stint), sums, row, column);
#endif
}
