// A ring of stages in local memory, filled by Hopper's bulk copy engine. A stage holds one step of a
// tile, A's lines and then B's. Its `full` barrier says that they have arrived, and its `empty` one
// that every warp has read them.

typedef struct {
    uint stages, full, empty;
} Ring;

// Orders this work-item's earlier accesses to local memory before the copy engine's later ones.
INLINE void fence_bulk_copies(void) { __asm__ volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

INLINE Ring open_ring(local void *stages, local ulong *barriers, int reading_warps) {
    Ring ring = {SHARED_ADDRESS(stages), SHARED_ADDRESS(barriers), SHARED_ADDRESS(barriers + STAGES)};
    if (ITEM == 0) {
        for (int s = 0; s < STAGES; s++) {
            __asm__ volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(ring.full + 8 * s));
            __asm__ volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(ring.empty + 8 * s),
                             "r"(reading_warps));
        }
        fence_bulk_copies();
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return ring;
}

// Waits for a barrier's `lap`-th completion, counted from 0.
INLINE void await_lap(uint barrier_address, uint lap) {
    uint done;
    do {
        __asm__ volatile(
            "{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
            : "=r"(done) : "r"(barrier_address), "r"(lap & 1) : "memory");
    } while (!done);
}

// True in one lane of a whole warp. If a test of LANE picks it, the compiler puts a loop over the lanes around each
// copy, which then takes 150 cycles to issue.
INLINE bool is_elected(void) {
    uint elected;
    __asm__ volatile("{ .reg .pred p; elect.sync _|p, -1; selp.u32 %0, 1, 0, p; }" : "=r"(elected));
    return elected;
}

INLINE uint stage_offset(uint step) { return step % STAGES * STAGE_BYTES; }

// For one work-item: waits until the step's stage is free, and gives the barrier that its copies report to.
INLINE uint claim_stage(Ring ring, uint step) {
    uint full = ring.full + step % STAGES * 8;
    if (step >= STAGES) await_lap(ring.empty + step % STAGES * 8, step / STAGES - 1);
    __asm__ volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(full),
                     "r"(STAGE_BYTES) : "memory");
    return full;
}

INLINE void bulk_copy(uint to, global const uchar *from, uint bytes, uint full) {
    __asm__ volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(to),
        "l"(from), "r"(bytes), "r"(full) : "memory");
}

INLINE void await_stage(Ring ring, uint step) {
    await_lap(ring.full + step % STAGES * 8, step / STAGES);
    warp_sync();
}

INLINE void warp_arrives(uint barrier_address) {
    warp_sync();
    if (LANE == 0)
        __asm__ volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(barrier_address) : "memory");
}

INLINE void release_stage(Ring ring, uint step) { warp_arrives(ring.empty + step % STAGES * 8); }
