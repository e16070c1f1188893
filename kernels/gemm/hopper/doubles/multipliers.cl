// The team that multiplies, and does all other arithmetic too, because nobody else gets to while the tensor cores
// are busy. It adds up what has been summed apart, and blends that into the tile of C in local memory.

// Where a work-item's pairs of sums lie in the tile.
typedef struct {
    // Of the first of each block, and from there to the second.
    int offsets[MOST_BLOCKS], apart;
    // How many blocks have a first pair, and a second. Work-items of two halves end up with one each.
    int counts[2];
} Holding;

#define FOR_BLOCKS(i) UNROLLED_FOR (int i = 0; i < MOST_BLOCKS; i++)
#define FOR_PAIRS(i, p)                  \
    UNROLLED_FOR (int p = 0; p < 2; p++) \
        if (holding.counts[p] > 0)       \
            FOR_BLOCKS (i)
#define IS_HELD(i, p) ((i) < holding.counts[p])
#define OFFSET(i, p) (holding.offsets[i] + (p) * holding.apart)

INLINE void find_holding(Holding *holding, Share share, bool is_second_half, Plan plan) {
    int row = share.row + LANE % 4 * 2, column = share.column + 8 * is_second_half + LANE / 4, down = 0;
    FOR_BLOCKS (i) {
        holding->offsets[i] = unforeseen(find_in_tile(row + 8 * down, column, plan));
        if (++down == share.blocks_down) down = 0, column += 16;
    }
    holding->apart = (is_second_half ? -1 : 1) * find_in_tile(0, 8, plan);
    holding->counts[0] = share.blocks_down * share.blocks_across;
    holding->counts[1] = (uint)plan.in_halves ? 0 : holding->counts[0];
}

// The warps of two halves that have the same share each give the other one pair of every block.
INLINE void join_halves(Sums sums, local uchar *spare, Holding holding, uint warp) {
    FOR_BLOCKS (i) {
        write_pair_if(IS_HELD(i, 0), spare + OFFSET(i, 1), warp < 4 ? sums[i][1] : sums[i][0]);
        sums[i][0] = warp < 4 ? sums[i][0] : sums[i][1];
    }
    meet(FIRST_PAIRS_MEETING + warp % 4, 2 * WARP);
    FOR_BLOCKS (i) sums[i][0] += read_pair_if(IS_HELD(i, 0), spare + OFFSET(i, 0));
}

// Leaves the sums as one part of their tile. If they were the last, they become all parts, added in order.
INLINE bool join_all_parts(Sums sums, Holding holding, Stint stint, global uchar *workspace,
                           global uint *counters, Plan plan) {
    uint tile = stint.tile - (uint)plan.whole_tiles, count = (uint)plan.splits;
    global uchar *parts = workspace + plan.partials_start + (ulong)(tile * count) * tile_bytes(plan);
    FOR_PAIRS (i, p)
        store_pair_if(IS_HELD(i, p), parts + stint.part * tile_bytes(plan) + (uint)OFFSET(i, p), sums[i][p]);
    if (!is_last_to_arrive(counters + tile, count, SUMMERS)) return false;

    FOR_PAIRS (i, p) sums[i][p] = -0.0;
    // Both loads of each block are awaited together. A tile in halves has no parts.
    ROLLED_FOR (uint part = 0; part < count; part++, parts += tile_bytes(plan)) {
        Sums terms;
        FOR_BLOCKS (i) {
            global uchar *first = parts + (uint)OFFSET(i, 0);
            terms[i][0] = load_pair_if(IS_HELD(i, 0), first);
            terms[i][1] = load_pair_if(IS_HELD(i, 0), first + holding.apart);
        }
        FOR_BLOCKS (i) sums[i][0] += terms[i][0], sums[i][1] += terms[i][1];
    }
    return true;
}

INLINE bool holds_nan(Sums sums, Holding holding) {
    double2 all = 0;
    FOR_PAIRS (i, p) all += sums[i][p];
    return any_in_warp(isnan(all.x + all.y));
}

