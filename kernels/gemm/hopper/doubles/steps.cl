// A multiplying warp's way through the depth. It owns blocks of 8 real rows and 16 columns, and each number of blocks
// has a loop of its own. mma/doubles.cl says how the instruction takes complex numbers.

#define MOST_DOWN 6
#define MOST_ACROSS 3

// A loop is unrolled before its function is inlined, so its own bound has to be a constant even there.
#define FOR_FIRST(index, count, most)                     \
    UNROLLED_FOR (int index = 0; index < (most); index++) \
        if (index < (count))

// A warp's part of every tile.
typedef struct {
    int row, column, blocks_down, blocks_across;
} Share;

// The first of so many blocks that falls to one of a power of two of warps.
INLINE int first_block(uint blocks, uint warp, uint log_warps) {
    return warp * (blocks >> log_warps) + min(warp, blocks & ~(~0u << log_warps));
}

// Warps that are four apart use the same cores. Those of two halves have the same share. Others take opposite corners,
// which have the most blocks and the fewest.
INLINE Share find_share(uint warp, Plan plan) {
    uint place = warp < 4 ? warp : (uint)plan.in_halves ? warp - 4 : 11 - warp;
    uint log_down = (uint)plan.log_warps_down, log_across = 3 - (uint)plan.in_halves - log_down;
    uint j = place >> log_down, i = place - (j << log_down);
    uint down = (uint)plan.tile_rows * PARTS / 8, across = (uint)plan.tile_columns / 16;
    int top = first_block(down, i, log_down), left = first_block(across, j, log_across);
    Share share = {8 * top, 16 * left, first_block(down, i + 1, log_down) - top,
                   first_block(across, j + 1, log_across) - left};
    return share;
}

// Through steps in which each operand lies the same way round.
typedef struct {
    Share share;
    int depth, end;
    Turn turn;
    bool a_along_depth, b_along_depth, negates;
    // In the first stage, of a work-item's reals: in its first two blocks of rows, and its first of columns.
    int3 places;
} Walk;

// A reflection lies the other way round, and is conjugated if the matrix is Hermitian.
INLINE void orient(Walk *walk, Operand a, Operand b, Plan plan) {
#define IS_CONJUGATED(m) \
    ((bool)(m.flags & CONJUGATED) != (is_within(m.reflected, walk->depth) && (m.flags & HERMITIAN)))
    uint lane = unforeseen(ITEM) % (uint)WARP, line = lane / 4, k = lane % 4 / PARTS;
    int b_part = lane % PARTS, a_part = b_part ^ line % PARTS;
    walk->a_along_depth = for_whole_warp(runs_along_depth(a, walk->depth));
    walk->b_along_depth = for_whole_warp(runs_along_depth(b, walk->depth));
    // A takes B's sign in too.
    walk->negates = (a_part & (b_part ^ IS_CONJUGATED(a))) ^ (b_part & IS_CONJUGATED(b));
    int a_boxes = first_boxes(false, plan) + 8 * a_part, b_boxes = first_boxes(true, plan) + 8 * b_part;
    uint row = walk->share.row + line;
    walk->places.x = unforeseen(find_element(a_boxes, walk->a_along_depth, (int2)(row / PARTS, k), 0));
    walk->places.y = unforeseen(find_element(a_boxes, walk->a_along_depth, (int2)((row + 8) / PARTS, k), 0));
    walk->places.z =
        unforeseen(find_element(b_boxes, walk->b_along_depth, (int2)(walk->share.column + line, k), 0));
}

// Where an operand's steps next change between it and its reflection.
INLINE int next_change(Operand m, int depth) {
    return depth < m.reflected.x ? m.reflected.x : depth < m.reflected.y ? m.reflected.y : INT_MAX;
}

// Half of a step, for each block.
typedef struct {
    double rows[MOST_DOWN][2], columns[MOST_ACROSS][4];
} Fragments;

// `down`, `across` and `slice` are constants.
INLINE void read_fragments(Fragments *read, local const uchar *room, const Walk *walk, int stage, int down,
                           int across, int slice) {
    int3 places = walk->places + stage;
    FOR_FIRST (i, 2 * down, 2 * MOST_DOWN) {
        int2 further = (int2)(i / 4 * 16, 8 * slice + i % 2 * 4) / PARTS;
        int place = find_element(i / 2 % 2 ? places.y : places.x, walk->a_along_depth, 0, further);
        read->rows[i / 2][i % 2] = negate_if(COMPLEX && walk->negates, read_now(room + place));
    }
    FOR_FIRST (i, 4 * across, 4 * MOST_ACROSS) {
        int2 further = (int2)(i / 4 * 16 + i % 2 * 8, (8 * slice + i / 2 % 2 * 4) / PARTS);
        read->columns[i / 4][i % 4] =
            read_now(room + find_element(places.z, walk->b_along_depth, 0, further));
    }
}

// [block][its first eight columns, and the others]
typedef double2 Sums[MOST_BLOCKS][2];

INLINE void multiply_fragments(Sums sums, const Fragments *read, int down, int across) {
    FOR_FIRST (c, across, MOST_ACROSS) {
        const double *columns = read->columns[c];
        FOR_FIRST (r, down, MOST_DOWN)
            multiply_16x8x8(sums[c * down + r], (double4)(columns[0], columns[1], columns[2], columns[3]),
                            (double2)(read->rows[r][0], read->rows[r][1]));
    }
}

// There must be a step, and it must be ready. Each half of one is read while the half before it is multiplied.
INLINE void multiply_blocks(Sums sums, local Shared *shared, Walk *walk, int down, int across, Plan plan) {
    Fragments first, second;
    int stage = walk->turn.slot * stage_bytes(plan);
    read_fragments(&first, shared->room, walk, stage, down, across, 0);
#pragma nounroll
    do {
        Turn turn = walk->turn;
        walk->depth += SIDE;
        // After the last step, it waits for what is there already.
        walk->turn = next_turn(turn, (uint)(walk->depth < walk->end) << (uint)plan.in_halves, plan);
        read_fragments(&second, shared->room, walk, stage, down, across, 1);
        multiply_fragments(sums, &first, down, across);
        stage = walk->turn.slot * stage_bytes(plan);
        await(&shared->signals[walk->turn.slot].ready, walk->turn.lap);
        give_for_warp(&shared->signals[turn.slot].free);
        read_fragments(&first, shared->room, walk, stage, down, across, 0);
        multiply_fragments(sums, &second, down, across);
    } while (walk->depth < walk->end);
}

INLINE void multiply_steps(Sums sums, local Shared *shared, Walk *walk, Plan plan) {
    await(&shared->signals[walk->turn.slot].ready, walk->turn.lap);
#define CASE(down, across)                                       \
    case 8 * across + down:                                      \
        multiply_blocks(sums, shared, walk, down, across, plan); \
        break
    switch (8 * walk->share.blocks_across + walk->share.blocks_down) {
        CASE(2, 1);
        CASE(3, 1);
        CASE(4, 1);
        CASE(5, 1);
        CASE(6, 1);
        CASE(2, 2);
        CASE(3, 2);
        CASE(4, 2);
        CASE(5, 2);
        CASE(2, 3);
        CASE(3, 3);
    }
    walk->turn = next_turn(walk->turn, 1 + (uint)plan.in_halves, plan);
}
