// The blocks of the half-precision tensor engine: [line / 8][depth / 8][line % 8][depth % 8].

#define EIGHT_LINES LINES_BYTES(8)
#define STAGES 4
#define ROW_GAP 8
#define COLUMN_OFFSET(c) (8 * (c))

typedef int Scratch;

INLINE void write_run(global uchar *block, int lines, int line, int index, const float *run,
                      local Scratch *unused) {
    float8 whole = (float8)(run[0], run[1], run[2], run[3], run[4], run[5], run[6], run[7]);
    vstorea_half8(whole, index * 8 + line % 8, (global half *)(block + line / 8 * EIGHT_LINES));
}

INLINE float read_real(global const uchar *block, int lines, int line, int k) {
    return vload_half((k / 8 * 8 + line % 8) * 8 + k % 8,
                      (global const half *)(block + line / 8 * EIGHT_LINES));
}
