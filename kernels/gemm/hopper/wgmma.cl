// What the single and half engines share. Each warpgroup of four warps owns 64 columns of the tile,
// and one more warp fills the ring.
//
// `wgmma` needs the sm_90a target, which no build option selects. So its lines start with a marker
// that makes them comments; the host removes it from the PTX text, changes the target, and builds again.
//
// The instruction computes the tile transposed. A work-item then holds pairs of neighbouring rows,
// which are stored together, and are the two parts of a complex element.

#define WGMMA_LINE(text) "//@@wgmma." text "\n"
#define READERS (GROUP_SIZE - WARP)

// Blocks of 8 lines by 8 steps lie 128 bytes apart along the depth, and EIGHT_LINES apart across it.
#define DESCRIPTOR(address) \
    ((ulong)(((address) & 0x3ffff) >> 4) | 8ul << 16 | (ulong)(EIGHT_LINES / 16) << 32)
#define SIXTEEN_DEEP 256

#define OPERANDS_4(d, i) "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3])
#define OPERANDS_16(d, i) OPERANDS_4(d, i), OPERANDS_4(d, i + 4), OPERANDS_4(d, i + 8), OPERANDS_4(d, i + 12)
#define OPERANDS_64(d, i) \
    OPERANDS_16(d, i), OPERANDS_16(d, i + 16), OPERANDS_16(d, i + 32), OPERANDS_16(d, i + 48)
#define TEN(tens)                                                                                 \
    "%" #tens "0,%" #tens "1,%" #tens "2,%" #tens "3,%" #tens "4,%" #tens "5,%" #tens "6,%" #tens \
    "7,%" #tens "8,%" #tens "9,"
#define FIRST_60 TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5)

INLINE int own_row(void) { return ITEM % 4 * 2; }
INLINE int own_column(void) { return ITEM / WARP * 16 + ITEM % WARP / 4; }

// Where this work-item's warpgroup finds its lines of B in a stage.
INLINE uint own_b_offset(void) { return A_BYTES + ITEM / (4 * WARP) * 8 * EIGHT_LINES; }

INLINE void feed_ring(Ring ring, Job job, Blocks blocks, int steps) {
    if (ITEM == READERS)
        for (int step = 0; step < steps; step++) fill_stage(ring, blocks, step);
    warp_sync();
    prefetch_output(job, ITEM - READERS, WARP);
}

INLINE void put_accumulators(Job job, const float *accumulators, Matrix a, Matrix b, Blocks blocks) {
    wide sums[ITEM_COLUMNS][ITEM_ROWS];
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++)
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++)
            sums[c][r] = (wide)(accumulators[4 * r + 2 * c], accumulators[4 * r + 2 * c + 1]);
    long row = job.rows.from + own_row() / PARTS, column = job.columns.from + own_column();
    mend_from_blocks(sums, row, column, a, b, job, blocks);
    put_sums(job, sums, row, column);
}
