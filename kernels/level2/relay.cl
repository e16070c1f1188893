// Lets groups share a substitution. They draw its blocks in order, so each waits only for groups that have
// started, and they pass the solved elements on through a board that starts as zeros.
//
// A real is posted with its bits inverted, so it is its own signal: there is no flag to order it with, and no fence.
// With a null board, each group takes every block of one vector in turn.

#if DOUBLE
#define BITS ulong
#else
#define BITS uint
#endif

typedef union {
    value whole;
    real part[PARTS];
} Parts;

// One vector, in its buffer and on the board. Elements are counted in the order of the substitution.
typedef struct {
    global stored *start;
    long stride;
    global value *board;
    long first_post;
} Solution;

INLINE global stored *find_own(Solution x, Matrix a, long turn) {
    return x.start + row_at(a, turn) * x.stride;
}

// The board's first element counts the draws.
INLINE volatile global BITS *find_post(Solution x, long turn) {
    return (global BITS *)(x.board + 1 + x.first_post + turn);
}

// Draws go through the vectors, and then on to the next block.
INLINE long next_draw(global value *board, local int *message, long previous, long vectors) {
#if GROUPS_COOPERATE
    if (board && ITEM == 0) *message = atomic_inc((global int *)board);
#endif
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return GROUPS_COOPERATE && board ? *message : previous + vectors;
}

INLINE void publish(Solution x, Matrix a, long turn, value solved) {
    Parts parts = {solved};
    // The one pattern that would invert to zero is a NaN, and so is its neighbour.
    if (GROUPS_COOPERATE && x.board)
        UNROLLED_FOR (int p = 0; p < PARTS; p++)
            find_post(x, turn)[p] = max(~PASTE(as_, BITS)(parts.part[p]), (BITS)1);
    *find_own(x, a, turn) = solved;
}

INLINE value await_solved(Solution x, Matrix a, long turn) {
    if (!GROUPS_COOPERATE || !x.board) return *find_own(x, a, turn);
    Parts parts;
    for (bool is_missing = true; is_missing;) {
        is_missing = false;
        UNROLLED_FOR (int p = 0; p < PARTS; p++) {
            BITS bits = find_post(x, turn)[p];
            is_missing |= bits == 0;
            parts.part[p] = PASTE(as_, REAL)(~bits);
        }
    }
    return parts.whole;
}
