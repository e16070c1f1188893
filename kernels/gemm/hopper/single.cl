// Single precision on Hopper's tensor cores. docs/tensor-cores.md explains the method.
//
// Six of the nine products of parts are kept; the others fall below the last bit. Tensor cores
// truncate as they add, so each step is summed there from zero, smallest terms first, and then added
// to the result with ordinary rounding. A step that they could get wrong is done with FMAs instead.

#define JOINED_FLOATS (DEPTH * (TILE_ROWS + TILE_COLUMNS))

// Bounds on the sum of two biased exponents, between which no term of a step under- or overflows.
#define LEAST_PRODUCT (2 * 127 - 96)
#define MOST_PRODUCT (2 * 127 + 118)

#define MULTIPLY_PARTS(a_part, b_part, keep)                                        \
    MULTIPLY_16_DEEP(bf16, a + a_part * PART_BYTES, b + b_part * PART_BYTES, keep); \
    MULTIPLY_16_DEEP(bf16, a + a_part * PART_BYTES + SIXTEEN_DEEP, b + b_part * PART_BYTES + SIXTEEN_DEEP, 1)

INLINE void multiply_on_tensor_cores(float *slice, uint a, uint b) {
    BEGIN_SLICE;
    MULTIPLY_PARTS(2, 0, 0);
    MULTIPLY_PARTS(0, 2, 1);
    MULTIPLY_PARTS(1, 1, 1);
    MULTIPLY_PARTS(1, 0, 1);
    MULTIPLY_PARTS(0, 1, 1);
    MULTIPLY_PARTS(0, 0, 1);
    END_SLICE;
}

// The least and the most exponent in a block.
INLINE int2 exponents_in(local const uchar *block, int lines) {
    int4 halves = *(local const int4 *)(block + LINES_BYTES(lines));
    return lines == 64 ? halves.lo : (int2)(min(halves.x, halves.z), max(halves.y, halves.w));
}

INLINE bool suits_tensor_cores(local const uchar *stage) {
    int2 a = exponents_in(stage, TILE_ROWS), b = exponents_in(stage + A_BYTES, TILE_COLUMNS);
    return min(a.x, b.x) >= LEAST_SPLIT && max(a.y, b.y) <= MOST_SPLIT && a.x + b.x >= LEAST_PRODUCT &&
           a.y + b.y <= MOST_PRODUCT;
}

// Turns a block back into floats, as [depth][line].
INLINE void join_block(local float *floats, local const uchar *block, int lines) {
    ROLLED_FOR (int i = ITEM; i < lines * DEPTH / RUN; i += READERS) {
        int line = i % lines, index = i / lines;
        local const ushort8 *place =
            (local const ushort8 *)(block + line / 8 * EIGHT_LINES) + index * 8 + line % 8;
        union {
            ushort8 whole;
            ushort at[RUN];
        } first = {place[0]}, second = {place[PART_BYTES / 16]}, third = {place[PART_BYTES / 8]};
        UNROLLED_FOR (int k = 0; k < RUN; k++)
            floats[(index * RUN + k) * lines + line] = join(first.at[k], second.at[k], third.at[k]);
    }
}

INLINE void readers_meet(void) { __asm__ volatile("bar.sync 1, %0;" ::"n"(READERS) : "memory"); }

// The same operations, in the same order, as the portable engine's.
INLINE void multiply_with_fma(float *sums, local float *a, local const uchar *stage) {
    local float *b = a + DEPTH * TILE_ROWS;
    readers_meet();
    join_block(a, stage, TILE_ROWS);
    join_block(b, stage + A_BYTES, TILE_COLUMNS);
    readers_meet();
    a += own_row();
    b += own_column();
    ROLLED_FOR (int k = 0; k < DEPTH; k++, a += TILE_ROWS, b += TILE_COLUMNS) {
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r++) {
            float2 pair = *(local const float2 *)(a + r * ROW_GAP);
            UNROLLED_FOR (int i = 0; i < 4; i++)
                sums[4 * r + i] = fma(i % 2 ? pair.y : pair.x, b[COLUMN_OFFSET(i / 2)], sums[4 * r + i]);
        }
    }
}

INLINE void sum_thirds(float *sums, float *slice, Ring ring, local const uchar *stages, local float *joined,
                       int steps) {
    for (int step = 0; step < steps; step++) {
        uint offset = stage_offset(step);
        await_stage(ring, step);
        if (suits_tensor_cores(stages + offset)) {
            multiply_on_tensor_cores(slice, ring.stages + offset, ring.stages + offset + own_b_offset());
            release_stage(ring, step);
            UNROLLED_FOR (int i = 0; i < 64; i++) sums[i] += slice[i];
        } else {
            multiply_with_fma(sums, joined, stages + offset);
            fence_bulk_copies();
            release_stage(ring, step);
        }
    }
}
