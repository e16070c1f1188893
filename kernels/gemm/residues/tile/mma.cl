// The tile of NVIDIA's GPUs from Ampere on. Each warp multiplies 64 rows by 64 columns with `mma.sync`, and all help to
// copy the steps ahead into a ring. A stage is [line / 8][run][line % 8], with the rows before the columns.

#define RUNS (DEPTH / 16)
#define WARPS_DOWN (TILE_ROWS / 64)
#define LINES_AT_A_TIME (GROUP_SIZE / RUNS)

INLINE void multiply_16x8x32(uint *sums, uint4 columns, uint2 rows) {
    __asm__("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
            "{%0,%1,%2,%3};" : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
            : "r"(columns.x), "r"(columns.y), "r"(columns.z), "r"(columns.w), "r"(rows.x), "r"(rows.y));
}

INLINE int place_in_stage(int line, int run) { return (line / 8 * RUNS + run) * 128 + line % 8 * 16; }

// `from` is the work-item's run of the first lines.
INLINE void fetch_lines(local uchar *to, global const uint4 *from, int lines, int blocks, bool is_wanted) {
    UNROLLED_FOR (int line = 0; line < lines; line += LINES_AT_A_TIME)
        copy_if(is_wanted, to + line * DEPTH + ITEM * 16, from + run_across(line, blocks), 16);
}

INLINE void fetch_step(local uchar *stage, global const uint4 *rows, global const uint4 *columns, int blocks,
                       int step, int steps) {
    fetch_lines(stage, rows + run_along(step * RUNS), TILE_ROWS, blocks, step < steps);
    fetch_lines(stage + TILE_ROWS * DEPTH, columns + run_along(step * RUNS), TILE_COLUMNS, blocks,
                step < steps);
    close_copies();
}

// 32 values of k, for each 16 of a warp's lines.
typedef struct {
    uint4 rows[4], columns[4];
} Slice;

INLINE void read_slice(Slice *slice, local const uchar *stage, int row, int column, int run) {
    UNROLLED_FOR (int i = 0; i < 4; i++) {
        slice->rows[i] = load_matrices(stage + place_in_stage(row + LANE / 16 * 8 + LANE % 8, LANE / 8 % 2) +
                                           place_in_stage(16 * i, run),
                                       false);
        slice->columns[i] = load_matrices(stage + place_in_stage(TILE_ROWS + column + LANE % 16, LANE / 16) +
                                              place_in_stage(16 * i, run),
                                          false);
    }
}

INLINE void multiply_slice(uint (*sums)[32], const Slice *slice) {
    UNROLLED_FOR (int j = 0; j < 4; j++) {
        UNROLLED_FOR (int i = 0; i < 4; i++) {
            multiply_16x8x32(sums[j] + 8 * i, slice->columns[j], slice->rows[i].lo);
            multiply_16x8x32(sums[j] + 8 * i + 4, slice->columns[j], slice->rows[i].hi);
        }
    }
}

INLINE int next_stage(int stage) { return stage == (STAGES - 1) * STAGE_BYTES ? 0 : stage + STAGE_BYTES; }

KERNEL multiply(PLANE_PARAMETERS) {
    local uchar ring[STAGES * STAGE_BYTES] __attribute__((aligned(128)));
    Spot spot;
    if (GROUP >= job_count(workspace, plan) || !find_spot(&spot, GROUP, PLANE_ARGUMENTS)) return;
    int blocks = blocks_along(a), steps = blocks * (BLOCK_DEPTH / DEPTH);
    int row = (uint)ITEM / WARP % WARPS_DOWN * 64, column = (uint)ITEM / WARP / WARPS_DOWN * 64;
    uint own =
        run_across((uint)ITEM / (8 * RUNS) * 8 + (uint)ITEM % 8, blocks) + run_along((uint)ITEM / 8 % RUNS);
    global const uint4 *rows = rows_of(spot, workspace, plan, blocks) + own,
                       *columns = columns_of(spot, workspace, plan, blocks, sharing) + own;
    UNROLLED_FOR (int step = 0; step < STAGES - 1; step++)
        fetch_step(ring + step * STAGE_BYTES, rows, columns, blocks, step, steps);

    uint sums[4][32] = {{0}};
    int filling = (STAGES - 1) * STAGE_BYTES;
    // One slice is read while the one before it is multiplied.
    Slice slices[2] = {0};
    ROLLED_FOR (int pair = 0; pair < steps; pair += 2) {
        UNROLLED_FOR (int i = 0; i < 2; i++) {
            AWAIT_COPIES();
            barrier(CLK_LOCAL_MEM_FENCE);
            read_slice(slices + i, ring + next_stage(filling), row, column, 0);
            fetch_step(ring + filling, rows, columns, blocks, pair + i + STAGES - 1, steps);
            filling = next_stage(filling);
            multiply_slice(sums, slices + 1 - i);
        }
    }
    multiply_slice(sums, slices + 1);
    UNROLLED_FOR (int j = 0; j < 4; j++) put_fragments(sums[j], workspace, plan, spot, row, column + 16 * j);
}
