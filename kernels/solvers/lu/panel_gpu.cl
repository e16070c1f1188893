// P A = L U by Crout's method, for panels of at most DEPTH columns. A group takes `portion` of them, which together
// fit GROUP_SIZE * ITEM_ROWS values. They start at row `origin` of the matrices whose pivots these are.

#define HELD(row, column) held[(column) * pitch + (row)]

KERNEL panel(STACK(stored, a), STACK(int, pivots), STACK(int, info), long count, long origin, long portion) {
    local value panels[GROUP_SIZE * ITEM_ROWS];
    local Candidate candidates[GROUP_SIZE];
    int height = (int)view_rows(a_view), width = (int)view_columns(a_view), steps = min(height, width);
    // An odd pitch spreads a row over the banks.
    int pitch = height | 1, team_size = min(height, GROUP_SIZE), lane = ITEM % team_size, failure = 0;
    bool has_work = ITEM / team_size < (int)portion && GROUP * portion + ITEM / team_size < count;
    // A work-item without work has a panel without elements.
    int team = has_work ? ITEM / team_size : 0, rows = has_work ? height : 0, columns = has_work ? width : 0;
    long index = GROUP * portion + team;
    local value *held = panels + team * pitch * width;
    Dense a = DENSE(a, index);

    for (int i = lane; i < rows; i += team_size)
        for (int c = 0; c < columns; c++) HELD(i, c) = get(a, i, c);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < steps; j++) {
        Candidate best = no_candidate();
        for (int i = j + lane; i < rows; i += team_size) {
            value rest = HELD(i, j);
            for (int k = 0; k < j; k++) rest = add_product(rest, -HELD(k, j), HELD(i, k));
            HELD(i, j) = rest;
            best = better(best, candidate(rest, i));
        }
        candidates[ITEM] = best;
        barrier(CLK_LOCAL_MEM_FENCE);

        int pivot = best_of(candidates + team * team_size, min(team_size, height - j)).row;
        for (int c = lane; c < columns; c += team_size) {
            value moved = HELD(pivot, c);
            HELD(pivot, c) = HELD(j, c);
            HELD(j, c) = moved;
        }
        if (has_work && lane == 0) START_OF(pivots, index)[origin + j] = (int)origin + pivot + 1;
        barrier(CLK_LOCAL_MEM_FENCE);

        if (is_zero(HELD(j, j)) && failure == 0) failure = j + 1;
        Divisor d = pivot_divisor(HELD(j, j));
        for (int i = j + 1 + lane; i < rows; i += team_size) HELD(i, j) = quotient(HELD(i, j), d);
        for (int c = j + 1 + lane; c < columns; c += team_size) {
            value rest = HELD(j, c);
            for (int k = 0; k < j; k++) rest = add_product(rest, -HELD(k, c), HELD(j, k));
            HELD(j, c) = rest;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = lane; i < rows; i += team_size)
        for (int c = 0; c < columns; c++) put(a, i, c, HELD(i, c));
    if (has_work && lane == 0) note_failure(START_OF(info, index), origin, failure);
}
