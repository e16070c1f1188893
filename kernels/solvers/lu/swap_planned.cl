// The same for a longer list and columns that lie in one piece. One launch works out the moves of all the runs, which
// are long. In another, a group makes them in one column, so that few of its cache lines come from memory twice.

#define LONG_RUN (ITEM_ROWS * GROUP_SIZE / 2)

// A work-item finds one move. Each exchange has two.
KERNEL plan_moves(STACK(stored, a), STACK(int, pivots), long first_row, long is_backwards,
                  global int2 *plan) {
    local int2 run[LONG_RUN];
    long index = 0;
    Dense a = DENSE(a, index);
    int done = GROUP / ITEM_ROWS * LONG_RUN, turns = min((int)view_rows(pivots_view) - done, LONG_RUN);
    for (int turn = ITEM; turn < turns; turn += GROUP_SIZE) run[turn] = EXCHANGE_AT(done + turn);
    barrier(CLK_LOCAL_MEM_FENCE);
    int mention = GROUP % ITEM_ROWS * GROUP_SIZE + ITEM;
    if (mention < 2 * turns) plan[GLOBAL_ITEM] = move_of(run, turns, mention);
}

KERNEL make_moves(STACK(stored, a), global const int2 *plan, long moves) {
    global stored *column = START_OF(a, 0) + GROUP * a_view.step;
    for (long done = 0; done < moves; done += 2 * LONG_RUN) {
        value moved[ITEM_ROWS];
        int2 own[ITEM_ROWS];
        UNROLLED_FOR (int s = 0; s < ITEM_ROWS; s++)
            own[s] = done + s * GROUP_SIZE + ITEM < moves ? plan[done + s * GROUP_SIZE + ITEM] : (int2)0;
        UNROLLED_FOR (int s = 0; s < ITEM_ROWS; s++)
            moved[s] = own[s].x != own[s].y ? column[own[s].x] : ZERO;
        barrier(CLK_GLOBAL_MEM_FENCE);
        UNROLLED_FOR (int s = 0; s < ITEM_ROWS; s++)
            if (own[s].x != own[s].y) column[own[s].y] = moved[s];
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
