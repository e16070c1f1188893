// Half precision on Hopper's tensor cores, straight from the caller's matrices, and summed there in single
// precision. A group goes through its stints, so the next one's boxes arrive while C is written.

#if TILE_ROWS == 64
#define SUMS OPERANDS_32(sums, 0)
#define OPERATION "m64n64k16.f32.f16.f16 {" FIRST_30 "%30,%31}, %32, %33, 1, 1, 1, %34, %35;"
#elif TILE_ROWS == 128
#define SUMS OPERANDS_64(sums, 0)
#define OPERATION "m64n128k16.f32.f16.f16 {" FIRST_60 "%60,%61,%62,%63}, %64, %65, 1, 1, 1, %66, %67;"
#else
#define SUMS OPERANDS_64(sums, 0), OPERANDS_64(sums, 64)
#define OPERATION                                                           \
    "m64n256k16.f32.f16.f16 {" FIRST_60 TEN(6) TEN(7) TEN(8) TEN(9) TEN(10) \
        TEN(11) "%120,%121,%122,%123,%124,%125,%126,%127}, %128, %129, 1, 1, 1, %130, %131;"
#endif

// The instruction has to be told at build time which way round each operand lies. One step's products are
// issued before the last one's are awaited, so the cores never rest.
#define MULTIPLY_STEPS(a_along_depth, b_along_depth)                                               \
    ROLLED_FOR (uint step = first; step < end; step++) {                                           \
        uint stage = ring.stages + stage_offset(step);                                             \
        ulong a = box_descriptor(stage, a_along_depth),                                            \
              b = box_descriptor(stage + (TILE_ROWS + warpgroup * 64) * 128, b_along_depth);       \
        await_stage(ring, step);                                                                   \
        __asm__ volatile(WGMMA_LINE("fence.sync.aligned;") : SUMS::"memory");                      \
        UNROLLED_FOR (int k = 0; k < DEPTH; k += 16) {                                             \
            __asm__ volatile(WGMMA_LINE("mma_async.sync.aligned." OPERATION) : SUMS                \
                             : "l"(deeper(b, b_along_depth, k)), "l"(deeper(a, a_along_depth, k)), \
                               "n"(!b_along_depth), "n"(!a_along_depth));                          \
        }                                                                                          \
        __asm__ volatile(WGMMA_LINE("commit_group.sync.aligned;"));                                \
        __asm__ volatile(WGMMA_LINE("wait_group.sync.aligned 1;")::: "memory");                    \
        if (step > first) release_stage(ring, step - 1);                                           \
    }                                                                                              \
    __asm__ volatile(WGMMA_LINE("wait_group.sync.aligned 0;") : SUMS::"memory")

INLINE void multiply_steps(float *sums, Ring ring, uint warpgroup, uint first, uint end, bool a_along_depth,
                           bool b_along_depth) {
    if (a_along_depth && b_along_depth) {
        MULTIPLY_STEPS(1, 1);
    } else if (a_along_depth) {
        MULTIPLY_STEPS(1, 0);
    } else if (b_along_depth) {
        MULTIPLY_STEPS(0, 1);
    } else {
        MULTIPLY_STEPS(0, 0);
    }
    if (end > first) release_stage(ring, end - 1);
}

#define FOR_OWN_JOBS(job) ROLLED_FOR (uint job = GROUP; job < (uint)plan.jobs; job += GROUP_COUNT)

// For one work-item. `first` counts the steps of the group's earlier stints.
INLINE void fill_stages(Ring ring, uint first, Stint stint, global const uchar *maps, Matrix a, Matrix b,
                        Plan plan) {
    int3 a_first = (int3)(stint.row, 0, plan.a_stride ? stint.product : 0),
         b_first = (int3)(stint.column, 0, plan.b_stride ? stint.product : 0);
    ROLLED_FOR (int step = stint.first; step < stint.end; step++, first++) {
        uint full = claim_stage(ring, first), stage = ring.stages + stage_offset(first);
        a_first.y = b_first.y = step * DEPTH;
        copy_boxes(stage, maps, has(a, TRANSPOSED), a_first, TILE_ROWS, full);
        copy_boxes(stage + TILE_ROWS * 128, maps + MAP_BYTES, has(b, TRANSPOSED), b_first, TILE_COLUMNS,
                   full);
    }
}

KERNEL multiply(MULTIPLY_PARAMETERS) {
    SPARE_THE_ASSEMBLER;
    local uchar stages[STAGES * STAGE_BYTES] __attribute__((aligned(1024)));
#if HALF_OUTPUT
    local uchar pieces[SUMMERS / WARP * PIECE_BYTES] __attribute__((aligned(128)));
#endif
    local uint drafts[2][WARP] __attribute__((aligned(MAP_BYTES)));
    local ulong barriers[2 * STAGES];
    plan.has_entries = false;
    global uchar *maps = workspace + plan.maps_start + GROUP * 2 * MAP_BYTES;
    uint warpgroup = own_warpgroup(), steps = 0;

    if (warpgroup == SUMMERS / (4 * WARP)) {
        hand_registers_over();
        Ring ring;
        FOR_OWN_JOBS (job) {
            Stint stint = find_stint(job, a, c, plan);
            // The first job is found while the maps are made.
            if (job == GROUP) ring = open_ring(stages, barriers, SUMMERS / WARP);
            if (!stint.is_wanted) continue;
            if (ITEM < SUMMERS + WARP && is_elected()) fill_stages(ring, steps, stint, maps, a, b, plan);
            steps += stint.end - stint.first;
            warp_sync();
            if (leads(stint, plan))
                prefetch_output(OUTPUT_OF(stint), stint.row, stint.column, ITEM - SUMMERS,
                                GROUP_SIZE - SUMMERS);
        }
        return;
    }

    take_registers_over();
    // A map takes a thousand cycles, so two warps make one each, while the first prepares the ring.
    uint operand = (uint)ITEM / WARP - 1;
    if (operand < 2)
        make_map(maps + operand * MAP_BYTES, drafts[operand], operand ? b_data : a_data, operand ? b : a,
                 operand ? plan.b_stride : plan.a_stride, (uint)plan.jobs,
                 operand ? TILE_COLUMNS : TILE_ROWS);
    Ring ring = open_ring(stages, barriers, SUMMERS / WARP);
    FOR_OWN_JOBS (job) {
        Stint stint = find_stint(job, a, c, plan);
        if (!stint.is_wanted) continue;
        int left = stint.column + (uint)ITEM / WARP * 16;
#if HALF_OUTPUT
        bool asks = leads(stint, plan);
        if (asks) ask_for_old(find_piece(OUTPUT_OF(stint), stint.row, left, pieces));
#endif
        float accumulators[TILE_ROWS / 2];
        UNROLLED_FOR (int i = 0; i < TILE_ROWS / 2; i++) accumulators[i] = 0;
        uint end = steps + stint.end - stint.first;
        multiply_steps(accumulators, ring, warpgroup, steps, end, has(a, TRANSPOSED), has(b, TRANSPOSED));
        steps = end;

        wide sums[ITEM_COLUMNS][ITEM_ROWS];
        pair_up(sums, accumulators);
        int row = stint.row + own_row(), column = stint.column + own_column();
        if (has_whole_sums(stint, sums, row, column, workspace, counters, plan)) {
#if HALF_OUTPUT
            put_halves(OUTPUT_OF(stint), sums, stint.row, left, pieces, asks);
#else
            blend_all(OUTPUT_OF(stint), sums, row, column);
#endif
        }
        // What was asked for and not used must not arrive on top of the next.
        await_all_copies();
    }
}
