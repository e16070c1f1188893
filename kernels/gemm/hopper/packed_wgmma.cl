// `wgmma` on packed blocks, in which squares of 8 lines by 8 of depth lie 128 bytes apart along the depth, and
// EIGHT_LINES apart across it.

#define DESCRIPTOR(address) descriptor(address, 128, EIGHT_LINES)
#define SIXTEEN_DEEP 256

// These work on the caller's `slice` of 64 floats. Unless it is to `keep` them, an instruction starts from zero.
#define SLICE OPERANDS_64(slice, 0)
#define BEGIN_SLICE __asm__ volatile(WGMMA_LINE("fence.sync.aligned;") : SLICE::"memory")
#define MULTIPLY_16_DEEP(type, a, b, keep)                                                             \
    __asm__ volatile(WGMMA_LINE("mma_async.sync.aligned.m64n128k16.f32." #type "." #type " {" FIRST_60 \
                                "%60,%61,%62,%63}, %64, %65, " #keep ", 1, 1, 0, 0;") : SLICE          \
                     : "l"(DESCRIPTOR(b)), "l"(DESCRIPTOR(a)))
#define END_SLICE                                                                                      \
    __asm__ volatile(WGMMA_LINE("commit_group.sync.aligned;") WGMMA_LINE("wait_group.sync.aligned 0;") \
                     : SLICE::"memory")

// Where this work-item's warpgroup finds its lines of B in a stage.
INLINE uint own_b_offset(void) { return A_BYTES + ITEM / (4 * WARP) * 8 * EIGHT_LINES; }

INLINE void feed_ring(Ring ring, Job job, Blocks blocks, int steps) {
    if (ITEM == READERS)
        for (int step = 0; step < steps; step++) fill_stage(ring, blocks, step);
    warp_sync();
    prefetch_output(job, ITEM - READERS, WARP);
}
