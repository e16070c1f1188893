// The tile of any device, in plain OpenCL C. It shows what a tile has to give, and adds as we believe Hopper's cores
// do, so that a split can be tested without them. It is far too slow for use.

#define START_TILE_KERNEL

typedef int TileMemory;
// What a work-item works out once, and what it works out for each stage.
typedef int Seat;
typedef Stage Places;

INLINE Seat own_seat(void) { return own_column(); }

INLINE Places places_in(Stage stage, Seat column) {
    Places places = {stage.a + run_offset(own_row(), 0), stage.b + run_offset(column, 0)};
    return places;
}

// The formats of planes, as the least exponents that they have.
enum { BF16 = -126, F16 = -14 };

INLINE float8 read_eight(STAGE_SPACE const uchar *run, int format) {
    return format == F16 ? vload_half8(0, (STAGE_SPACE const half *)run)
                         : as_float8(convert_uint8(*(STAGE_SPACE const ushort8 *)run) << 16);
}

INLINE float16 read_sixteen(STAGE_SPACE const uchar *runs, int format) {
    return (float16)(read_eight(runs, format), read_eight(runs + EIGHT_DEEP, format));
}

#define EXPONENTS(bits) (((bits) >> 23 & 0xff) - 127)
INLINE float two_to(int exponent) { return as_float((127 + exponent) << 23); }

// One instruction cuts its addends 25 bits below the exponent of the largest, and then truncates their sum.
INLINE float add_as_cores_do(float sum, float16 a, float16 b, int format) {
    const int none = -250;
    float16 terms = a * b;
    int16 exponents = max(EXPONENTS(as_int16(a)), format) + max(EXPONENTS(as_int16(b)), format);
    exponents = terms != 0 ? exponents : none;
    int4 four = max(max(exponents.lo.lo, exponents.lo.hi), max(exponents.hi.lo, exponents.hi.hi));
    int top = max(max(four.x, four.y), max(four.z, four.w));
    if (top == none) return sum;

    // Each power of two comes in two factors, since it may be beyond the range of floats.
    int shift = 25 - (sum != 0 ? max(top, EXPONENTS(as_int(sum))) : top), first = shift / 2;
    int16 cut = convert_int16(terms * two_to(first) * two_to(shift - first));
    four = cut.lo.lo + cut.lo.hi + cut.hi.lo + cut.hi.hi;
    long total = (long)(sum * two_to(first) * two_to(shift - first)) + four.x + four.y + four.z + four.w;
    int lost_bits = max(40 - (int)clz(abs(total)), 0);
    return copysign((float)(abs(total) >> lost_bits << lost_bits), (float)total) * two_to(-first) * two_to(first - shift);
}

OUT_OF_LINE void multiply_16_deep(float *slice, STAGE_SPACE const uchar *a, STAGE_SPACE const uchar *b, int format,
                                  bool keep) {
    if (!keep) clear_slice(slice);
    ROLLED_FOR (int c = 0; c < 2; c++) {
        float16 column = read_sixteen(b + c * EIGHT_LINES, format);
        // Small products are mostly padding.
        if (all(column == 0)) continue;
        ROLLED_FOR (int row = 0; row < 2 * ITEM_ROWS; row++) {
            float *sum = slice + row / 2 * 4 + 2 * c + row % 2;
            *sum = add_as_cores_do(*sum, read_sixteen(a + run_offset(row / 2 * 8 + row % 2, 0), format), column, format);
        }
    }
}

// `products` is a row of the first of these. They may still be at work until the slice is awaited, which lets so many
// `later` slices go on. Unless it is to `keep` the slice, a product starts from zero.
#define MULTIPLY_16_DEEP(format, a_offset, b_offset, keep) \
    multiply_16_deep(started, places.a + (a_offset), places.b + (b_offset), format, keep);
#define START_SLICE(slice, at, products) \
    do { float *started = slice; Places places = at; products } while (0)
#define AWAIT_SLICE(slice, later)
// Has the additions to the sums made here, and not when their results are first needed.
#define KEEP_ORDER(sums)

// The split turns a run of a block back into floats.
INLINE void join_run(float *run, STAGE_SPACE const uchar *block, int line, int index);

OUT_OF_LINE void add_with_fmas(float *sums, STAGE_SPACE const uchar *a, STAGE_SPACE const uchar *b, int row, int column) {
    ROLLED_FOR (int i = 0; i < SLICE_LENGTH; i++) {
        ROLLED_FOR (int index = 0; index < DEPTH / RUN; index++) {
            float from_a[RUN], from_b[RUN];
            join_run(from_a, a, row + i / 4 * 8 + i % 2, index);
            join_run(from_b, b, column + i / 2 % 2 * 8, index);
            for (int k = 0; k < RUN; k++) sums[i] = MULTIPLY_ADD(from_a[k], from_b[k], sums[i]);
        }
    }
}

// Adds a step's terms as a plain loop would. All work-items that hold sums come here together.
INLINE void multiply_with_fmas(float *sums, local TileMemory *memory, Stage stage) {
    add_with_fmas(sums, stage.a, stage.b, own_row(), own_column());
}

// The same or more exactly, for a step whose elements and terms are in range.
typedef float Total;
INLINE void multiply_with_care(Total *totals, Stage stage) { multiply_with_fmas(totals, 0, stage); }
