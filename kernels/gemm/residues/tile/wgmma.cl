// Hopper's tile. Each of two warpgroups multiplies 64 columns with `wgmma`, and a ninth warp has the copy engine fill a
// ring. A group takes one job after another, so the ring stays full while sums are written.

#define BLOCK_SIZE (16 * BLOCK_RUNS)
// The feeder may be a job ahead for each stage.
#define SPOTS (2 * STAGES)
#define NO_PLANE UINT_MAX

#define INTEGERS_4(d, i) "+r"(d[i]), "+r"(d[i + 1]), "+r"(d[i + 2]), "+r"(d[i + 3])
#define INTEGERS_16(d, i) INTEGERS_4(d, i), INTEGERS_4(d, i + 4), INTEGERS_4(d, i + 8), INTEGERS_4(d, i + 12)
#define INTEGERS_64(d, i) \
    INTEGERS_16(d, i), INTEGERS_16(d, i + 16), INTEGERS_16(d, i + 32), INTEGERS_16(d, i + 48)
#define ALL_SUMS INTEGERS_64(sums, 0), INTEGERS_64(sums, 64)
#define FIRST_128 \
    FIRST_60 TEN(6) TEN(7) TEN(8) TEN(9) TEN(10) TEN(11) "%120,%121,%122,%123,%124,%125,%126,%127"

INLINE void fill_blocks(uint to, global const uint4 *from, int lines, int blocks, uint full) {
    UNROLLED_FOR (int i = 0; i < lines / BLOCK_LINES; i++)
        bulk_copy(to + i * BLOCK_SIZE, (global const uchar *)(from + i * blocks * BLOCK_RUNS), BLOCK_SIZE,
                  full);
}

// For one work-item. A job's first step tells the summers of its spot, and one more step that there is no other.
INLINE void feed_jobs(Ring ring, local Spot *spots, PLANE_PARAMETERS) {
    global uint *jobs_taken = &((global Findings *)workspace)->jobs_taken;
    uint jobs = job_count(workspace, plan), turn = 0, count = 0;
    int blocks = blocks_along(a);
    ROLLED_FOR (uint index = GROUP;; index = GROUP_COUNT + atomic_inc(jobs_taken)) {
        Spot spot;
        bool is_over = index >= jobs;
        if (!find_spot(&spot, is_over ? 0 : index, PLANE_ARGUMENTS) && !is_over) continue;
        global const uint4 *rows = rows_of(spot, workspace, plan, blocks),
                           *columns = columns_of(spot, workspace, plan, blocks, sharing);
        if (is_over) spot.plane = NO_PLANE;
        spots[count++ % SPOTS] = spot;
        ROLLED_FOR (int step = 0; step < (is_over ? 1 : blocks); step++, turn++) {
            uint full = claim_stage(ring, turn), stage = ring.stages + stage_offset(turn);
            fill_blocks(stage, rows + step * BLOCK_RUNS, TILE_ROWS, blocks, full);
            fill_blocks(stage + TILE_ROWS * DEPTH, columns + step * BLOCK_RUNS, TILE_COLUMNS, blocks, full);
        }
        if (is_over) return;
    }
}

INLINE void start_step(uint *sums, uint stage, uint warpgroup) {
    ulong rows = descriptor(stage, 128, 8 * DEPTH),
          columns = rows + (TILE_ROWS * DEPTH + warpgroup * BLOCK_SIZE) / 16;
    __asm__ volatile(WGMMA_LINE("fence.sync.aligned;")::: "memory");
    UNROLLED_FOR (int k = 0; k < DEPTH; k += 32)
        __asm__ volatile(
            WGMMA_LINE("mma_async.sync.aligned.m64n256k32.s32.u8.u8 {" FIRST_128 "}, %128, %129, 1;")
            : ALL_SUMS : "l"(columns + k / 2), "l"(rows + k / 2));
    __asm__ volatile(WGMMA_LINE("commit_group.sync.aligned;")::: "memory");
}

KERNEL multiply(PLANE_PARAMETERS) {
    START_RESIDUES_KERNEL;
    local uint4 stages[STAGES * STAGE_BYTES / 16] __attribute__((aligned(128)));
    local ulong barriers[2 * STAGES];
    local Spot spots[SPOTS];
    if (!moduli_in(workspace)) return;
    Ring ring = open_ring(stages, barriers, SUMMERS / WARP);
    if (ITEM >= SUMMERS) {
        if (ITEM == SUMMERS) feed_jobs(ring, spots, PLANE_ARGUMENTS);
        return;
    }

    int blocks = blocks_along(a);
    uint warpgroup = own_warpgroup();
    ROLLED_FOR (uint turn = 0, count = 0;; count++) {
        await_stage(ring, turn);
        if (spots[count % SPOTS].plane == NO_PLANE) return;
        uint sums[128];
        UNROLLED_FOR (int i = 0; i < 128; i++) sums[i] = 0;
        __asm__ volatile("" : ALL_SUMS::"memory");
        ROLLED_FOR (int step = 0; step < blocks; step++, turn++) {
            await_stage(ring, turn);
            start_step(sums, ring.stages + stage_offset(turn), warpgroup);
            __asm__ volatile(WGMMA_LINE("wait_group.sync.aligned 1;")::: "memory");
            if (step > 0) release_stage(ring, turn - 1);
        }
        __asm__ volatile(WGMMA_LINE("wait_group.sync.aligned 0;") : ALL_SUMS::"memory");
        Spot spot = spots[count % SPOTS];
        release_stage(ring, turn - 1);
        UNROLLED_FOR (int row = 0; row < TILE_ROWS; row += 64)
            put_fragments(sums + row / 2, workspace, plan, spot, row, ITEM / WARP * 16);
    }
}
