// The blocks of the double-precision tensor engine: [depth % 4][line / 16][line % 16 / 2][depth / 4][line % 2].
// Each of a warp's work-items then finds its two values for an instruction in one 16-byte load.

#define RUN 4
#define BLOCK_BYTES(lines) ((lines) * DEPTH * 8)
#define STAGES (GROUP_SIZE > 256 ? 6 : 4)
#define ROW_GAP 16
#define COLUMN_OFFSET(c) ((c) / 2 * 16 + (c) % 2)

INLINE void write_run(global uchar *block, int lines, int line, int index, const double *run, local int *scratch) {
    global double *place = (global double *)block + line / 2 * 8 + index * 2 + line % 2;
    UNROLL for (int k = 0; k < RUN; k++) place[k * lines * 4] = run[k];
}
