// The feed of any device: the tile reads blocks where they lie in the workspace. It shows what a feed has to give.

#define STAGE_SPACE global
#define HAS_FEEDERS 0

typedef int FeedMemory;
typedef Blocks Feed;
// One step's blocks.
typedef Blocks Stage;

INLINE Feed open_feed(local FeedMemory *memory) { return (Feed){0}; }

// Feeders are the work-items after the summers. They hold no sums.
INLINE void run_feeders(Feed feed, MULTIPLY_PARAMETERS) {}

// Tells the compiler that all work-items of a warp have this word.
INLINE uint same_in_warp(uint word) { return word; }

INLINE void start_summers(void) {}

INLINE void start_job(Feed *feed, Blocks first) { *feed = first; }

// A stage may be read between these two.
INLINE void await_blocks(Feed feed, int step) {}
INLINE void release_blocks(Feed feed, int step, bool was_read_by_items) {}

INLINE Stage stage_of(Feed feed, int step) {
    Stage stage = {feed.a + (long)step * A_BYTES, feed.b + (long)step * B_BYTES};
    return stage;
}

// `sums`, `row` and `column` are those of `put_sums`.
INLINE void write_job(Job job, wide (*sums)[ITEM_ROWS], long row, long column, local void *spare) {
    put_sums(job, sums, row, column);
}

// The group's next job, after one of so many steps.
INLINE uint next_job(Feed *feed, int steps) { return NO_JOB; }

INLINE void summers_meet(void) { barrier(CLK_LOCAL_MEM_FENCE); }
