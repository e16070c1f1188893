// Double precision on Hopper's tensor cores, which round as FMAs do. Each warp owns a block of
// WARP_ROWS x 32, computed transposed so that a work-item ends up with runs of four rows. The
// accumulators leave no registers for a warp that only fills the ring, so the warps take turns at that.

#define AHEAD (STAGES - 2)
#define WARPS (GROUP_SIZE / WARP)
#define WARP_ROWS (16 * ITEM_ROWS)
#define WARPS_DOWN (TILE_ROWS / WARP_ROWS)

// The m16n8k4 shape; the deeper ones measured slower.
INLINE void multiply_16x8x4(double *sums, double2 columns, double row) {
    __asm__("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
            : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
            : "d"(columns.x), "d"(columns.y), "d"(row));
}

KERNEL multiply(MULTIPLY_PARAMETERS) {
    local double2 stages[STAGES * STAGE_BYTES / 16] __attribute__((aligned(128)));
    local ulong barriers[2 * STAGES];
    if (is_called_off(workspace, plan.gate)) return;
    Job job = THIS_JOB;
    if (!is_wanted(job, job.rows, job.columns)) return;
    int steps = end_step(job) - first_step(job);
    int lane = ITEM % WARP, row = ITEM / WARP % WARPS_DOWN * WARP_ROWS,
        column = ITEM / WARP / WARPS_DOWN * 32;
    Blocks blocks = find_blocks(job, workspace, a, plan);
    Ring ring = open_ring(stages, barriers, WARPS);
    if (ITEM == 0)
        for (int step = 0; step < min(AHEAD, steps); step++) fill_stage(ring, blocks, step);
    if (!job.partial) prefetch_output(job.out, job.rows.from, job.columns.from, ITEM, GROUP_SIZE);

    // [16 columns][16 rows][even or odd rows][the instruction's four]
    double fragments[2][ITEM_ROWS][2][4] = {{{{0}}}};
    for (int step = 0; step < steps; step++) {
        await_stage(ring, step);
        local const double2 *a_block = stages + stage_offset(step) / 16 + row * 2 + lane;
        local const double2 *b_block = stages + (stage_offset(step) + A_BYTES) / 16 + column * 2 + lane;
        UNROLLED_FOR (int k = 0; k < DEPTH / 4; k++) {
            double2 rows[ITEM_ROWS];
            UNROLLED_FOR (int i = 0; i < ITEM_ROWS; i++) rows[i] = a_block[k * TILE_ROWS * 2 + i * WARP];
            UNROLLED_FOR (int j = 0; j < 2; j++) {
                double2 columns = b_block[k * TILE_COLUMNS * 2 + j * WARP];
                UNROLLED_FOR (int i = 0; i < ITEM_ROWS; i++) {
                    multiply_16x8x4(fragments[j][i][0], columns, rows[i].x);
                    multiply_16x8x4(fragments[j][i][1], columns, rows[i].y);
                }
            }
        }
        // Without the fence, a refill can overtake loads that still wait behind another group's stores.
        fence_bulk_copies();
        release_stage(ring, step);
        if (ITEM == step % WARPS * WARP && step + AHEAD < steps) fill_stage(ring, blocks, step + AHEAD);
    }

    wide sums[ITEM_COLUMNS][ITEM_ROWS];
    UNROLLED_FOR (int j = 0; j < ITEM_COLUMNS; j++) {
        UNROLLED_FOR (int i = 0; i < ITEM_ROWS; i++) {
            const double *even = fragments[j / 2][i][0] + j % 2 * 2,
                         *odd = fragments[j / 2][i][1] + j % 2 * 2;
            sums[j][i] = (wide)(even[0], odd[0], even[1], odd[1]);
        }
    }
    long first_row = job.rows.from + (row + lane % 4 * 4) / PARTS,
         first_column = job.columns.from + column + lane / 4 * 2;
    mend_from_blocks(sums, first_row, first_column, a, b, job, blocks);
    put_sums(job, sums, first_row, first_column);
}
