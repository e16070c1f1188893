// Half precision on Hopper's tensor cores, straight from the caller's matrices, and summed there in single precision.
// The host chooses the tile for each product. A group goes through its stints. Two warpgroups hold the sums of 64
// columns each, and a third feeds them, so the next stint's steps arrive while C is written.

#define PARAMETERS                                                                                      \
    global const uchar *a_data, Operand a, global const uchar *b_data, Operand b, global uchar *c_data, \
        Storage c, float4 scalars, Schedule plan, global uchar *workspace, global uint *counters
#define ARGUMENTS a_data, a, b_data, b, c_data, c, scalars, plan, workspace, counters

#define FOR_OWN_JOBS(job) ROLLED_FOR (uint job = GROUP; job < plan.jobs; job += GROUP_COUNT)
#define FOR_BLOCKS(block, first)                                           \
    ROLLED_FOR (Block block = first; block.rows > 0 && !plan.has_partials; \
                block = next_block(block), turn = next_turn(stages, turn))

// Two warps copy an operand each, and all four fetch C. A map takes a thousand cycles, so the other two make those
// for whole tiles.
INLINE void feed(PARAMETERS, Stages stages, uint warp, local uint (*drafts)[WARP]) {
    uint operand = warp % 2;
    Operand own = operand ? b : a;
    global uchar *maps = workspace + (ulong)(plan.first_map + GROUP * MAPS + operand) * MAP_BYTES;
    bool last_has_map = own.is_along_depth && own.last_lines < own.copied_lines;
    if (warp >= 2 || last_has_map)
        make_map(maps + (warp < 2) * 2 * MAP_BYTES, drafts[warp], operand ? b_data : a_data, own,
                 warp < 2 ? own.last_lines : own.copied_lines, plan.depth, plan.jobs);
    if (warp >= 2) await_barriers();
    bool reads_old = BETA(scalars) != 0 && !plan.has_partials;
    Turn turn = {0, 0, 0};
    FOR_OWN_JOBS (job) {
        Stint stint = find_stint(job, a, b, plan);
        int line = operand ? stint.column : stint.row, product = own.storage.stride ? stint.product : 0;
        bool is_last = line + own.tile_lines >= own.lines;
        int lines = is_last ? own.last_lines : own.copied_lines;
        global uchar *map = maps + (is_last & last_has_map) * 2 * MAP_BYTES;
        if (job == GROUP && warp < 2) await_barriers();
        if (!stint.is_wanted) continue;
        ROLLED_FOR (int step = 0; step < stint.steps; step++, turn = next_turn(stages, turn)) {
            await_empty(stages, turn);
            if (warp < 2 && is_elected())
                copy_step(stages, turn, map, own, line, lines, (stint.first_step + step) * DEPTH, product);
            arrive(full_of(stages, turn));
            // The ring has room for only some of C, which is too little to keep the memory busy.
            if (warp >= 2 && step == max(stint.steps - 2, 0) && reads_old)
                prefetch_old(first_block(c_data, c, a, b, stint, plan));
        }
        FOR_BLOCKS (block, first_block(c_data, c, a, b, stint, plan)) {
            await_empty(stages, turn);
            if (reads_old) fetch_old(stage_of(stages, turn), block);
            hold_for_copies(stages, turn);
            arrive(full_of(stages, turn));
        }
    }
}

INLINE void form_sums(PARAMETERS, Stages stages, uint warp) {
    // A warpgroup multiplies as a whole, even if only some of its warps have columns.
    uint busy_warps = (uint)b.tile_lines / 16, reading_warps = (busy_warps + 3) & -4;
    make_barriers(stages, warp, reading_warps);
    if (warp >= reading_warps) return;
    Turn turn = {0, 0, 0};
    FOR_OWN_JOBS (job) {
        Stint stint = find_stint(job, a, b, plan);
        if (!stint.is_wanted) continue;
        Block first = first_block(c_data, c, a, b, stint, plan);
        Places places = own_places(first);
        float sums[TILE_ROWS / 2];
        UNROLLED_FOR (int i = 0; i < TILE_ROWS / 2; i++) sums[i] = 0;
        turn = multiply_steps(sums, stages, turn, a, b, warp / 4, stint.steps);
        bool writes = warp < busy_warps && has_whole_sums(stint, sums, a, b, workspace, counters, plan);
        int number = 0;
        FOR_BLOCKS (block, first) {
            float taken[BLOCK_SUMS];
            take_block(taken, sums, number++, ALPHA(scalars));
            await_lap(full_of(stages, turn), turn.lap);
            if (writes) put_block(stage_of(stages, turn), block, places, taken, BETA(scalars));
            if (job + GROUP_COUNT < plan.jobs) fence_bulk_copies();
            arrive(empty_of(stages, turn));
        }
    }
}

KERNEL multiply(PARAMETERS) {
    SPARE_THE_ASSEMBLER;
    local uchar ring[RING_BYTES] __attribute__((aligned(1024)));
    local uint drafts[MAPS][WARP] __attribute__((aligned(MAP_BYTES)));
    local ulong barriers[2 * STAGES];
    Stages stages = {uniform(SHARED_ADDRESS(ring)), uniform(SHARED_ADDRESS(barriers)), plan.stage_bytes,
                     plan.last_stage};
    uint warp = uniform((uint)ITEM / WARP);
    if (warp >= SUMMERS / WARP) {
        hand_registers_over();
        feed(ARGUMENTS, stages, warp - SUMMERS / WARP, drafts);
        await_all_copies();
    } else {
        take_registers_over();
        form_sums(ARGUMENTS, stages, warp);
    }
}
