// The feed of any device: the tile reads blocks where they lie in the workspace. It shows what a feed has to give.

#define STAGE_SPACE global
#define HAS_FEEDERS false

typedef int FeedMemory;
typedef Blocks Feed;
// One step's blocks.
typedef Blocks Stage;

INLINE Feed open_feed(local FeedMemory *memory, Blocks first) { return first; }

// Feeders are the work-items after the summers. They hold no sums.
INLINE void run_feeders(Feed feed, Job job, int steps) {}

INLINE void start_summers(void) {}

// A stage may be read between these two.
INLINE void await_blocks(Feed feed, int step) {}
INLINE void release_blocks(Feed feed, int step, bool was_read_by_items) {}

INLINE Stage stage_of(Feed feed, int step) {
    Stage stage = {feed.a + (long)step * A_BYTES, feed.b + (long)step * B_BYTES};
    return stage;
}

INLINE void summers_meet(void) { barrier(CLK_LOCAL_MEM_FENCE); }
