// Fills the ring from packed blocks.

// For one work-item.
INLINE void fill_stage(Ring ring, Blocks blocks, uint step) {
    uint full = claim_stage(ring, step), stage = ring.stages + stage_offset(step);
    bulk_copy(stage, blocks.a + (ulong)step * A_BYTES, A_BYTES, full);
    bulk_copy(stage + A_BYTES, blocks.b + (ulong)step * B_BYTES, B_BYTES, full);
}
