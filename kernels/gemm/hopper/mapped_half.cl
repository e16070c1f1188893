// Half precision on Hopper's tensor cores, straight from the caller's matrices, and summed there in single
// precision. A group goes through its share of the jobs, so the next one's boxes arrive while C is written.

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
#define MULTIPLY_STEPS(a_along_depth, b_along_depth)                                                   \
    ROLLED_FOR (uint step = first; step < end; step++) {                                               \
        uint a = ring.stages + stage_offset(step), b = a + (TILE_ROWS + ITEM / (4 * WARP) * 64) * 128; \
        await_stage(ring, step);                                                                       \
        __asm__ volatile(WGMMA_LINE("fence.sync.aligned;") : SUMS::"memory");                          \
        UNROLLED_FOR (int k = 0; k < DEPTH; k += 16) {                                                 \
            __asm__ volatile(WGMMA_LINE("mma_async.sync.aligned." OPERATION) : SUMS                    \
                             : "l"(box_descriptor(b, b_along_depth, k)),                               \
                               "l"(box_descriptor(a, a_along_depth, k)), "n"(!b_along_depth),          \
                               "n"(!a_along_depth));                                                   \
        }                                                                                              \
        __asm__ volatile(WGMMA_LINE("commit_group.sync.aligned;"));                                    \
        __asm__ volatile(WGMMA_LINE("wait_group.sync.aligned 1;")::: "memory");                        \
        if (step > first) release_stage(ring, step - 1);                                               \
    }                                                                                                  \
    __asm__ volatile(WGMMA_LINE("wait_group.sync.aligned 0;") : SUMS::"memory")

INLINE void multiply_steps(float *sums, Ring ring, uint first, uint end, bool a_along_depth,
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

#define FOR_OWN_JOBS(index) ROLLED_FOR (uint index = GROUP; index < (uint)plan.jobs; index += GROUP_COUNT)

KERNEL multiply(MULTIPLY_PARAMETERS) {
    SPARE_THE_ASSEMBLER;
    local uchar stages[STAGES * STAGE_BYTES] __attribute__((aligned(1024)));
#if HALF_OUTPUT
    local uchar pieces[SUMMERS / WARP * PIECE_BYTES] __attribute__((aligned(32)));
#endif
    local uint drafts[2][WARP] __attribute__((aligned(MAP_BYTES)));
    local ulong barriers[2 * STAGES];
    Ring ring = open_ring(stages, barriers, SUMMERS / WARP);
    uint turn = 0;
    plan.is_structured = plan.has_entries = false;

    if (ITEM >= SUMMERS) {
        global uchar *a_map = workspace + plan.maps_start + GROUP * 2 * MAP_BYTES, *b_map = a_map + MAP_BYTES;
        make_map(a_map, drafts[0], a_data, a, plan.a_stride, (uint)plan.jobs);
        make_map(b_map, drafts[1], b_data, b, plan.b_stride, (uint)plan.jobs);
        FOR_OWN_JOBS (index) {
            Job job = JOB_OF(index);
            if (!is_wanted(job, job.rows, job.columns)) continue;
            int3 a_first = (int3)((int)job.rows.from, 0, plan.a_stride ? job.product : 0),
                 b_first = (int3)((int)job.columns.from, 0, plan.b_stride ? job.product : 0);
            ROLLED_FOR (int step = first_step(job); LANE == 0 && step < end_step(job); step++, turn++) {
                uint full = claim_stage(ring, turn), stage = ring.stages + stage_offset(turn);
                a_first.y = b_first.y = step * DEPTH;
                copy_boxes(stage, a_map, has(a, TRANSPOSED), a_first, TILE_ROWS, full);
                copy_boxes(stage + TILE_ROWS * 128, b_map, has(b, TRANSPOSED), b_first, TILE_COLUMNS, full);
            }
            warp_sync();
            prefetch_output(job, LANE, WARP);
        }
        return;
    }

    FOR_OWN_JOBS (index) {
        Job job = JOB_OF(index);
        if (!is_wanted(job, job.rows, job.columns)) continue;
        float accumulators[TILE_ROWS / 2];
        UNROLLED_FOR (int i = 0; i < TILE_ROWS / 2; i++) accumulators[i] = 0;
        uint end = turn + end_step(job) - first_step(job);
        multiply_steps(accumulators, ring, turn, end, has(a, TRANSPOSED), has(b, TRANSPOSED));
        turn = end;

        wide sums[ITEM_COLUMNS][ITEM_ROWS];
        pair_up(sums, accumulators);
        long row = job.rows.from + own_row(), column = job.columns.from + own_column();
        if (complete_sums(job, sums, row, column, workspace, counters, plan))
#if HALF_OUTPUT
            put_halves(job.out, sums, row, column, pieces);
#else
            blend_all(job.out, sums, row, column);
#endif
    }
}
