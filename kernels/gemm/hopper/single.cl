// Single precision on Hopper's tensor cores. docs/internals/gemm.md explains the method.
//
// Six of the nine products of parts are kept; the others fall below the last bit. Tensor cores truncate as they
// add, so each step is summed there from zero, and then added to the result with ordinary rounding. How much care a
// step needs depends on the terms that follow it, because FMAs would round once for each of those.

#define JOINED_FLOATS (DEPTH * (TILE_ROWS + TILE_COLUMNS))

// Bounds on the sum of two biased exponents, between which no term of a step under- or overflows.
#define LEAST_PRODUCT (2 * 127 - 96)
#define MOST_PRODUCT (2 * 127 + 118)

// Terms that are more binades than this below the largest one are lost in a sum, rather than rounded.
#define MOST_FALL 24

#define MULTIPLY_PARTS(slice, a_part, b_part, keep)                                                          \
    MULTIPLY_16_DEEP(slice, bf16, at, a_part *PART_BYTES, b_part *PART_BYTES, keep);                         \
    MULTIPLY_16_DEEP(slice, bf16, at, a_part *PART_BYTES + SIXTEEN_DEEP, b_part * PART_BYTES + SIXTEEN_DEEP, \
                     1)

// A sum that `is_rounded_again`, which is a constant, cannot spare the two products at its last bit.
INLINE void begin_small_parts(float *slice, Places at, bool is_rounded_again) {
    BEGIN_SLICE(slice);
    MULTIPLY_PARTS(slice, 2, 0, 0);
    if (is_rounded_again) {
        MULTIPLY_PARTS(slice, 2, 1, 1);
        MULTIPLY_PARTS(slice, 1, 2, 1);
    }
    MULTIPLY_PARTS(slice, 0, 2, 1);
    MULTIPLY_PARTS(slice, 1, 1, 1);
    MULTIPLY_PARTS(slice, 1, 0, 1);
    MULTIPLY_PARTS(slice, 0, 1, 1);
}

INLINE Traits traits_of(local const uchar *block, int lines) {
    local const Traits *traits = (local const Traits *)(block + LINES_BYTES(lines));
    Traits one = traits[0], other = traits[lines / 64 - 1];
    return (Traits){min(one.least, other.least), max(one.most, other.most),
                    min(one.next_floor, other.next_floor), one.is_fragile | other.is_fragile};
}

typedef enum { IN_ONE_SLICE, FIRST_PARTS_APART, WITH_FMAS, NO_STEP } Method;

INLINE Method await_step(Ring ring, local const uchar *stages, int step, int steps) {
    if (step == steps) return NO_STEP;
    await_stage(ring, step);
    local const uchar *stage = stages + stage_offset(step);
    Traits a = traits_of(stage, TILE_ROWS), b = traits_of(stage + A_BYTES, TILE_COLUMNS);
    bool is_in_range = min(a.least, b.least) >= LEAST_SPLIT && max(a.most, b.most) <= MOST_SPLIT &&
                       a.least + b.least >= LEAST_PRODUCT && a.most + b.most <= MOST_PRODUCT;
    bool is_followed =
        min(a.next_floor, b.next_floor) > 0 && a.most + b.most - a.next_floor - b.next_floor <= MOST_FALL;
    return !is_in_range                  ? WITH_FMAS
           : is_followed                 ? IN_ONE_SLICE
           : a.is_fragile | b.is_fragile ? WITH_FMAS
                                         : FIRST_PARTS_APART;
}

// Two pairs of a work-item's rows, which are eight apart, become neighbours.
INLINE int joined_place(int line) { return line / 16 * 16 + line % 8 / 2 * 4 + line / 8 % 2 * 2 + line % 2; }

// Turns a block back into floats, as [depth][place].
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
            floats[(index * RUN + k) * lines + joined_place(line)] =
                join(first.at[k], second.at[k], third.at[k]);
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
    a += joined_place(own_row());
    b += joined_place(own_column());
    _Pragma("unroll 4") for (int k = 0; k < DEPTH; k++, a += TILE_ROWS, b += TILE_COLUMNS) {
        UNROLLED_FOR (int r = 0; r < ITEM_ROWS; r += 2) {
            float4 rows = *(local const float4 *)(a + r * ROW_GAP);
            float factors[4] = {rows.x, rows.y, rows.z, rows.w};
            UNROLLED_FOR (int i = 0; i < 8; i++)
                sums[4 * r + i] = fma(factors[i / 4 * 2 + i % 2], b[i & 2], sums[4 * r + i]);
        }
    }
}

// First parts have short products, which the cores add without loss as long as nothing smaller is among them. So they
// get a slice of their own, which is added while the next step's other parts are multiplied. It takes steps for as
// long as they need this, and gives the method of the one that it stops at.
INLINE Method sum_first_parts_apart(float *sums, float *slice, Ring ring, local const uchar *stages,
                                    int *step, int steps, uint warpgroup, bool is_rounded_again) {
    float small[64];
    Method next;
    UNROLLED_FOR (int i = 0; i < 64; i++) slice[i] = 0;
    do {
        Places at = places_in(ring, *step, warpgroup);
        begin_small_parts(small, at, is_rounded_again);
        END_SLICE;
        add_slice(sums, slice);
        next = await_step(ring, stages, ++*step, steps);
        KEEP_ORDER(sums);
        BEGIN_SLICE(slice);
        MULTIPLY_PARTS(slice, 0, 0, 0);
        END_SLICE;
        AWAIT_SLICE(small, 1);
        add_slice(sums, small);
        KEEP_ORDER(sums);
        AWAIT_SLICE(slice, 0);
        release_stage(ring, *step - 1);
    } while (next == FIRST_PARTS_APART);
    add_slice(sums, slice);
    return next;
}

INLINE void sum_thirds(float *sums, float *slice, Ring ring, local const uchar *stages, local float *joined,
                       int steps, bool is_rounded_again) {
    uint warpgroup = own_warpgroup();
    int step = 0;
    Method method = await_step(ring, stages, step, steps);
    while (method != NO_STEP) {
        if (method == IN_ONE_SLICE) {
            Places at = places_in(ring, step, warpgroup);
            begin_small_parts(slice, at, false);
            MULTIPLY_PARTS(slice, 0, 0, 1);
            END_SLICE;
            method = await_step(ring, stages, ++step, steps);
            AWAIT_SLICE(slice, 0);
            release_stage(ring, step - 1);
            add_slice(sums, slice);
        } else if (method == WITH_FMAS) {
            multiply_with_fma(sums, joined, stages + stage_offset(step));
            fence_bulk_copies();
            release_stage(ring, step);
            method = await_step(ring, stages, ++step, steps);
        } else if (is_rounded_again) {
            method = sum_first_parts_apart(sums, slice, ring, stages, &step, steps, warpgroup, true);
        } else {
            method = sum_first_parts_apart(sums, slice, ring, stages, &step, steps, warpgroup, false);
        }
    }
}
