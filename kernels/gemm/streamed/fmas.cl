// Adds a step's terms as a plain loop would. A warpgroup comes here together, and fetches the step again, by halves.

#define HALF_STEP (STEP / 2)
// It keeps the banks apart.
#define PADDING (8 / PARTS)

typedef struct {
    value rows[HALF_STEP][A_LINES + PADDING], columns[HALF_STEP][64 + PADDING];
} __attribute__((aligned(16))) Floats;

INLINE void fetch_floats(local value *to, int lines, Operand m, int depth, int end) {
    int item = (uint)unforeseen(ITEM) % 128;
    ROLLED_FOR (int line = item / 4; line < lines; line += 32) {
        UNROLLED_FOR (int i = 0; i < HALF_STEP; i += 4) {
            int k = i + item % 4;
            copy_unless(line >= m.lines || depth + k >= end,
                        (local uchar *)(to + k * (lines + PADDING) + line), element_of(m, line, depth + k),
                        ELEMENT_BYTES);
        }
    }
}

INLINE float with_sign(float x, uint sign) { return as_float(as_uint(x) ^ (sign & 0x80000000)); }

INLINE void add_terms(float *sums, local const value *rows, local const value *columns, uint2 signs) {
    UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
        wide a = *(local const wide *)(rows + 8 * r);
        UNROLLED_FOR (int c = 0; c < 2; c++) {
            value b = columns[8 * c];
            float *sum = sums + 4 * PARTS * r + 2 * c;
            UNROLLED_FOR (int i = 0; i < 2; i++) {
#if COMPLEX
                float2 x = i ? a.hi : a.lo;
                sum[i] = fma(x.y, with_sign(b.y, signs.x), fma(x.x, b.x, sum[i]));
                sum[i + 4] =
                    fma(x.x, with_sign(b.y, signs.y), fma(x.y, with_sign(b.x, signs.y << 16), sum[i + 4]));
#else
                sum[i] = fma(i ? a.y : a.x, b, sum[i]);
#endif
            }
        }
    }
}

// `b` has the warpgroup's columns.
INLINE void multiply_with_fmas(float *sums, local Floats *floats, Operand a, Operand b, uint2 signs,
                               int depth, int end) {
    ROLLED_FOR (; depth < end; depth += HALF_STEP) {
        fetch_floats(floats->rows[0], A_LINES, a, depth, end);
        fetch_floats(floats->columns[0], 64, b, depth, end);
        await_all_copies();
        warpgroup_meets();
        _Pragma("unroll 2") for (int k = 0; k < HALF_STEP; k++)
            add_terms(sums, floats->rows[k] + own_row(), floats->columns[k] + own_column() % 64, signs);
        warpgroup_meets();
    }
}