// Multiplies every block's pair as `scaled` would, but tests the factor only once.
#if COMPLEX
#define SCALE_ALL(i, assignment, factor, v)    \
    if (has_no_bits((value)(factor.y, 0)))     \
        FOR_BLOCKS (i) assignment factor.x *v; \
    else                                       \
        FOR_BLOCKS (i) assignment MULTIPLY_ADD((value)(-factor.y, factor.y), v.yx, factor.x *v)
#else
#define SCALE_ALL(i, assignment, factor, v) \
    FOR_BLOCKS (i) assignment factor *v
#endif

INLINE void blend_tile(Sums sums, local uchar *tile, Holding holding, value alpha, value beta) {
    UNROLLED_FOR (int p = 0; p < 2; p++) {
        if (holding.counts[p] == 0) break;
        SCALE_ALL(i, sums[i][p] =, alpha, sums[i][p]);
        if (!has_no_bits(beta)) {
            double2 old[MOST_BLOCKS];
            FOR_BLOCKS (i) old[i] = read_pair_if(IS_HELD(i, p), tile + OFFSET(i, p));
            SCALE_ALL(i, sums[i][p] +=, beta, old[i]);
        }
        FOR_BLOCKS (i) write_pair_if(IS_HELD(i, p), tile + OFFSET(i, p), sums[i][p]);
    }
}

INLINE void run_multipliers(local Shared *shared, uint warp, MULTIPLY_PARAMETERS) {
    bool in_halves = (uint)plan.in_halves, is_second_half = in_halves && warp >= 4;
    Walk walk = {find_share(warp, plan), .turn = {is_second_half, 0}};
    if (!STRUCTURED) orient(&walk, operand(0, a, range(0, 0)), operand(0, b, range(0, 0)), plan);
    Holding holding;
    find_holding(&holding, walk.share, is_second_half, plan);
    ROLLED_FOR (uint number = 0;; number++) {
        Stint stint = take_stint(shared, number);
        if (!for_whole_warp(stint.is_wanted)) return;
        Course course = course_of(stint, is_second_half, plan);
        Sums sums = {{0}};
        walk.depth = for_whole_warp(course.depth);
        ROLLED_FOR (int end = for_whole_warp(course.end); walk.depth < end;) {
            walk.end = end;
            if (STRUCTURED) {
                Operand a_lines = operand(0, a, rows_of(stint)), b_lines = operand(0, b, columns_of(stint));
                orient(&walk, a_lines, b_lines, plan);
                int change = min(next_change(a_lines, walk.depth), next_change(b_lines, walk.depth));
                walk.end = for_whole_warp(min(end, change));
            }
            multiply_steps(sums, shared, &walk, plan);
            if (!STRUCTURED) break;
        }
        if (for_whole_warp(leaves_a_stage_empty(stint)) && (is_second_half || !in_halves)) {
            await(&shared->signals[walk.turn.slot].ready, walk.turn.lap);
            give_for_warp(&shared->signals[walk.turn.slot].free);
            walk.turn = next_turn(walk.turn, 1 + in_halves, plan);
        }

        await(&tile_signals(shared)->free, number);
        if (in_halves) join_halves(sums, shared->room + tile_bytes(plan), holding, warp);
        bool is_whole = !for_whole_warp(stint.is_split) || (uint)plan.has_partials ||
                        for_whole_warp(join_all_parts(sums, holding, stint, workspace, counters, plan));
        uchar report = is_whole ? IS_WHOLE : 0;
        if (STRUCTURED && is_whole && holds_nan(sums, holding)) report |= HAS_NAN;
        Output out = destination(OUTPUT_OF(stint), stint, workspace, plan);
        if (is_whole) blend_tile(sums, shared->room, holding, out.alpha, out.beta);
        if (LANE == 0) shared->reports[warp] = report;
        give_for_warp(&tile_signals(shared)->ready);
    }
}
