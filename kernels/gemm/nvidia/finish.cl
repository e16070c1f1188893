// Lets the last group of a tile whose depth is split add up the partial results, in their order. That saves
// the combine kernel's launch. No group waits for another.

// True in one of `expected` groups, which can then read all that the others wrote. The counter starts at
// zero and is left at zero.
INLINE bool is_last_to_arrive(global uint *counter, uint expected) {
    uint earlier = expected, is_last;
    summers_meet();
    if (ITEM == 0)
        __asm__ volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;" : "=r"(earlier)
                         : "l"(counter), "r"(expected - 1) : "memory");
    __asm__ volatile("{ .reg .pred p; setp.eq.u32 p, %1, %2; bar.red.popc.u32 %0, 1, %3, p; }" : "=r"(is_last)
                     : "r"(earlier), "r"(expected - 1), "n"(SUMMERS) : "memory");
    return is_last;
}

// Returns whether the sums are now whole, and this group's to write.
INLINE bool complete_sums(Job job, wide (*sums)[ITEM_ROWS], long row, long column, global uchar *workspace,
                          global uint *counters, Plan plan) {
    if (!job.partial) return true;
    put_partial(job, sums, row, column);
    uint tiles = (uint)(plan.tiles_down * plan.tiles_across), splits = (uint)plan.jobs / tiles;
    if (!counters || !is_last_to_arrive(counters + job.tile_row + job.tile_column * plan.tiles_down, splits))
        return false;

    global value *partials = partials_in(workspace, plan) + row + column * job.partial_step;
    UNROLLED_FOR (int i = 0; i < SUM_COUNT; i++) SUM(i) = WIDE_ZERO;
#if SUM_COUNT * WIDE_BYTES <= 128
#pragma unroll 4
#else
#pragma nounroll
#endif
    for (uint split = 0; split < splits; split++, partials += tiles * (TILE_ROWS / PARTS * TILE_COLUMNS))
        UNROLLED_FOR (int i = 0; i < SUM_COUNT; i++) SUM(i) += *find_partial(partials, job.partial_step, i);
    return true;
}
