// Has Hopper's copy engine fill the stages of a ring.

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
