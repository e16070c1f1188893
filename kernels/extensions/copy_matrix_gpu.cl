// to = alpha * from, for GPUs. A group takes a tile of AREA elements, which the host stretches to fit a thin
// matrix. A transposed tile passes through local memory, so that both sides move in the order of their storage.

#define SIDE (GROUP_ROWS * ITEM_ROWS)
#define AREA (SIDE * SIDE)
#define SHARE (AREA / GROUP_SIZE)
#define BANK_BITS 5

INLINE int log2_of(int power_of_two) { return 31 - clz(power_of_two); }

// The (row, column) of an element of a tile whose height is 2^bits.
INLINE int2 place_of(int index, int bits) { return (int2)(index & ((1 << bits) - 1), index >> bits); }
INLINE long offset_of(int2 place, long step) { return place.x + place.y * step; }
INLINE bool is_within(int2 place, int2 size) { return place.x < size.x && place.y < size.y; }

// Shuffles each column in its own way, so that a row too is spread over the banks.
INLINE int slot_of(int2 place, int bits) {
    int index = place.x + (place.y << bits);
    return index ^ ((index >> max(bits, BANK_BITS)) & ((1 << BANK_BITS) - 1));
}

// `size` is the part of the tile that lies in `to`. A work-item's s-th place is its first one plus a step
// that the whole group shares, which keeps the arithmetic short.
INLINE void copy_tile(local value *tile, global const stored *from, long from_step, global stored *to,
                      long to_step, value alpha, int2 size, int to_bits, bool is_transposed,
                      bool is_conjugated) {
    int from_bits = is_transposed ? log2_of(AREA) - to_bits : to_bits;
    int2 from_first = place_of(ITEM, from_bits), to_first = place_of(ITEM, to_bits);
    int2 from_left = (is_transposed ? size.yx : size) - from_first, to_left = size - to_first;
    from += offset_of(from_first, from_step);
    to += offset_of(to_first, to_step);

    value held[SHARE];
    UNROLLED_FOR (int s = 0; s < SHARE; s++) {
        int2 step = place_of(s * GROUP_SIZE, from_bits);
        held[s] = is_within(step, from_left) ? load(from + offset_of(step, from_step)) : ZERO;
    }
    if (is_transposed) {
        UNROLLED_FOR (int s = 0; s < SHARE; s++)
            tile[slot_of(from_first, from_bits) ^ slot_of(place_of(s * GROUP_SIZE, from_bits), from_bits)] =
                held[s];
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED_FOR (int s = 0; s < SHARE; s++)
            held[s] = tile[slot_of(to_first.yx, from_bits) ^
                           slot_of(place_of(s * GROUP_SIZE, to_bits).yx, from_bits)];
    }
    UNROLLED_FOR (int s = 0; s < SHARE; s++) {
        int2 step = place_of(s * GROUP_SIZE, to_bits);
        if (is_within(step, to_left))
            store(to + offset_of(step, to_step), scaled(alpha, conjugate_if(is_conjugated, held[s])));
    }
    // OpenCL needs no barrier here, but without one PoCL 3.1 can give every work-item the first one's test.
    if (is_transposed) barrier(CLK_LOCAL_MEM_FENCE);
}

KERNEL copy_matrix(global const stored *from_data, Matrix from, global stored *to_data, Matrix to,
                   real4 scalars, long tile_rows) {
    local value tile[AREA];
    int bits = log2_of((int)tile_rows), tile_columns = AREA >> bits;
    uint tiles_down = (uint)((to.rows + tile_rows - 1) >> bits);
    long row = (GROUP % tiles_down) * tile_rows, column = (long)(GROUP / tiles_down) * tile_columns;
    int2 size = (int2)(window(range(0, to.rows), row, (int)tile_rows).y,
                       window(range(0, to.columns), column, tile_columns).y);
    from_data += strided(from, row, column).start;
    to_data += strided(to, row, column).start;

    // The usual tile of a transpose gets code of its own, in which the places are constants.
#define COPY_TILE(size, bits, is_transposed)                                                           \
    copy_tile(tile, from_data, from.step, to_data, to.step, ALPHA(scalars), size, bits, is_transposed, \
              has(from, CONJUGATED))
    if (!has(from, TRANSPOSED)) COPY_TILE(size, bits, false);
    else if (tile_rows == SIDE) COPY_TILE(size, log2_of(SIDE), true);
    else COPY_TILE(size, bits, true);
}
