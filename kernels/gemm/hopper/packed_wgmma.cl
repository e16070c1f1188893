// `wgmma` on packed blocks, in which squares of 8 lines by 8 of depth lie 128 bytes apart along the depth, and
// EIGHT_LINES apart across it.

#define DESCRIPTOR(address) descriptor(address, 128, EIGHT_LINES)
#define SIXTEEN_DEEP 256

// Where this work-item's warpgroup finds its lines of B in a stage.
INLINE uint own_b_offset(void) { return A_BYTES + ITEM / (4 * WARP) * 8 * EIGHT_LINES; }

INLINE void feed_ring(Ring ring, Job job, Blocks blocks, int steps) {
    if (ITEM == READERS)
        for (int step = 0; step < steps; step++) fill_stage(ring, blocks, step);
    warp_sync();
    prefetch_output(job, ITEM - READERS, WARP);
}

INLINE void put_accumulators(Job job, const float *accumulators, Matrix a, Matrix b, Blocks blocks,
                             bool is_structured) {
    wide sums[ITEM_COLUMNS][ITEM_ROWS];
    pair_up(sums, accumulators);
    long row = job.rows.from + own_row() / PARTS, column = job.columns.from + own_column();
    if (is_structured) mend_from_blocks(sums, row, column, a, b, job, blocks);
    put_sums(job, sums, row, column);
}
