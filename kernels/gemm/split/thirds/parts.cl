// The split into thirds: three planes of bfloat16, and a trailer with the traits of each 64 lines.
//
// A float of ordinary size is exactly the sum of its three parts. Any other keeps its raw bits in the
// first two, with a mark in the third, so a block never loses anything.

#define PART_BYTES (EIGHT_LINES / 3)

// Biased exponents. Below the first, a last part would be subnormal; above the second, a first part
// could round to infinity.
#define LEAST_SPLIT 24
#define MOST_SPLIT 253
#define RAW_MARK 0xffffu

INLINE int exponent_of(float x) { return as_uint(x) >> 23 & 0xff; }
INLINE bool has_no_bits(float x) { return as_uint(x) << 1 == 0; }

// Removes the nearest bfloat16 from *x, and returns it. If two parts hold all of *x, it takes the one towards
// zero: the parts of such integers then add up to no more than the integers do, and so stay exact.
INLINE uint take_part(float *x, bool is_first) {
    uint rounding = is_first && as_uint(*x) % 256 == 0 ? 0 : 0x7fff + (as_uint(*x) >> 16 & 1);
    uint bits = (as_uint(*x) + rounding) & 0xffff0000u;
    *x -= as_float(bits);
    return bits;
}

// Each part is the high half of its word.
INLINE uint4 split(float x) {
    uint bits = as_uint(x);
    bool is_raw =
        !has_no_bits(x) & ((bits << 1) - (LEAST_SPLIT << 24) >= (uint)(MOST_SPLIT + 1 - LEAST_SPLIT) << 24);
    uint first = take_part(&x, true), second = take_part(&x, false);
    return (uint4)(is_raw ? bits : first, is_raw ? bits << 16 : second, is_raw ? RAW_MARK << 16 : as_uint(x),
                   0);
}

INLINE float join(uint first, uint second, uint third) {
    return third == RAW_MARK ? as_float(first << 16 | second)
                             : as_float(third << 16) + as_float(second << 16) + as_float(first << 16);
}

// What the multiply has to know of 64 lines of a block. `traits.cl` works it out.
typedef struct __attribute__((aligned(16))) {
    // Biased exponents: the range of the elements that are not zero, and the least mean of a line in the next block.
    int least, most, next_floor;
    // Whether the cores could spoil a sum that ends here.
    int is_fragile;
} Traits;

INLINE void write_parts(global uchar *block, int line, int index, const float *run) {
    uint4 pairs[RUN / 2];
    UNROLLED_FOR (int k = 0; k < RUN; k += 2)
        pairs[k / 2] = split(run[k]) >> 16 | (split(run[k + 1]) & 0xffff0000u);
    global uint4 *place = (global uint4 *)(block + run_offset(line, index));
    place[0] = (uint4)(pairs[0].x, pairs[1].x, pairs[2].x, pairs[3].x);
    place[PART_BYTES / 16] = (uint4)(pairs[0].y, pairs[1].y, pairs[2].y, pairs[3].y);
    place[PART_BYTES / 8] = (uint4)(pairs[0].z, pairs[1].z, pairs[2].z, pairs[3].z);
}

INLINE float read_real(global const uchar *block, int lines, int line, int k) {
    global const ushort *place = (global const ushort *)(block + run_offset(line, k / RUN)) + k % RUN;
    return join(place[0], place[PART_BYTES / 2], place[PART_BYTES]);
}
