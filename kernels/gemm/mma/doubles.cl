// A warp's slices on the double-precision tensor cores, which round as FMAs do. Floats are widened on their way
// there: the rate is that of the FMA units, but small tiles reach it, and the sums are more exact.
//
// The instruction computes the tile transposed, so that a work-item ends up with pairs of neighbouring rows.

// [16 columns][8 rows][real or imaginary][the instruction's four]
typedef double Accumulators[ITEM_COLUMNS / 2][ITEM_ROWS][PARTS][4];

// The real and the imaginary part.
INLINE double2 read_element(local const uchar *ring, Bearing bearing, int2 own, int2 further,
                            bool conjugate) {
    value v = *(local const value *)(ring + find_element(bearing.boxes, bearing.along_depth, own, further));
#if COMPLEX
    bool is_above = further.x - further.y < bearing.diagonal - (own.x - own.y);
    uint sign = (uint)(conjugate != (is_above ? bearing.conjugated_above : bearing.conjugated_below)) << 31;
    // A flipped bit spares the units that multiply.
    return (double2)(v.x, as_double(as_uint2((double)v.y) ^ (uint2)(0, sign)));
#else
    return (double2)(v, 0);
#endif
}

// A complex slice takes two turns of the instruction, and in each a lane gives one part of an element of B. For
// doubles, neighbouring lanes share an element, so that the terms come in the order of a plain loop. Floats have bits
// to spare, and are read and widened once: the real parts take the first turn, and the imaginary ones the second.
#define SHARES_ELEMENTS (COMPLEX && DOUBLE)

// For each turn: a row's factors in the real and in the imaginary sum, and a column's in both.
typedef struct {
    double2 rows[PARTS][ITEM_ROWS];
    double columns[PARTS][ITEM_COLUMNS];
} Slice;

INLINE void read_slice(Slice *slice, local const uchar *ring, Bearing a, int row, Bearing b, int column,
                       int index) {
    int2 own = (int2)(LANE / 4, LANE % 4 >> SHARES_ELEMENTS);
    UNROLLED_FOR (int turn = 0; turn < PARTS; turn++) {
        int k = 4 * index + 2 * turn * SHARES_ELEMENTS;
        bool is_imaginary = SHARES_ELEMENTS ? LANE % 2 : turn;
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
            double2 element = read_element(ring, a, own + (int2)(row, 0), (int2)(8 * r, k), is_imaginary);
            slice->rows[turn][r] = is_imaginary ? element.yx : element;
        }
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) {
            double2 element = read_element(ring, b, own + (int2)(column, 0), (int2)(8 * c, k), false);
            slice->columns[turn][c] = is_imaginary ? element.y : element.x;
        }
    }
}

INLINE void multiply_slice(Accumulators sums, const Slice *slice) {
    UNROLLED_FOR (int turn = 0; turn < PARTS; turn++) {
        UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c += 2) {
            double2 pair = (double2)(slice->columns[turn][c], slice->columns[turn][c + 1]);
            UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
                multiply_16x8x4(sums[c / 2][r][0], pair, slice->rows[turn][r].x);
#if COMPLEX
                multiply_16x8x4(sums[c / 2][r][1], pair, slice->rows[turn][r].y);
#endif
            }
        }
    }
}

INLINE void take_sums(wide (*sums)[ITEM_ROWS], Accumulators accumulators) {
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) {
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
            Lanes lanes;
            UNROLLED_FOR (int p = 0; p < WIDTH; p++)
                lanes.part[p] = (real)accumulators[c / 2][r][p % PARTS][c % 2 * 2 + p / PARTS];
            sums[c][r] = lanes.whole;
        }
    }
}
