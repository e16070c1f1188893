// The tile of any device, from dot products of four bytes. While a group multiplies one step out of local memory, the
// next is on its way into registers. A work-item holds ITEM_ROWS words of ITEM_COLUMNS columns, which are 16 apart.

#define RUNS (DEPTH / 16)
#define TILE_LINES (TILE_ROWS + TILE_COLUMNS)
#define FETCHES ((TILE_LINES * RUNS + GROUP_SIZE - 1) / GROUP_SIZE)

INLINE void multiply_runs(uint (*sums)[4 * ITEM_ROWS], local const uint4 *rows, local const uint4 *columns) {
    uint4 x[4 * ITEM_ROWS];
    UNROLLED_FOR (int i = 0; i < 4 * ITEM_ROWS; i++) x[i] = rows[16 * i];
    UNROLLED_FOR (int j = 0; j < ITEM_COLUMNS; j++) {
        uint4 y = columns[16 * j];
        UNROLLED_FOR (int i = 0; i < 4 * ITEM_ROWS; i++)
            sums[j][i] = add_dot(add_dot(add_dot(add_dot(sums[j][i], x[i].x, y.x), x[i].y, y.y), x[i].z, y.z),
                                 x[i].w, y.w);
    }
}

// Among the tile's rows and then its columns. Work-items that are left over repeat the last.
INLINE int fetched_line(int fetch) {
    return min((ITEM + fetch * GROUP_SIZE) / (8 * RUNS) * 8 + ITEM % 8, TILE_LINES - 1);
}

KERNEL multiply(PLANE_PARAMETERS) {
    local uint4 stages[2][RUNS][TILE_LINES];
    Spot spot;
    if (GROUP >= job_count(workspace, plan) || !find_spot(&spot, GROUP, PLANE_ARGUMENTS)) return;
    int blocks = blocks_along(a), steps = blocks * (BLOCK_DEPTH / DEPTH), run = ITEM / 8 % RUNS;
    global const uint4 *from[FETCHES];
    uint4 fetched[FETCHES];
    UNROLLED_FOR (int i = 0; i < FETCHES; i++) {
        int line = fetched_line(i);
        from[i] = line < TILE_ROWS ? rows_of(spot, workspace, plan, blocks) + run_across(line, blocks)
                                   : columns_of(spot, workspace, plan, blocks, sharing) +
                                         run_across(line - TILE_ROWS, blocks);
        from[i] += run_along(run);
        fetched[i] = *from[i];
    }

    uint sums[ITEM_COLUMNS][4 * ITEM_ROWS] = {{0}};
    ROLLED_FOR (int step = 0; step < steps; step++) {
        UNROLLED_FOR (int i = 0; i < FETCHES; i++)
            if (ITEM + i * GROUP_SIZE < TILE_LINES * RUNS)
                stages[step % 2][run][fetched_line(i)] = fetched[i];
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED_FOR (int i = 0; i < FETCHES; i++)
            fetched[i] = from[i][run_along(min(step + 1, steps - 1) * RUNS)];
        ROLLED_FOR (int k = 0; k < RUNS; k++)
            multiply_runs(sums, stages[step % 2][k] + ITEM % 16, stages[step % 2][k] + TILE_ROWS + ITEM / 16);
    }

    Modulus by = MODULI[spot.plane / PARTS];
    global uint *to =
        product_at(workspace, plan, spot.plane, spot.column + ITEM / 16) + spot.row / 4 + ITEM % 16;
    UNROLLED_FOR (int j = 0; j < ITEM_COLUMNS; j++)
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++)
            to[16 * j * column_words(plan) + 16 * r] = remainders(sums[j] + 4 * r, 1, by);
}
