// Floats are multiplied as sums of products of shorter numbers. Three parts do that, and each can be exchanged for
// another with the same functions:
//
//   split/  cuts floats into planes of 16-bit numbers, and says which products of planes make up a sum
//   tile/   multiplies two planes, 16 values of k at a time, into a slice of each work-item's sums
//   feed/   brings a step's blocks to where the tile reads them
//
// A block is [line / 8][plane][k / 8][line % 8][k % 8]. A split may add a trailer.

#define EIGHT_LINES LINES_BYTES(8)
#define EIGHT_DEEP 128
#define SIXTEEN_DEEP (2 * EIGHT_DEEP)

// The offset of a line's run of eight numbers in the first plane.
INLINE int run_offset(int line, int index) {
    return line / 8 * EIGHT_LINES + index * EIGHT_DEEP + line % 8 * 16;
}

// A slice is a work-item's sums over some of k, in the order of `pair_up`.
#define SLICE_LENGTH 64

INLINE void clear_slice(float *slice) {
    UNROLLED_FOR (int i = 0; i < SLICE_LENGTH; i++) slice[i] = 0;
}

INLINE void add_slice(float *sums, const float *slice) {
    UNROLLED_FOR (int i = 0; i < SLICE_LENGTH; i++) sums[i] += slice[i];
}
