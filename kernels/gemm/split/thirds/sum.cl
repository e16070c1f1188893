// Sums from thirds. docs/internals/gemm.md explains the methods.
//
// Six of the nine products of parts are kept; the others fall below the last bit. Tensor cores truncate as they
// add, so each step is summed there from zero, and then added to the result with ordinary rounding. How much care a
// step needs depends on the terms that follow it, because FMAs would round once for each of those.

// Bounds on the sum of two biased exponents, between which no term of a step under- or overflows.
#define LEAST_PRODUCT (2 * 127 - 96)
#define MOST_PRODUCT (2 * 127 + 118)

// Terms that are more binades than this below the largest one are lost in a sum, rather than rounded.
#define MOST_FALL 24

#define PARTS_OF(a_part, b_part, keep)                                         \
    MULTIPLY_16_DEEP(BF16, (a_part) * PART_BYTES, (b_part) * PART_BYTES, keep) \
    MULTIPLY_16_DEEP(BF16, (a_part) * PART_BYTES + SIXTEEN_DEEP, (b_part) * PART_BYTES + SIXTEEN_DEEP, 1)

#define MIDDLE_PARTS PARTS_OF(0, 2, 1) PARTS_OF(1, 1, 1) PARTS_OF(1, 0, 1) PARTS_OF(0, 1, 1)
#define SMALL_PARTS PARTS_OF(2, 0, 0) MIDDLE_PARTS
// A sum that is rounded again cannot spare the two products at its last bit.
#define MORE_SMALL_PARTS PARTS_OF(2, 0, 0) PARTS_OF(2, 1, 1) PARTS_OF(1, 2, 1) MIDDLE_PARTS

INLINE void join_run(float *run, STAGE_SPACE const uchar *block, int line, int index) {
    STAGE_SPACE const ushort8 *place = (STAGE_SPACE const ushort8 *)(block + run_offset(line, index));
    union {
        ushort8 whole;
        ushort at[RUN];
    } first = {place[0]}, second = {place[PART_BYTES / 16]}, third = {place[PART_BYTES / 8]};
    UNROLLED_FOR (int k = 0; k < RUN; k++) run[k] = join(first.at[k], second.at[k], third.at[k]);
}

INLINE Traits traits_of(STAGE_SPACE const uchar *block, int lines) {
    STAGE_SPACE const Traits *traits = (STAGE_SPACE const Traits *)(block + LINES_BYTES(lines));
    Traits one = traits[0], other = traits[lines / 64 - 1];
    return (Traits){min(one.least, other.least), max(one.most, other.most),
                    min(one.next_floor, other.next_floor), one.is_fragile | other.is_fragile};
}

typedef enum { IN_ONE_SLICE, FIRST_PARTS_APART, WITH_CARE, WITH_FMAS, NO_STEP } Method;

INLINE Method await_step(Feed feed, int step, int steps) {
    if (step == steps) return NO_STEP;
    await_blocks(feed, step);
    Stage stage = stage_of(feed, step);
    Traits a = traits_of(stage.a, TILE_ROWS), b = traits_of(stage.b, TILE_COLUMNS);
    bool is_in_range = min(a.least, b.least) >= LEAST_SPLIT && max(a.most, b.most) <= MOST_SPLIT &&
                       a.least + b.least >= LEAST_PRODUCT && a.most + b.most <= MOST_PRODUCT;
    bool is_followed =
        min(a.next_floor, b.next_floor) > 0 && a.most + b.most - a.next_floor - b.next_floor <= MOST_FALL;
    return !is_in_range                  ? WITH_FMAS
           : is_followed                 ? IN_ONE_SLICE
           : a.is_fragile | b.is_fragile ? WITH_CARE
                                         : FIRST_PARTS_APART;
}

// First parts have short products, which the cores add without loss as long as nothing smaller is among them. So they
// get a slice of their own, which is added while the next step's other parts are multiplied. It takes steps for as
// long as they need this, and gives the method of the one that it stops at. `is_rounded_again` is a constant.
INLINE Method sum_first_parts_apart(float *sums, float *slice, Feed feed, int *step, int steps, Seat seat,
                                    bool is_rounded_again) {
    float small[SLICE_LENGTH];
    Method next;
    clear_slice(small);
    clear_slice(slice);
    do {
        Places at = places_in(stage_of(feed, *step), seat);
        if (is_rounded_again) START_SLICE(small, at, MORE_SMALL_PARTS);
        else START_SLICE(small, at, SMALL_PARTS);
        add_slice(sums, slice);
        next = await_step(feed, ++*step, steps);
        KEEP_ORDER(sums);
        START_SLICE(slice, at, PARTS_OF(0, 0, 0));
        AWAIT_SLICE(small, 1);
        add_slice(sums, small);
        KEEP_ORDER(sums);
        AWAIT_SLICE(slice, 0);
        release_blocks(feed, *step - 1, false);
    } while (next == FIRST_PARTS_APART);
    add_slice(sums, slice);
    return next;
}

// It takes steps in the same way.
INLINE Method sum_with_care(float *sums, Feed feed, int *step, int steps) {
    Total totals[SLICE_LENGTH];
    Method next;
    UNROLLED_FOR (int i = 0; i < SLICE_LENGTH; i++) totals[i] = sums[i];
    do {
        multiply_with_care(totals, stage_of(feed, *step));
        release_blocks(feed, *step, true);
        next = await_step(feed, ++*step, steps);
    } while (next == WITH_CARE);
    UNROLLED_FOR (int i = 0; i < SLICE_LENGTH; i++) sums[i] = (float)totals[i];
    return next;
}

INLINE void sum_thirds(float *sums, float *slice, Feed feed, local TileMemory *memory, int steps,
                       bool is_rounded_again) {
    Seat seat = own_seat();
    int step = 0;
    Method method = await_step(feed, step, steps);
    while (method != NO_STEP) {
        if (method == IN_ONE_SLICE) {
            Places at = places_in(stage_of(feed, step), seat);
            START_SLICE(slice, at, SMALL_PARTS PARTS_OF(0, 0, 1));
            method = await_step(feed, ++step, steps);
            AWAIT_SLICE(slice, 0);
            release_blocks(feed, step - 1, false);
            add_slice(sums, slice);
        } else if (method == WITH_CARE) {
            method = sum_with_care(sums, feed, &step, steps);
            clear_slice(slice);
        } else if (method == WITH_FMAS) {
            multiply_with_fmas(sums, memory, stage_of(feed, step));
            release_blocks(feed, step, true);
            method = await_step(feed, ++step, steps);
        } else if (is_rounded_again) {
            method = sum_first_parts_apart(sums, slice, feed, &step, steps, seat, true);
        } else {
            method = sum_first_parts_apart(sums, slice, feed, &step, steps, seat, false);
        }
    }
}
