// Hopper's feed. A group stays for job after job, so that one's start and end overlap the others' steps. One work-item draws
// the jobs from a counter, and has the copy engine fill a ring of stages in local memory.

#define STAGE_SPACE local
#define HAS_FEEDERS 1
#define SUMMER_WARPS (SUMMERS / WARP)

typedef struct {
    uchar stages[STAGES * STAGE_BYTES];
    ulong barriers[2 * STAGES];
    // The feeder posts one job at a time here, and the summers take it.
    ulong posted, taken;
    uint job;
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
        __asm__ volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(SHARED_ADDRESS(&memory->posted)));
        __asm__ volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(SHARED_ADDRESS(&memory->taken)),
                         "n"(SUMMER_WARPS));
    }
    return (Feed){open_ring(memory->stages, memory->barriers, SUMMER_WARPS), memory};
}

INLINE void post_job(Feed *feed, uint number) {
    // A new barrier counts as having ended the lap before its first.
    await_lap(SHARED_ADDRESS(&feed->memory->taken), feed->jobs++ - 1);
    if (LANE == 0) feed->memory->job = number;
    warp_arrives(SHARED_ADDRESS(&feed->memory->posted));
}

INLINE uint next_job(Feed *feed, int steps) {
    feed->steps += steps;
    await_lap(SHARED_ADDRESS(&feed->memory->posted), feed->jobs++);
    uint number = same_in_warp(feed->memory->job);
    warp_arrives(SHARED_ADDRESS(&feed->memory->taken));
    return number;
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

INLINE int2 steps_of_split(Job job, global uchar *workspace, Plan plan);

// The summers take the group's own job unasked, and hear only of those drawn jobs that are wanted.
INLINE void feed_jobs(Feed feed, MULTIPLY_PARAMETERS) {
    ROLLED_FOR (uint number = GROUP; number != NO_JOB; number = draw_job(counters, plan)) {
        Job job = JOB_OF(number);
        if (!is_wanted(job, job.rows, job.columns)) continue;
        int2 span = steps_of_split(job, workspace, plan);
        Blocks first = blocks_of_step(job, span.x, workspace, a, plan);
        if (number != GROUP) post_job(&feed, number);
        if (is_elected())
            ROLLED_FOR (int step = 0; step < span.y - span.x; step++) {
                uint full = claim_stage(feed.ring, feed.steps + step),
                     stage = feed.ring.stages + stage_offset(feed.steps + step);
                bulk_copy(stage, first.a + (ulong)step * A_BYTES, A_BYTES, full);
                bulk_copy(stage + A_BYTES, first.b + (ulong)step * B_BYTES, B_BYTES, full);
            }
        warp_sync();
        feed.steps += span.y - span.x;
        if (!job.partial) prefetch_output(job.out, job.rows.from, job.columns.from, LANE, WARP);
    }
    post_job(&feed, NO_JOB);
}

INLINE void run_feeders(Feed feed, MULTIPLY_PARAMETERS) {
    hand_registers_over();
    if (same_in_warp(ITEM < SUMMERS + WARP)) feed_jobs(feed, MULTIPLY_ARGUMENTS);
}

INLINE void start_summers(void) { take_registers_over(); }

INLINE void start_job(Feed *feed, Blocks first) {}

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
