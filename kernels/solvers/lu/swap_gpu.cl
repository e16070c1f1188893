// The same for a long list, where waiting for memory at each exchange would take too long. A group takes DEPTH columns.
// It works out where a run of exchanges leaves each row, and then moves them all at once.

#define RUN (GROUP_SIZE >= 2 ? GROUP_SIZE / 2 : 1)
#define MOVES (2 * RUN)
#define SHARE ((MOVES * DEPTH + GROUP_SIZE - 1) / GROUP_SIZE)

// The row that the run brings to one of the rows that it names, and that row. The exchanges' own rows, which are
// neighbours, are mentioned first. Only a row's first mention moves anything.
INLINE int2 move_of(local const int2 *run, int turns, int mention) {
    int own_turn = mention - turns, to = own_turn < 0 ? run[mention].x : run[own_turn].y, from = to;
    int first = run[0].x, last = run[turns - 1].x;
    bool is_repeat = own_turn >= 0 && min(first, last) <= to && to <= max(first, last);
    EIGHTFOLD_FOR (int turn = turns - 1; turn >= 0; turn--) {
        int2 rows = run[turn];
        from = from == rows.x ? rows.y : from == rows.y ? rows.x : from;
        is_repeat |= rows.y == to && turn < own_turn;
    }
    return (int2)(is_repeat ? to : from, to);
}

// The move and the column of a work-item's s-th element. Neighbours are as near in memory as they can be.
INLINE int2 share_of(Matrix a, int s) {
    int number = ITEM + s * GROUP_SIZE;
    return has(a, TRANSPOSED) ? (int2)(number / DEPTH, number % DEPTH)
                              : (int2)(number % MOVES, number / MOVES);
}

KERNEL swap_in_runs(STACK(stored, a), STACK(int, pivots), long first_row, long is_backwards) {
    local int2 run[RUN], moves[MOVES];
    long pieces = pieces_in(range(0, view_columns(a_view)), DEPTH), index = GROUP / pieces;
    Dense a = DENSE(a, index);
    int first = (int)(GROUP - index * pieces) * DEPTH, columns = min(a.columns - first, DEPTH);
    int turns = (int)view_rows(pivots_view);
    for (int done = 0; done < turns; done += RUN) {
        int length = min(turns - done, RUN);
        if (ITEM < length) run[ITEM] = EXCHANGE_AT(done + ITEM);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        for (int m = ITEM; m < MOVES; m += GROUP_SIZE)
            moves[m] = m < 2 * length ? move_of(run, length, m) : (int2)0;
        barrier(CLK_LOCAL_MEM_FENCE);
        value moved[SHARE];
        UNROLLED_FOR (int s = 0; s < SHARE; s++) {
            int2 at = share_of(a_view, s), move = at.x < MOVES && at.y < columns ? moves[at.x] : (int2)0;
            moved[s] = move.x != move.y ? get(a, move.x, first + at.y) : ZERO;
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
        UNROLLED_FOR (int s = 0; s < SHARE; s++) {
            int2 at = share_of(a_view, s), move = at.x < MOVES && at.y < columns ? moves[at.x] : (int2)0;
            if (move.x != move.y) put(a, move.y, first + at.y, moved[s]);
        }
    }
}
