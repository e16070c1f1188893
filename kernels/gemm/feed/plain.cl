// The feed of any device: the tile reads blocks where they lie in the workspace. It shows what a feed has to give.

#define STAGE_SPACE global
#define HAS_FEEDERS 0

typedef int FeedMemory;
typedef struct {
    Order order;
    Blocks first;
} Feed;
// One step's blocks.
typedef Blocks Stage;

INLINE Feed open_feed(local FeedMemory *memory) { return (Feed){.first = {0}}; }

// Feeders are the work-items after the summers. They hold no sums.
INLINE void run_feeders(Feed feed, MULTIPLY_PARAMETERS) {}

// Tells the compiler that all work-items of a warp have this word.
INLINE uint same_in_warp(uint word) { return word; }

// Whether the group has a first job. Feeders leave out those that are not wanted.
INLINE bool start_summers(Feed *feed, MULTIPLY_PARAMETERS) {
    Job job = THIS_JOB;
    feed->order = order_for(job, THIS_GROUP, workspace, plan);
    feed->first = blocks_of_step(job, feed->order.first, workspace, a, plan);
    return true;
}

INLINE Order order_in_hand(Feed feed) { return feed.order; }

// A stage may be read between these two.
INLINE void await_blocks(Feed feed, int step) {}
INLINE void release_blocks(Feed feed, int step, bool was_read_by_items) {}

INLINE Stage stage_of(Feed feed, int step) {
    Stage stage = {feed.first.a + (long)step * A_BYTES, feed.first.b + (long)step * B_BYTES};
    return stage;
}

// `sums`, `row` and `column` are those of `put_sums`.
INLINE void write_job(Job job, wide (*sums)[ITEM_ROWS], long row, long column, local void *spare) {
    put_sums(job, sums, row, column);
}

// Whether it has another.
INLINE bool next_job(Feed *feed) { return false; }

INLINE void summers_meet(void) { barrier(CLK_LOCAL_MEM_FENCE); }
