// Hopper's feed. A group stays for job after job, so that one's start and end overlap the others' steps. One work-item draws
// the jobs from a counter, and has the copy engine fill a ring of stages in local memory.

#define STAGE_SPACE local
#define HAS_FEEDERS 1
#define NO_JOB UINT_MAX
#define NO_ORDER (-1)
// C is asked for so many steps before the last is, so that it comes beside the panels and not after them.
#define STEPS_AFTER_C 8
#define SUMMER_WARPS (SUMMERS / WARP)

typedef struct {
    uchar stages[STAGES * STAGE_BYTES];
    ulong barriers[2 * STAGES];
    // The feeder posts the next order once the summers have taken the last, and so are done with the one before that.
    ulong posted, taken;
    Order orders[2];
} FeedMemory;

typedef struct {
    Ring ring;
    local FeedMemory *memory;
    // So far: the steps of earlier jobs, and the jobs that were posted.
    uint steps, jobs;
} Feed;

typedef struct {
    local const uchar *a, *b;
} Stage;

INLINE Feed open_feed(local FeedMemory *memory) {
    if (ITEM == WARP) {
        open_signal(SHARED_ADDRESS(&memory->posted), 1);
        open_signal(SHARED_ADDRESS(&memory->taken), SUMMER_WARPS);
    }
    return (Feed){open_ring(memory->stages, memory->barriers, SUMMER_WARPS), memory};
}

INLINE void post_order(Feed *feed, Order order) {
    // A new barrier counts as having ended the lap before its first.
    await_lap(SHARED_ADDRESS(&feed->memory->taken), feed->jobs - 1);
    if (LANE == 0) feed->memory->orders[feed->jobs % 2] = order;
    feed->jobs++;
    warp_arrives(SHARED_ADDRESS(&feed->memory->posted));
}

INLINE Order order_in_hand(Feed feed) { return feed.memory->orders[(feed.jobs - 1) % 2]; }

INLINE bool take_order(Feed *feed) {
    await_lap(SHARED_ADDRESS(&feed->memory->posted), feed->jobs++);
    bool has_job = same_in_warp(order_in_hand(*feed).steps != NO_ORDER);
    warp_arrives(SHARED_ADDRESS(&feed->memory->taken));
    return has_job;
}

INLINE bool next_job(Feed *feed) {
    feed->steps += same_in_warp(order_in_hand(*feed).steps);
    return take_order(feed);
}

// Each job leads to one draw, so the counter ends at zero.
INLINE uint draw_job(global uint *counters, Plan plan) {
    uint job = (uint)plan.jobs;
    if (job > GROUP_COUNT && LANE == 0)
        __asm__ volatile("atom.relaxed.gpu.global.inc.u32 %0, [%1], %2;" : "=r"(job)
                         : "l"(counters + plan.draws_counter), "r"(job - 1) : "memory");
    job = same_in_warp(job) + GROUP_COUNT;
    return job < (uint)plan.jobs ? job : NO_JOB;
}

INLINE void feed_jobs(Feed feed, MULTIPLY_PARAMETERS) {
    ROLLED_FOR (uint number = GROUP; number != NO_JOB; number = draw_job(counters, plan)) {
        Job job = JOB_OF(number);
        if (!is_wanted(job, job.rows, job.columns)) continue;
        Order order = order_for(job, number, workspace, plan);
        Blocks first = blocks_of_step(job, order.first, workspace, a, plan);
        post_order(&feed, order);
        int early = max(min(order.steps, STAGES), order.steps - STEPS_AFTER_C);
        ROLLED_FOR (int turn = 0; turn < 2; turn++) {
            if (is_elected())
                ROLLED_FOR (int step = turn ? early : 0; step < (turn ? order.steps : early); step++) {
                    uint full = claim_stage(feed.ring, feed.steps + step),
                         stage = feed.ring.stages + stage_offset(feed.steps + step);
                    bulk_copy(stage, first.a + (ulong)step * A_BYTES, A_BYTES, full);
                    bulk_copy(stage + A_BYTES, first.b + (ulong)step * B_BYTES, B_BYTES, full);
                }
            warp_sync();
            job = JOB_ON(order_in_hand(feed));
            if (turn == 0 && !job.partial)
                prefetch_output(job.out, job.rows.from, job.columns.from, LANE, WARP);
        }
        feed.steps += order.steps;
    }
    post_order(&feed, (Order){.steps = NO_ORDER});
}

INLINE void run_feeders(Feed feed, MULTIPLY_PARAMETERS) {
    hand_registers_over();
    if (same_in_warp(ITEM < SUMMERS + WARP)) feed_jobs(feed, MULTIPLY_ARGUMENTS);
}

INLINE bool start_summers(Feed *feed, MULTIPLY_PARAMETERS) {
    take_registers_over();
    return take_order(feed);
}

INLINE void await_blocks(Feed feed, int step) { await_stage(feed.ring, feed.steps + step); }

INLINE void release_blocks(Feed feed, int step, bool was_read_by_items) {
    if (was_read_by_items) fence_bulk_copies();
    release_stage(feed.ring, feed.steps + step);
}

INLINE Stage stage_of(Feed feed, int step) {
    local const uchar *a = feed.memory->stages + stage_offset(feed.steps + step);
    return (Stage){a, a + A_BYTES};
}

// `spare` is local memory that no summer still reads.
INLINE void write_job(Job job, wide (*sums)[ITEM_ROWS], long row, long column, local void *spare) {
    int warp = same_in_warp((uint)ITEM / WARP);
    if (job.partial) put_partial(job.partial, job.partial_step, sums, row, column);
    else
        put_through_shelf(job.out, sums, job.rows.from, job.columns.from + 16 * warp,
                          (local float *)spare + warp * SHELF_FLOATS);
}
