// `wgmma` on packed blocks, in which squares of 8 lines by 8 of depth lie 128 bytes apart along the depth, and
// EIGHT_LINES apart across it.

#define SIXTEEN_DEEP 256

// Where a warpgroup finds its lines in a stage. A descriptor counts in 16 bytes.
typedef struct {
    ulong a, b;
} Places;

// The compiler keeps in the warp's own registers, where the instruction needs it, only what it knows to be the same
// in all lanes.
INLINE uint own_warpgroup(void) {
    uint warpgroup;
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, 0, 31, -1;" : "=r"(warpgroup) : "r"(ITEM / (4 * WARP)));
    return warpgroup;
}

INLINE Places places_in(Ring ring, uint step, uint warpgroup) {
    ulong a = descriptor(ring.stages + stage_offset(step), 128, EIGHT_LINES);
    return (Places){a, a + (A_BYTES + warpgroup * 8 * EIGHT_LINES) / 16};
}

// A slice is 64 floats. Unless it is to `keep` them, an instruction starts from zero.
#define BEGIN_SLICE(slice) \
    __asm__ volatile(WGMMA_LINE("fence.sync.aligned;") : OPERANDS_64(slice, 0)::"memory")
#define MULTIPLY_16_DEEP(slice, type, at, a_offset, b_offset, keep)                                    \
    __asm__ volatile(WGMMA_LINE("mma_async.sync.aligned.m64n128k16.f32." #type "." #type " {" FIRST_60 \
                                "%60,%61,%62,%63}, %64, %65, " #keep ", 1, 1, 0, 0;")                  \
                     : OPERANDS_64(slice, 0) : "l"((at).b + (b_offset) / 16), "l"((at).a + (a_offset) / 16))
#define END_SLICE __asm__ volatile(WGMMA_LINE("commit_group.sync.aligned;")::: "memory")
// So many `later` slices may still be on their way.
#define AWAIT_SLICE(slice, later) \
    __asm__ volatile(WGMMA_LINE("wait_group.sync.aligned " #later ";") : OPERANDS_64(slice, 0)::"memory")

// Has the additions to the sums made here, and not when their results are first needed.
#define KEEP_ORDER(sums) __asm__ volatile("" : OPERANDS_64(sums, 0))

INLINE void add_slice(float *sums, const float *slice) {
    UNROLLED_FOR (int i = 0; i < 64; i++) sums[i] += slice[i];
}

// Two warpgroups that hold two slices beside their sums need the registers of the third, which only fills the ring.
#if READERS > 4 * WARP
#define GIVE_REGISTERS __asm__ volatile(HOPPER_LINE("setmaxnreg.dec.sync.aligned.u32 40;"))
#define TAKE_REGISTERS __asm__ volatile(HOPPER_LINE("setmaxnreg.inc.sync.aligned.u32 232;"))
#else
#define GIVE_REGISTERS
#define TAKE_REGISTERS
#endif

INLINE void feed_ring(Ring ring, Job job, Blocks blocks, int steps) {
    GIVE_REGISTERS;
    if (ITEM == READERS)
        ROLLED_FOR (int step = 0; step < steps; step++) fill_stage(ring, blocks, step);
    warp_sync();
    if (ITEM < READERS + WARP) prefetch_output(job, ITEM - READERS, WARP);
}
