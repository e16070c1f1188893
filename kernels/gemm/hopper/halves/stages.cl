// A ring of stages in local memory, whose size follows the tile. A stage holds one step of the tile's lines, or after
// the last step one block of C. Its `full` barrier says that they have arrived, and its `empty` one that every warp is
// done with them.

#define FEEDERS (GROUP_SIZE - SUMMERS)
// A box is a step of 64 lines, as `wgmma` reads them: 64 runs of 128 bytes, whose chunks of 16 are shuffled.
#define SIDE 64
#define BOX_BYTES (SIDE * 128)

// The addresses of the first stage and the first barrier, and the last distance from there at which a stage fits.
typedef struct {
    uint first, barriers, bytes, last;
} Stages;

// A place in the ring: a stage's distance from the first, that of its barriers, and the laps before.
typedef struct {
    uint offset, barrier, lap;
} Turn;

INLINE Turn next_turn(Stages stages, Turn turn) {
    Turn next = {turn.offset + stages.bytes, turn.barrier + 16, turn.lap}, first = {0, 0, turn.lap + 1};
    return next.offset > stages.last ? first : next;
}

INLINE local uchar *stage_of(Stages stages, Turn turn) {
    return (local uchar *)(size_t)(stages.first + turn.offset);
}
INLINE uint full_of(Stages stages, Turn turn) { return stages.barriers + turn.barrier; }
INLINE uint empty_of(Stages stages, Turn turn) { return full_of(stages, turn) + 8; }

// A new barrier counts as having completed the lap before its first.
INLINE void await_empty(Stages stages, Turn turn) { await_lap(empty_of(stages, turn), turn.lap - 1); }

// For a whole warp.
INLINE void arrive(uint barrier_address) {
    warp_sync();
    __asm__ volatile(
        "{ .reg .pred p; elect.sync _|p, -1; @p mbarrier.arrive.shared::cta.b64 _, [%0]; }" ::"r"(
            barrier_address) : "memory");
}

// Keeps the stage from being full until this work-item's copies so far have arrived.
INLINE void hold_for_copies(Stages stages, Turn turn) {
    __asm__ volatile("cp.async.mbarrier.arrive.shared::cta.b64 [%0];" ::"r"(full_of(stages, turn))
                     : "memory");
}

// The same number, which must be the same in all lanes. The compiler then knows that, and cannot work it out again.
INLINE uint uniform(uint number) {
    __asm__ volatile("shfl.sync.idx.b32 %0, %0, 0, 31, -1;" : "+r"(number));
    return number;
}

// For the warps that hold sums. The others must `await_barriers`.
INLINE void make_barriers(Stages stages, uint warp, uint reading_warps) {
    if (is_elected()) {
        UNROLLED_FOR (int first = 0; first < STAGES; first += SUMMERS / WARP)
            __asm__ volatile(
                "mbarrier.init.shared::cta.b64 [%0], %1; mbarrier.init.shared::cta.b64 [%0 + 8], %2;" ::"r"(
                    stages.barriers + 16 * (first + warp)),
                "n"(FEEDERS / WARP), "r"(reading_warps) : "memory");
        fence_bulk_copies();
    }
    __asm__ volatile("bar.arrive 2, %0;" ::"n"(GROUP_SIZE) : "memory");
    summers_meet();
}

INLINE void await_barriers(void) { __asm__ volatile("bar.sync 2, %0;" ::"n"(GROUP_SIZE) : "memory"); }
