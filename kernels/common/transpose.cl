// Transposes LANES x LANES elements in a CPU's registers.

// Of two vectors in blocks of `size` reals: the first or the second block of each pair, from each vector in turn.
#define PLACE_1(p, size, second) ((p) & (size) ? WIDTH + (p) - !(second) * (size) : (p) + (second) * (size))
#define PLACE_2(p, size, second) PLACE_1(p, size, second), PLACE_1(p + 1, size, second)
#define PLACE_4(p, size, second) PLACE_2(p, size, second), PLACE_2(p + 2, size, second)
#define PLACE_8(p, size, second) PLACE_4(p, size, second), PLACE_4(p + 4, size, second)
#define PLACE_16(p, size, second) PLACE_8(p, size, second), PLACE_8(p + 8, size, second)
// LLVM makes twice as many instructions of OpenCL's own ways to say this.
#define BLOCKS_OF(one, other, size, second) \
    __builtin_shufflevector(one, other, PASTE(PLACE_, WIDTH)(0, size, second))

#define EXCHANGE_BLOCKS(square, lanes)                                         \
    UNROLLED_FOR (int i = 0; i < LANES; i++) {                                 \
        if (i & (lanes)) continue;                                             \
        wide one = square[i].whole, other = square[i + (lanes)].whole;         \
        square[i].whole = BLOCKS_OF(one, other, (lanes) * PARTS, 0);           \
        square[i + (lanes)].whole = BLOCKS_OF(one, other, (lanes) * PARTS, 1); \
    }

// Each round exchanges one bit of the lane's number with that of the vector's.
INLINE void transpose(Lanes *square) {
#if LANES > 8
    EXCHANGE_BLOCKS(square, 8)
#endif
#if LANES > 4
    EXCHANGE_BLOCKS(square, 4)
#endif
#if LANES > 2
    EXCHANGE_BLOCKS(square, 2)
#endif
#if LANES > 1
    EXCHANGE_BLOCKS(square, 1)
#endif
}
