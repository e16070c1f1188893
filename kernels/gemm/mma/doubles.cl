// A warp's slices on the double-precision tensor cores, which round as FMAs do. Floats are widened on their way
// there: the rate is that of the FMA units, but small tiles reach it, and the sums are more exact.
//
// The instruction computes the tile transposed, so that a work-item ends up with pairs of neighbouring rows.
// In a complex product each element of A counts as the block (re, -im; im, re), and each of B as the column
// (re; im). The terms then come in the order of a plain loop, and a pair of rows is one element.

// [16 columns][8 rows][the instruction's four]
typedef double Accumulators[ITEM_COLUMNS / 2][ITEM_ROWS][4];

typedef struct {
    real rows[ITEM_ROWS], columns[ITEM_COLUMNS];
} Slice;

INLINE real read_part(local const uchar *ring, Bearing bearing, int2 own, int2 further, int part) {
    return *(local const real *)(ring + find_element(bearing.boxes + part * (int)sizeof(real),
                                                     bearing.along_depth, own, further));
}

// A flipped bit spares the units that multiply.
INLINE real negate_if(bool wanted, real x) {
#if DOUBLE
    return as_double(as_uint2(x) ^ (uint2)(0, (uint)wanted << 31));
#else
    return as_float(as_uint(x) ^ (uint)wanted << 31);
#endif
}

INLINE bool is_conjugated(Bearing bearing, int2 own, int2 further) {
    bool is_above = further.x - further.y < bearing.diagonal - (own.x - own.y);
    return STRUCTURED && is_above ? bearing.conjugated_above : bearing.conjugated_below;
}

INLINE void read_slice(Slice *slice, local const uchar *ring, Bearing a, int row, Bearing b, int column,
                       int index) {
    int k = LANE % 4 / PARTS, b_part = LANE % PARTS, a_part = b_part ^ LANE / 4 % PARTS;
    // If all of B has one sign, A's can take it in.
    bool for_b = STRUCTURED ? false : b_part & b.conjugated_below;
    UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
        int2 own = (int2)(row + LANE / 4 / PARTS, k), further = (int2)(8 * r, 4 * index) / PARTS;
        slice->rows[r] = negate_if((a_part & (b_part ^ is_conjugated(a, own, further))) ^ for_b,
                                   read_part(ring, a, own, further, a_part));
    }
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) {
        int2 own = (int2)(column + LANE / 4, k), further = (int2)(8 * c, 4 * index / PARTS);
        slice->columns[c] = negate_if(STRUCTURED & b_part & is_conjugated(b, own, further),
                                      read_part(ring, b, own, further, b_part));
    }
}

INLINE void multiply_slice(Accumulators sums, const Slice *slice) {
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c += 2) {
        double2 pair = (double2)(slice->columns[c], slice->columns[c + 1]);
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) multiply_16x8x4(sums[c / 2][r], pair, slice->rows[r]);
    }
}

INLINE void take_sums(wide (*sums)[ITEM_ROWS], Accumulators accumulators) {
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS; c++) {
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
            const double *pair = accumulators[c / 2][r] + c % 2 * 2;
            sums[c][r] = (wide)((real)pair[0], (real)pair[1]);
        }
    }
}
