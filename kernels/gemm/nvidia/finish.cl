// Lets the last group at a tile of the tail add up the parts of its sums, in their order. That saves the combine
// kernel's launch. No group waits for another.

// Each work-item reads only what one of its own number wrote, so they lie as they are held.
#define PART_WIDES (SUM_COUNT * SUMMERS)

// Returns whether the sums are now whole, and this group's to write.
INLINE bool complete_sums(Duty duty, wide (*sums)[ITEM_ROWS], global uchar *workspace, global uint *counters,
                          Plan plan) {
    if (!duty.is_split) return true;
    uint tile = duty.tile - (uint)plan.whole_tiles, count = (uint)plan.splits;
    global wide *parts =
        (global wide *)(workspace + plan.partials_start) + (ulong)(tile * count) * PART_WIDES + ITEM;
    UNROLLED_FOR (int i = 0; i < SUM_COUNT; i++) (parts + duty.part * PART_WIDES)[i * SUMMERS] = SUM(i);
    if (!is_last_to_arrive(counters + tile, count, SUMMERS)) return false;

    UNROLLED_FOR (int i = 0; i < SUM_COUNT; i++) SUM(i) = parts[i * SUMMERS];
#if SUM_COUNT * WIDE_BYTES <= 64
#pragma unroll 4
#elif SUM_COUNT * WIDE_BYTES <= 128
#pragma unroll 2
#else
#pragma nounroll
#endif
    for (uint part = 1; part < count; part++)
        UNROLLED_FOR (int i = 0; i < SUM_COUNT; i++) SUM(i) += (parts + part * PART_WIDES)[i * SUMMERS];
    return true;
}
