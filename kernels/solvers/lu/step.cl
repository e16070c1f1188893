// Eliminates column j of panels of any height and at most DEPTH columns. Each of `groups` takes `span` rows of a panel.
//
// A group ends by offering a copy of its best row for the next pivot, and the next launch chooses among the offers. So
// no group reads another's rows or waits for it. The launch with j = -1 only makes offers. The last offer is the row
// that the pivot will displace, and even and odd columns have their own sets of offers.

#define BUNCH SMALLER(GROUP_SIZE, 16)

INLINE Candidate best_in_group(Candidate own, local Candidate *each, local Candidate *bunches) {
    each[ITEM] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ITEM < GROUP_SIZE / BUNCH) bunches[ITEM] = best_of(each + ITEM * BUNCH, BUNCH);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return best_of(bunches, GROUP_SIZE / BUNCH);
}

// All loads come before the first store, so that they overlap.
INLINE void eliminate(Dense a, int i, int j, local const value *pivot_row, Divisor d) {
    value rests[DEPTH], multiplier = quotient(get(a, i, j), d);
    UNROLLED_FOR (int c = 0; c < DEPTH; c++) rests[c] = j < c && c < a.columns ? get(a, i, c) : ZERO;
    put(a, i, j, multiplier);
    UNROLLED_FOR (int c = 0; c < DEPTH; c++)
        if (j < c && c < a.columns) put(a, i, c, add_product(rests[c], -pivot_row[c], multiplier));
}

KERNEL step_of_lu(STACK(stored, a), STACK(int, pivots), STACK(int, info), STACK(stored, offers),
                  STACK(int, offered_rows), long origin, long column, long groups, long span) {
    local Candidate each[GROUP_SIZE], bunches[GROUP_SIZE / BUNCH];
    local value pivot_row[DEPTH];
    long index = GROUP / groups;
    Dense a = DENSE(a, index), offers = DENSE(offers, index);
    global int *offered_rows = START_OF(offered_rows, index);
    int j = (int)column, group = (int)(GROUP - index * groups), last = (int)groups;
    int these = (j & 1) * (last + 1), next = last + 1 - these;
    int from = group * (int)span, to = min(from + (int)span, a.rows);

    Candidate best = no_candidate();
    for (int g = ITEM; g < (j < 0 ? 0 : last); g += GROUP_SIZE)
        if (offered_rows[these + g] != INT_MAX)
            best = better(best, candidate(get(offers, j, these + g), offered_rows[these + g]));
    int pivot = best_in_group(best, each, bunches).row;
    for (int c = ITEM; c < (j < 0 ? 0 : a.columns); c += GROUP_SIZE) {
        pivot_row[c] = get(offers, c, these + pivot / (int)span);
        if (from <= pivot && pivot < to) put(a, pivot, c, get(offers, c, these + last));
        if (from <= j && j < to) put(a, j, c, pivot_row[c]);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    if (j >= 0 && group == 0 && ITEM == 0) {
        START_OF(pivots, index)[origin + j] = (int)origin + pivot + 1;
        note_failure(START_OF(info, index), origin + j, is_zero(pivot_row[j]));
    }
    Divisor d = pivot_divisor(j < 0 ? ONE : pivot_row[max(j, 0)]);
    bool has_next = j + 1 < min(a.rows, a.columns);
    best = no_candidate();
    for (int i = max(from, j + 1) + ITEM; i < to; i += GROUP_SIZE) {
        if (j >= 0) eliminate(a, i, j, pivot_row, d);
        if (has_next) best = better(best, candidate(get(a, i, j + 1), i));
    }

    int offered = best_in_group(best, each, bunches).row;
    if (ITEM == 0) offered_rows[next + group] = offered;
    for (int c = ITEM; c < (offered == INT_MAX ? 0 : a.columns); c += GROUP_SIZE) {
        put(offers, c, next + group, get(a, offered, c));
        if (from <= j + 1 && j + 1 < to) put(offers, c, next + last, get(a, j + 1, c));
    }
}
