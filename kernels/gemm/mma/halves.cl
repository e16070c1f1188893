// A warp's slices of halves, summed in single precision. The instruction computes the tile transposed.

// [16 columns][8 rows, the instruction's four]
typedef float Accumulators[ITEM_COLUMNS / 2][4 * ITEM_ROWS];

// Sixteen lines by sixteen of depth, as four matrices, in the order of the registers that the instruction takes. For
// rows the second lies further along the depth, and for columns on the next lines.
INLINE uint4 read_square(local const uchar *ring, Bearing bearing, bool of_rows, int first_line,
                         int2 further) {
    bool along_depth = bearing.along_depth;
    int2 matrix = (int2)(LANE / 8 % 2, LANE / 16);
    int2 own = (int2)(first_line, 0) + 8 * (of_rows ? matrix.yx : matrix) +
               (along_depth ? (int2)(LANE % 8, 0) : (int2)(0, LANE % 8));
    return load_matrices(ring + find_element(bearing.boxes, along_depth, own, further), !along_depth);
}

typedef struct {
    uint4 rows[ITEM_ROWS / 2], columns[ITEM_COLUMNS / 2];
} Slice;

INLINE void read_slice(Slice *slice, local const uchar *ring, Bearing a, int row, Bearing b, int column,
                       int index) {
    UNROLLED_FOR (int r = 0; r < ITEM_ROWS / 2; r++)
        slice->rows[r] = read_square(ring, a, true, row, 16 * (int2)(r, index));
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS / 2; c++)
        slice->columns[c] = read_square(ring, b, false, column, 16 * (int2)(c, index));
}

INLINE void multiply_slice(Accumulators sums, const Slice *slice) {
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS / 2; c++) {
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS / 2; r++) {
            multiply_16x8x16(sums[c] + 8 * r, slice->columns[c], slice->rows[r].lo);
            multiply_16x8x16(sums[c] + 8 * r + 4, slice->columns[c], slice->rows[r].hi);
        }
    }
}

INLINE void take_sums(wide (*sums)[ITEM_ROWS], Accumulators accumulators) {
    UNROLLED_FOR (int c = 0; c < ITEM_COLUMNS / 2; c++) pair_up(sums + 2 * c, accumulators[c]);
}
