// A ring of stages in local memory, each of which holds one step. A stage's `full` signal says that the step has arrived,
// and its `empty` one that every warp has read it.

typedef struct {
    uint stages, full, empty;
} Ring;

INLINE Ring open_ring(local void *stages, local ulong *barriers, int reading_warps) {
    Ring ring = {SHARED_ADDRESS(stages), SHARED_ADDRESS(barriers), SHARED_ADDRESS(barriers + STAGES)};
    if (ITEM == 0) {
        for (int s = 0; s < STAGES; s++) {
            open_signal(ring.full + 8 * s, 1);
            open_signal(ring.empty + 8 * s, reading_warps);
        }
        fence_bulk_copies();
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return ring;
}

INLINE void await_stage(Ring ring, uint step) {
    await_lap(ring.full + step % STAGES * 8, step / STAGES);
    warp_sync();
}

INLINE void release_stage(Ring ring, uint step) { warp_arrives(ring.empty + step % STAGES * 8); }
