// Where a job finds its packed blocks.

#define A_BYTES BLOCK_BYTES(TILE_ROWS)
#define B_BYTES BLOCK_BYTES(TILE_COLUMNS)
#define STAGE_BYTES (A_BYTES + B_BYTES)

typedef struct {
    global const uchar *a, *b;
} Blocks;

INLINE Blocks blocks_of_step(Job job, int step, global const uchar *workspace, Matrix a, Plan plan) {
    long steps = step_count(a);
    Blocks blocks = {workspace + plan.a_start +
                         ((job.product * plan.tiles_down + job.tile_row) * steps + step) * A_BYTES,
                     workspace + plan.b_start +
                         ((job.product * plan.tiles_across + job.tile_column) * steps + step) * B_BYTES};
    return blocks;
}

// The blocks of the job's first step.
INLINE Blocks find_blocks(Job job, global const uchar *workspace, Matrix a, Plan plan) {
    return blocks_of_step(job, first_step(job), workspace, a, plan);
}
