// Fills the ring from packed blocks.

INLINE void bulk_copy(uint to, global const uchar *from, uint bytes, uint full) {
    __asm__ volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(to),
        "l"(from), "r"(bytes), "r"(full) : "memory");
}

// For one work-item.
INLINE void fill_stage(Ring ring, Blocks blocks, uint step) {
    uint full = claim_stage(ring, step), stage = ring.stages + stage_offset(step);
    bulk_copy(stage, blocks.a + (ulong)step * A_BYTES, A_BYTES, full);
    bulk_copy(stage + A_BYTES, blocks.b + (ulong)step * B_BYTES, B_BYTES, full);
}
