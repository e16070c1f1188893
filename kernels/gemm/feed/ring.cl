// Hopper's feed: one work-item has the copy engine fill a ring of stages in local memory.

#define STAGE_SPACE local
#define HAS_FEEDERS true

typedef struct {
    uchar stages[STAGES * STAGE_BYTES];
    ulong barriers[2 * STAGES];
} FeedMemory;

typedef struct {
    Ring ring;
    Blocks first;
    local const uchar *stages;
} Feed;

typedef struct {
    local const uchar *a, *b;
} Stage;

INLINE Feed open_feed(local FeedMemory *memory, Blocks first) {
    return (Feed){open_ring(memory->stages, memory->barriers, SUMMERS / WARP), first, memory->stages};
}

INLINE void run_feeders(Feed feed, Job job, int steps) {
    hand_registers_over();
    if (ITEM < SUMMERS + WARP && is_elected())
        ROLLED_FOR (int step = 0; step < steps; step++) fill_stage(feed.ring, feed.first, step);
    warp_sync();
    if (ITEM < SUMMERS + WARP && !job.partial)
        prefetch_output(job.out, job.rows.from, job.columns.from, LANE, WARP);
}

INLINE void start_summers(void) { take_registers_over(); }

INLINE void await_blocks(Feed feed, int step) { await_stage(feed.ring, step); }

INLINE void release_blocks(Feed feed, int step, bool was_read_by_items) {
    if (was_read_by_items) fence_bulk_copies();
    release_stage(feed.ring, step);
}

INLINE Stage stage_of(Feed feed, int step) {
    local const uchar *a = feed.stages + stage_offset(step);
    return (Stage){a, a + A_BYTES};
}
