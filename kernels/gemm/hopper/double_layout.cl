// The blocks of the double-precision tensor engine: [depth / 4][line / 2][depth % 4][line % 2]. Each of
// a warp's work-items then finds its two values for an instruction in one 16-byte load, and terms are
// added in the order of the depth, as in the portable engine.

#define STAGES (TILE_COLUMNS > 64 ? 6 : 4)
#define COLUMN_OFFSET(c) ((c) / 2 * 16 + (c) % 2)

// The padding spreads a warp's four runs over the banks.
typedef struct {
    double reals[DEPTH / RUN][64 * RUN + 2];
} Scratch;

// The group is 64 lines of four runs. They change hands in local memory, to be written in whole sectors.
INLINE void write_run(global uchar *block, int lines, int line, int index, const double *run,
                      local Scratch *scratch) {
    UNROLLED_FOR (int k = 0; k < RUN; k++)
        scratch->reals[index][line % 64 / 2 * 8 + k * 2 + line % 2] = run[k];
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED_FOR (int i = 0; i < DEPTH / RUN; i++)
        ((global double *)block)[(i * lines + line / 64 * 64) * RUN + ITEM] = scratch->reals[i][ITEM];
}

INLINE double read_real(global const uchar *block, int lines, int line, int k) {
    return ((global const double *)block)[(k / 4 * lines + line / 2 * 2) * 4 + k % 4 * 2 + line % 2];
}
