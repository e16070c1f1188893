// The layouts of the portable and direct engines. A block is [depth][line]. A work-item's rows, and
// its columns, come in vectors that are a whole group apart, so neighbours read neighbouring banks.

#define COLUMN_WIDTH SMALLER(WIDTH, ITEM_COLUMNS)
#define ROW_GAP (GROUP_ROWS * WIDTH)
#define COLUMN_OFFSET(c) ((c) / COLUMN_WIDTH * (GROUP_COLUMNS * COLUMN_WIDTH) + (c) % COLUMN_WIDTH)

#ifdef RUN
typedef int Scratch;

INLINE void write_run(global uchar *block, int lines, int line, int index, const real *run,
                      local Scratch *unused) {
    UNROLLED_FOR (int k = 0; k < RUN; k++) ((global real *)block)[(index * RUN + k) * lines + line] = run[k];
}
#endif

INLINE real read_real(global const uchar *block, int lines, int line, int k) {
    return ((global const real *)block)[k * lines + line];
}
