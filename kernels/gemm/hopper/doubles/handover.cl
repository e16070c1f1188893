// How a group's three teams hand work to each other. Fetchers fill a ring of stages, and multipliers turn those into
// sums. Movers bring them the tile of C, and take it away again. All three work at once, each at its own stint.

enum { MULTIPLIERS = SUMMERS, FETCHERS = 4 * WARP, MOVERS = 4 * WARP };
enum { MOST_STAGES = 12, POSTS = 2 };
// For `meet`. `is_last_to_arrive` uses the second, and each pair of multiplying warps has one.
enum { GROUP_MEETING, MULTIPLIERS_MEETING, FETCHERS_MEETING, MOVERS_MEETING, FIRST_PAIRS_MEETING };

// One says that a place is ready, and the other that it is free again.
typedef struct {
    ulong ready, free;
} Signals;

// What a multiplying warp says of the tile that it leaves.
enum { IS_WHOLE = 1, HAS_NAN = 2 };

typedef struct {
    // The tile of C, another if the multipliers work in halves, and at the end as many stages as fit.
    uchar room[ROOM_BYTES];
    Stint posts[POSTS];
    // Of the stages, then the posts, and then the tile.
    Signals signals[MOST_STAGES + POSTS + 1];
    uint drawn[2];
    uchar reports[MULTIPLIERS / WARP] __attribute__((aligned(8)));
} Shared;

INLINE local Signals *tile_signals(local Shared *shared) { return shared->signals + MOST_STAGES + POSTS; }

// For all warps but the fetchers', which are finding their first job. The whole group meets before any signal is used.
INLINE void open_signals(local Shared *shared, uint warp, Plan plan) {
    ROLLED_FOR (uint i = warp; i <= MOST_STAGES + POSTS; i += (MULTIPLIERS + MOVERS) / WARP) {
        uint2 arrivals = i < MOST_STAGES ? (uint2)(FETCHERS / 2, MULTIPLIERS / WARP >> (uint)plan.in_halves)
                         : i < MOST_STAGES + POSTS ? (uint2)(1, (MULTIPLIERS + MOVERS) / WARP)
                                                   : (uint2)(MULTIPLIERS / WARP, MOVERS);
        open_signal(&shared->signals[i].ready, arrivals.x);
        open_signal(&shared->signals[i].free, arrivals.y);
    }
    meet(GROUP_MEETING, GROUP_SIZE);
}

INLINE int tile_bytes(Plan plan) { return (int)plan.tile_rows * (int)plan.tile_columns * ELEMENT_BYTES; }

// The offset in the room of an element of the tile, by its real row. Neighbouring columns start in different banks.
INLINE int find_in_tile(int row, int column, Plan plan) {
    int rows = (int)plan.tile_rows * PARTS;
    return (column * rows + (row ^ (column * 8 & ~rows & 8))) * 8;
}

// A place in the ring, whose number of stages is even.
typedef struct {
    uint slot, lap;
} Turn;

INLINE Turn next_turn(Turn turn, uint stride, Plan plan) {
    bool wraps = turn.slot + stride >= (uint)plan.stages;
    Turn next = {turn.slot + stride - (wraps ? (uint)plan.stages : 0), turn.lap ^ wraps};
    return next;
}

// A stage has the boxes of A, and then those of B.
INLINE int boxes_bytes(int lines) { return ((lines + SIDE - 1) & -SIDE) * 128; }
INLINE int stage_bytes(Plan plan) { return boxes_bytes(plan.tile_rows) + (int)plan.tile_columns * 128; }

INLINE int first_boxes(bool is_b, Plan plan) {
    return ROOM_BYTES - (int)plan.stages * stage_bytes(plan) + (is_b ? boxes_bytes(plan.tile_rows) : 0);
}

// For one warp. A stint that is not wanted says that the group has no more.
INLINE void post_stint(local Shared *shared, uint number, Stint stint) {
    local Signals *signals = shared->signals + MOST_STAGES + number % POSTS;
    if (number >= POSTS) await(&signals->free, number / POSTS - 1);
    if (LANE == 0) shared->posts[number % POSTS] = stint;
    give_for_warp(&signals->ready);
}

INLINE Stint take_stint(local Shared *shared, uint number) {
    local Signals *signals = shared->signals + MOST_STAGES + number % POSTS;
    await(&signals->ready, number / POSTS);
    Stint stint = shared->posts[number % POSTS];
    give_for_warp(&signals->free);
    return stint;
}
